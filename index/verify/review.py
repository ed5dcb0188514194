"""Checks a whole draft. A sentence that has not changed is not checked again."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice

from truenib.index.language.blanks import blank_spans
from truenib.index.language.figure import Figure
from truenib.index.language.filling import Models, models_in
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.verify.claim import Claim, is_prose, read_claims, read_open_claim
from truenib.index.verify.consistency import check_arithmetic, disagree, identity
from truenib.index.verify.entailment import Infer, check_wording
from truenib.index.verify.filings import newer_than
from truenib.index.verify.finding import Finding, Reason, Ties, Verdict
from truenib.index.verify.resolution import Proven
from truenib.index.verify.resolver import Resolver
from truenib.index.verify.setting import LONGEST_SENTENCE, Setting, opening_of, walk
from truenib.index.verify.tables import DraftCell, cells_of, is_rule
from truenib.index.verify.verdicts import findings_on, wrong_direction

Pause = Callable[[int], None]  # called with the offset reached before each sentence; may wait, or raise to stop
_FINISHED = re.compile(r"[.!][\"'”’)\s]*$")
_MOST_UNREAD = 200  # figures of one sentence that get a row
_TABLE_SCALES, _CELLS_TRIED = (1e3, 1e6, 1e9), 8

Excluded = frozenset[int]


@dataclass(frozen=True, slots=True)
class _Checked:
    findings: tuple[Finding, ...]  # at offsets within the sentence
    figures: tuple[tuple[Hashable, Figure], ...] = ()  # those that the rest of the draft must agree with


class Review:
    def __init__(self, resolver: Resolver, infer: Infer, ties: Ties) -> None:
        self._resolver, self._infer, self._ties = resolver, infer, ties
        self._sentence = lru_cache(maxsize=32768)(self._check_sentence)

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

    def _check_sentence(self, sentence: str, setting: Setting, excluded: Excluded, models: Models = ()) -> _Checked:
        if not is_prose(sentence):
            return _Checked(tuple(islice(_unread(sentence), _MOST_UNREAD)))
        claims = read_claims(sentence, setting, self._resolver.companies)
        wording = " ".join(sentence.lower().split())
        if not claims:
            finding = self._check_words(sentence, setting, excluded)
            return _Checked((replace(finding, key=wording),) if finding else ())
        found = {one.start: one for claim in claims for one in self._check_figure(claim, excluded, models)}
        for finding in check_arithmetic(claims, found):
            found[finding.start] = replace(finding, key=wording)
        things = [(thing, claim.statement.figure) for claim in claims if (thing := identity(claim))]
        return _Checked(tuple(found.values()), tuple(things))

    def _check_figure(self, claim: Claim, excluded: Excluded, models: Models) -> list[Finding]:
        resolution = self._resolver.resolve(claim, excluded, self._ties)
        figure, (own, *others) = claim.statement.figure, findings_on(claim, resolution, models)
        is_a_small_count = figure.in_words and not figure.unit and figure.value < 20
        is_a_marker = claim.sentence[figure.start : figure.end + 1] == f"{figure.value:g}]"  # of a footnote
        if is_a_marker or (is_a_small_count and own.reason is Reason.MISSING and not own.options):
            return []  # "two reasons" needs no source
        is_looked_up = isinstance(resolution, Proven) and not resolution.inputs[0].expression
        if own.verdict is Verdict.SUPPORTED and is_looked_up:
            assert isinstance(resolution, Proven)
            values = [evidence for series in self._resolver.filings.series(claim) for evidence in series]
            if resolution.inputs[0].reading.concept and (newer := newer_than(values, resolution.inputs[0])):
                own = replace(own, message=f"{own.message} A newer period exists: “{newer.hit.passage.text}”")
        return [own, *others]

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

    def _check_words(self, sentence: str, setting: Setting, excluded: Excluded) -> Finding | None:
        if not (stop := _FINISHED.search(sentence)):
            return None
        claim = read_open_claim(f"{sentence[: stop.start()]} by ", setting, self._resolver.companies)
        masked = claim.sentence[: stop.start()] + stop[0]
        is_plain = not any(token.kind is Kind.CONTENT or token.word == "not" for token in tokenize(masked, ()))
        if is_plain and claim.statement.direction and claim.statement.role is Role.CHANGE and not claim.may_be_a_part:
            filed = self._resolver.filings.answers(claim)
            if filed and all(one.direction == -claim.statement.direction for one in filed):
                return wrong_direction(claim, filed[0])
        return check_wording(masked, claim.company, setting, self._resolver.index, self._infer, excluded)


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


def _unread(sentence: str) -> Iterator[Finding]:
    message = "This sentence is too long, or has too many figures, to be checked."
    for figure in find_figures(sentence[: 10 * LONGEST_SENTENCE]):
        text = sentence[figure.start : figure.end]
        yield Finding(figure.start, figure.end, text, Verdict.UNSUPPORTED, message, reason=Reason.UNREAD)


def _is_far_off(finding: Finding) -> bool:
    pair = [figure.value for text in (finding.text, finding.fix or "") for figure in find_figures(text)[:1]]
    return len(pair) == 2 and pair[1] > 100 * pair[0]


def _unscaled(finding: Finding) -> Finding:
    message = f"The table does not say in which scale its numbers are. The source gives {finding.fix}."
    return replace(finding, verdict=Verdict.UNSUPPORTED, reason=Reason.AMBIGUOUS, message=message, fix=None)
