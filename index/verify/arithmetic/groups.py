"""The sum of the rows or columns that a sentence names: "Leeds and York together", "between them"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from truenib.index.language.figure import PERCENT
from truenib.index.language.role import Role
from truenib.index.language.tokens import word_class
from truenib.index.language.words import term_spans, terms_of
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.arithmetic.inquiry import Inquiry, own_labels
from truenib.index.verify.arithmetic.question import cue_words
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import WHOLES
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.grids.grid import adds_up
from truenib.index.verify.grids.totals import sum_of
from truenib.index.verify.hypothesis import Hypothesis, ranking_features
from truenib.index.verify.timing import Fit

_TOGETHER, _APART, _PRONOUNS = map(cue_words, ("together", "apart", "pronouns"))
_JOINT = re.compile(r"(?: [\w-]+){0,2}(?:,| and|, and| &| plus| or)(?: [\w-]+){0,3} ")
_MOST_MEMBERS = 6


def named_sums(inquiry: Inquiry) -> Iterator[Hypothesis]:
    claim, search = inquiry.claim, inquiry.own
    statement, clause = claim.statement, _clause_of(claim)
    words = set(clause.lower().replace(",", " ").split())
    is_cued = bool(words & _TOGETHER)
    looks_back = is_cued and bool(words & (_PRONOUNS | {"two", "three", "four", "both"}) and claim.setting.previous)
    if (
        statement.role is Role.CHANGE
        or words & _APART - {"or"}
        or not (looks_back or words & {"and", "&", "plus", "or"})
    ):
        return
    seen = set()
    for ranked in search.ranking.ranked[:4]:
        cell = ranked.evidence
        for text in (clause, *claim.setting.previous[:looks_back]):
            for members in _named_with(cell, text, inquiry, must_join=text is clause):
                total = _total(members)
                if total and total.reading.value not in seen:
                    seen.add(total.reading.value)
                    chance = sum(one.probability for one in search.ranking.ranked if one.evidence in members)
                    features = ranking_features(ranked, search.ranking) | {"probability": max(chance, 0.3 * is_cued)}
                    features |= {
                        "is a named sum": len(members),
                        "says together": is_cued,
                        "looks back": text is not clause,
                    }
                    yield Hypothesis(total, features)


def sums_of_sheets(inquiry: Inquiry) -> Iterator[Hypothesis]:
    """A workbook with a like sheet for each site, and none for them all."""
    statement, ranking = inquiry.claim.statement, inquiry.own.ranking
    is_cued = bool(statement.own_words & (_TOGETHER | word_class("totals")))
    for ranked in ranking.ranked[: statement.role is not Role.CHANGE and statement.figure.unit != PERCENT]:
        members = inquiry.own.cells.on_other_sheets(ranked.evidence)
        is_printed = any(adds_up([one for one in members if one is not total], total) for total in members)
        first = ranked.evidence.reading
        if len(members) > 1 and not is_printed and (total := sum_of(members, first.rows, first.columns)):
            captions = [{*one.reading.captions} for one in members]
            own = [caption for some in captions for caption in some - set.intersection(*captions)]
            chance = sum(
                one.probability for one in ranking.ranked if one.evidence.series[2:] == ranked.evidence.series[2:]
            )
            features = {"is a sum of sheets": len(members), "says together": is_cued, "probability": chance}
            features["names a sheet"] = inquiry.phrase(statement.tokens).has(own)
            yield Hypothesis(total, ranking_features(ranked, ranking) | features, may_overrule=is_cued)


def _clause_of(claim: Claim) -> str:
    """From the figure before, so that the commas of a list do not cut it short."""
    statement = claim.statement
    before = [one.statement for one in claim.neighbours if one.statement.figure.start < statement.figure.start]
    start = statement.tokens[min(before[-1].own.stop, statement.own.start)].start if before else 0
    return claim.sentence[start : statement.tokens[statement.own.stop - 1].end].lstrip(" ,").removeprefix("and ")


def _named_with(cell: Evidence, text: str, inquiry: Inquiry, must_join: bool) -> Iterator[list[Evidence]]:
    cells, spans = inquiry.own.cells, term_spans(text)
    grid = cells.grid_of(cell)
    if grid is None:
        return
    beside = [other for other in cells.beside(cell) if isinstance(inquiry.own.periods.fit(other.reading.key), Fit)]
    for line in (
        [other for other in beside if other.reading.columns == cell.reading.columns],
        [other for other in beside if other.reading.rows == cell.reading.rows],
    ):
        places: dict[Evidence, tuple[int, int]] = {}
        for one in (cell, *line) if line else ():
            own = _terms(one, cell if one is not cell else line[0])
            if own.isdisjoint(term for term, _, _ in spans):
                continue
            rest = {term for other in (cell, *line) if other is not one for term in _terms(other, one)}
            telling = own - rest or own
            found = [(start, end) for term, start, end in spans if term in telling]
            if found and (telling is not own or own <= {term for term, _, _ in spans}):
                places[one] = found[0][0], max(end for start, end in found if start < found[0][1] + 25)
        members = sorted(places, key=places.__getitem__)
        rows = [one.reading.rows for one in members]
        is_nested = any(grid.contains(total, row) for total in rows for row in rows)
        gaps = [(places[a][1], places[b][0]) for a, b in pairwise(members)]
        is_a_list = all(_JOINT.fullmatch(text, *gap) for gap in gaps)
        if cell in places and 1 < len(members) <= _MOST_MEMBERS and not is_nested and (is_a_list or not must_join):
            yield members


def _terms(cell: Evidence, other: Evidence) -> set[str]:
    return set(terms_of(" ".join(own_labels(cell, other)))) - WHOLES


def _total(members: list[Evidence]) -> Evidence | None:
    """Shares of one whole add up too."""
    first = members[0].reading
    if first.unit == PERCENT:
        total = calculate(Operation.SUM, members)
        return total if total and total.reading.value <= 100 + total.error else None
    names = " and ".join(", ".join(own_labels(one, members[not nth])[-1:]) for nth, one in enumerate(members))
    is_down = first.columns == members[1].reading.columns
    return sum_of(members, (names,) if is_down else first.rows, first.columns if is_down else (names,), are_named=True)
