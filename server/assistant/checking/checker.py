"""Checks a draft against a library. Every method blocks, and any thread may call it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from truenib.index.language.sentences import sentence_at
from truenib.index.verify.finding import Finding, Ties, Verdict
from truenib.model.prepared import ModelError, Report
from truenib.model.priority import yield_to_keystrokes
from truenib.server.assistant.checking.marks import FILE_NAME, Marks, MarkStore
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.evidence import evidence_of, word_encoder
from truenib.server.assistant.inference import infer, prepare_inference
from truenib.server.assistant.library import Library
from truenib.server.assistant.lookback import REACH
from truenib.server.assistant.markup import LONGEST_LINE, abridged, prose_of

if TYPE_CHECKING:
    from truenib.index.verify.resolver import Resolver
    from truenib.index.verify.review import Review

WITHOUT_NLI = "Claims without figures are not checked."
_MOST_TIES = 20_000
Progress = Callable[[int], None]


class Checker:
    def __init__(self, library: Library, report: Report = lambda _: None) -> None:
        self._library, self._report = library, report
        self._marks = MarkStore(library.folder / FILE_NAME)
        self._review = lru_cache(maxsize=1)(self._new_review)
        self._can_infer = True
        self._tied: dict[str, str] = {}  # so that a figure whose source changes can say what it was

    @staticmethod
    def prepare(report: Report) -> None:
        """Fetches the models now, so that the first check needs no network. That for inference loads when needed."""
        word_encoder(report)
        try:
            prepare_inference(report)
        except ModelError as error:
            report(f"{WITHOUT_NLI} {error}")

    def for_writer(self, folder: Path) -> Checker:
        """A checker with the same sources, which keeps its results to itself and its marks in `folder`."""
        checker = Checker(self._library, self._report)
        checker._marks = MarkStore(folder / FILE_NAME)
        return checker

    def check(self, text: str, uri: str | None = None, progress: Progress = lambda _: None) -> list[Finding]:
        """The findings that the writer has not dismissed."""
        return [finding for finding in self.figures(text, uri, progress) if not finding.dismissed]

    def figures(self, text: str, uri: str | None = None, progress: Progress = lambda _: None) -> list[Finding]:
        """`progress` hears the offset reached, and may raise to stop. What was done by then is kept for next time."""
        return self._findings(text, uri, progress, None)

    def finding_at(self, text: str, offset: int, uri: str | None) -> Finding | None:
        """Of a long draft it reads the last pages, and the headings above them."""
        cut = text.rfind("\n", 0, max(offset - REACH, 0)) + 1
        head = abridged(text[:cut]) if cut else ""
        shift = cut - len(head)
        nearby = self._findings(head + text[cut : offset + LONGEST_LINE], uri, lambda _: None, offset - shift)
        standing = (one for one in nearby if not one.dismissed)
        return next((one.moved(shift) for one in standing if one.start <= offset - shift <= one.end), None)

    def confirm(self, text: str, start: int, end: int, uri: str | None, option_id: str) -> None:
        """Ties the figure in a span to one of its options, and its wording to that option's row."""
        findings = self._within(text, start, end, uri)
        offered = ((finding, option) for finding in findings for option in finding.options)
        if not (chosen := next((pair for pair in offered if pair[1].cell_id == option_id), None)):
            raise TruenibError("That source is no longer on offer for this figure. The draft or a source has changed.")
        with self._marks.changing() as marks:
            marks.confirm(*chosen)

    def dismiss(self, text: str, start: int, end: int, uri: str | None) -> None:
        """Sets aside what was said about the figures in a span, wherever they are said of the same thing."""
        self._dismiss(self._within(text, start, end, uri))

    def mark_own(self, text: str, start: int, end: int, uri: str | None) -> None:
        """The same, but a supported figure keeps its source."""
        self._dismiss([one for one in self._within(text, start, end, uri) if one.verdict is not Verdict.SUPPORTED])

    def undo(self, text: str, start: int, end: int, uri: str | None) -> None:
        """Takes back the dismissal of each figure in a span, or else its confirmation."""
        if findings := [one for one in self._within(text, start, end, uri) if one.dismissed or one.confirmed]:
            with self._marks.changing() as marks:
                for finding in findings:
                    marks.undo(finding)
                    self._tied.pop(finding.tie[0] if finding.tie else "", None)

    def _dismiss(self, findings: list[Finding]) -> None:
        if findings:
            with self._marks.changing() as marks:
                for finding in findings:
                    marks.dismiss(finding.key, finding.verdict)

    @property
    def ties(self) -> Ties:
        return self._marks.read().ties

    def _within(self, text: str, start: int, end: int, uri: str | None) -> list[Finding]:
        """The finding with exactly this span, or else all that touch it."""
        touching = [one for one in self.figures(text, uri) if one.start <= end and start <= one.end]
        return [one for one in touching if (one.start, one.end) == (start, end)] or touching

    def _findings(self, text: str, uri: str | None, progress: Progress, at: int | None) -> list[Finding]:
        def pause(offset: int) -> None:
            progress(offset)
            yield_to_keystrokes()

        marks, prose = self._marks.read(), prose_of(text)
        found = self._review(evidence_of(self._library).resolver(self._report), marks.ties).findings(
            prose, uri, pause, at
        )
        findings = [replace(one, text=text[one.start : one.end], key=one.key or _own_key(prose, one)) for one in found]
        self._tied = dict([*self._tied.items(), *(one.tie for one in found if one.tie)][-_MOST_TIES:])
        if marks.format_1 and at is None:
            self._migrate(marks, prose, findings, lambda: pause(len(text)))
        return [replace(one, dismissed=True) if marks.is_dismissed(one) else one for one in findings]

    def _migrate(self, marks: Marks, prose: str, findings: list[Finding], pause: Callable[[], None]) -> None:
        from truenib.server.assistant.checking.migration import carry_over, find_matches

        if matches := find_matches(prose, findings, marks.format_1, pause):
            carry_over(marks, matches)
            with suppress(OSError), self._marks.changing() as stored:  # in a read-only home they hold all the same
                carry_over(stored, matches)

    def _new_review(self, resolver: Resolver, ties: Ties) -> Review:
        from truenib.index.verify.review import Review

        return Review(resolver, self._infer, replace(ties, earlier=frozenset(self._tied.items())))

    def _infer(self, premise: str, claim: str) -> dict[str, float]:
        try:
            return infer(premise, claim) if self._can_infer else {}
        except ModelError as error:  # offline, say: figures can still be checked
            self._can_infer = False
            self._report(f"{WITHOUT_NLI} {error}")
            return {}


def _own_key(prose: str, finding: Finding) -> str:
    """For a finding without a key, which would otherwise be dismissed along with every other such."""
    start, end = sentence_at(prose, finding.start)
    return " ".join(f"{prose[finding.start : finding.end]} {prose[start:end]}".lower().split())


@cache
def checker_of(library: Library) -> Checker:
    return Checker(library)
