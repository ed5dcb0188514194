"""Checks a whole draft. A sentence that has not changed is not checked again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

from truenib.index.language.blanks import blank_spans
from truenib.index.language.figure import Figure
from truenib.index.language.filling import models_in
from truenib.index.language.quantities import find_figures
from truenib.index.verify.consistency import disagree
from truenib.index.verify.entailment import Infer
from truenib.index.verify.finding import Finding, Reason, Ties, Verdict
from truenib.index.verify.resolver import Resolver
from truenib.index.verify.sentence_checker import Excluded, SentenceChecker
from truenib.index.verify.setting import LONGEST_SENTENCE, Setting, opening_of, walk
from truenib.index.verify.tables import DraftCell, cells_of, is_rule

Pause = Callable[[int], None]  # called with the offset reached before each sentence; may wait, or raise to stop
_TABLE_SCALES, _CELLS_TRIED = (1e3, 1e6, 1e9), 8


class Review:
    def __init__(self, resolver: Resolver, infer: Infer, ties: Ties) -> None:
        self._resolver = resolver
        self._sentence = lru_cache(maxsize=32768)(SentenceChecker(resolver, infer, ties).check)

    def findings(self, text: str, uri: str | None, pause: Pause, only_at: int | None = None) -> list[Finding]:
        """`text` is prose: markup has been blanked out. With `only_at`, only the sentence at that offset is checked."""
        sentences = list(walk(text, self._resolver.companies, opening_of(uri, self._resolver.companies)))
        opening = sentences[min(len(sentences) - 1, 5)][2] if sentences else Setting()
        excluded = self._resolver.copies.of(text, uri, opening.title, opening.occasion)
        models = cache(lambda: models_in(text))
        found: dict[int, Finding] = {}
        first_given: dict[Hashable, tuple[int, str, Figure]] = {}
        for start, sentence, setting in _prose(text, sentences, only_at):
            pause(start)
            checked = self._sentence(sentence, setting, excluded, models() if blank_spans(sentence) else ())
            found |= {start + finding.start: finding.moved(start) for finding in checked.findings}
            for thing, figure in checked.figures:
                earlier_start, words, earlier = first_given.setdefault(thing, (start, sentence, figure))
                pair = [found.get(earlier_start + earlier.start), found.get(start + figure.start)]
                unsettled = all(one and one.verdict is Verdict.UNSUPPORTED for one in pair)
                if earlier_start != start and unsettled and pair[1] and disagree(earlier, figure):
                    message = f"The draft disagrees with itself. Earlier it says: “{' '.join(words.split())}”"
                    found[pair[1].start] = replace(pair[1], reason=Reason.DISPUTED, message=message)
        for cells, setting in _tables(text, sentences, only_at):
            found |= {finding.start: finding for finding in self._check_table(cells, setting, excluded, pause)}
        return [found[start] for start in sorted(found)]

    def _check_table(self, cells: list[DraftCell], setting: Setting, excluded: Excluded, pause: Pause) -> list[Finding]:
        """A table that states no scale is in the one at which several of its cells agree with the sources."""

        def at_scale(scale: float | None, most: int | None = None) -> list[tuple[DraftCell, Finding]]:
            checked = []
            for cell in cells if most is None else [cell for cell in cells if cell.is_bare][:most]:
                pause(cell.start)
                findings = self._sentence(cell.sentence(scale), setting, excluded).findings
                own = [one for one in findings if one.start >= len(cell.lead)][: None if cell.is_prose else 1]
                checked += [(cell, cell.placed(one, scale)) for one in own]
            return checked

        def tied(checked: list[tuple[DraftCell, Finding]]) -> int:
            return sum(cell.is_bare and finding.verdict is Verdict.SUPPORTED for cell, finding in checked)

        checked = at_scale(None)
        if not tied(checked):
            count, scale = max((tied(at_scale(scale, _CELLS_TRIED)), scale) for scale in _TABLE_SCALES)
            if count < 2:
                return [
                    _unscaled(finding) if cell.is_bare and _is_far_off(finding) else finding
                    for cell, finding in checked
                ]
            checked = at_scale(scale)
        return [finding for _, finding in checked]


Sentences = list[tuple[int, int, Setting]]


def _prose(text: str, sentences: Sentences, only_at: int | None) -> Iterator[tuple[int, str, Setting]]:
    for start, end, setting in sentences:
        if text[start] != "|" and (only_at is None or start <= only_at <= end):
            yield start, text[start:end].replace("\r", " ").replace("\n", " "), setting


def _tables(text: str, sentences: Sentences, only_at: int | None) -> Iterator[tuple[list[DraftCell], Setting]]:
    """The cells of each, at offsets within the draft."""
    cells: list[DraftCell] = []
    header = previous = introduction = ""
    table_setting = Setting()
    for start, end, setting in [*sentences, (len(text), len(text), Setting())]:
        line = text[start:end][:LONGEST_SENTENCE]
        if not line.startswith("|"):
            if cells and (only_at is None or cells[0].start <= only_at < start):
                yield cells, table_setting
            cells, header, introduction = [], "", line if len(line) < 200 else ""
        elif is_rule(line):
            header, table_setting, cells = previous, setting, [cell for cell in cells if cell.is_prose]
        else:
            table_setting = setting
            cells += (replace(cell, start=start + cell.start) for cell in cells_of(header, line, introduction))
        previous = line


def _is_far_off(finding: Finding) -> bool:
    pair = [figure.value for text in (finding.text, finding.fix or "") for figure in find_figures(text)[:1]]
    return len(pair) == 2 and pair[1] > 100 * pair[0]


def _unscaled(finding: Finding) -> Finding:
    message = f"The table does not say in which scale its numbers are. The source gives {finding.fix}."
    return replace(finding, verdict=Verdict.UNSUPPORTED, reason=Reason.AMBIGUOUS, message=message, fix=None)
