"""Which changes bring a draft into line with its sources, and what is left for the writer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from truenib.index.language.sentences import sentence_at
from truenib.index.verify.finding import Finding, Kind, Verdict
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.markup import prose_of

_MOST_SHOWN = 200  # characters on each side of a change


@dataclass(frozen=True, slots=True)
class Update:
    """Each part is in the draft's order. Tied and dismissed figures are in none."""

    figures: tuple[Finding, ...]  # contradicted figures and blanks, each with its proven `fix`
    words: tuple[Finding, ...]  # that have become false, with a `fix` or without
    unsettled: tuple[Finding, ...]  # figures and blanks for which no value is proven

    @property
    def changes(self) -> list[Finding]:
        """All that has a fix. No two overlap."""
        return sorted([*self.figures, *(word for word in self.words if word.fix)], key=lambda one: one.start)

    @property
    def blanks(self) -> list[Finding]:
        """Those that can be filled."""
        return [one for one in self.figures if one.kind is Kind.BLANK]


def update_of(findings: Iterable[Finding]) -> Update:
    figures: list[Finding] = []
    words: list[Finding] = []
    unsettled: list[Finding] = []
    reached = 0
    for finding in sorted(findings, key=lambda one: one.start):
        if finding.dismissed or finding.verdict is Verdict.SUPPORTED:  # a figure as first reported is not wrong
            continue
        is_false = finding.verdict is Verdict.CONTRADICTED
        is_proven = (is_false or finding.kind is Kind.BLANK) and finding.fix not in (None, "", finding.text)
        if is_proven and finding.start >= reached:
            reached = finding.end
        else:
            finding = replace(finding, fix=None)
        if finding.kind is not Kind.WORDING:
            (figures if finding.fix else unsettled).append(finding)
        elif is_false:
            words.append(finding)
    return Update(tuple(figures), tuple(words), tuple(unsettled))


def with_changes(text: str, changes: Iterable[Finding]) -> str:
    """`changes` are some of an update's, for this very text."""
    pieces: list[str] = []
    done = 0
    for change in sorted(changes, key=lambda one: one.start):
        if change.fix is None or change.start < done or text[change.start : change.end] != change.text:
            raise TruenibError(f"“{change.text}” has no fix, or is no longer where it was. Check the text again.")
        pieces += text[done : change.start], change.fix
        done = change.end
    return "".join(pieces) + text[done:]


def sentences_around(text: str, findings: Iterable[Finding]) -> dict[Finding, tuple[str, str]]:
    """What stands before and after each in its sentence, for a preview."""
    prose, around = prose_of(text), {}
    for finding in findings:
        start, end = sentence_at(prose, finding.start)
        start, end = max(start, finding.start - _MOST_SHOWN), min(end, finding.end + _MOST_SHOWN)
        around[finding] = text[start : finding.start], text[finding.end : end]
    return around
