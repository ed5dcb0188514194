"""Words that rank: "our largest region", "our best month"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from truenib.index.facts.cells import timeless
from truenib.index.language.formatting import write_in_full
from truenib.index.language.intervals import locate, name_of
from truenib.index.language.lists import any_of
from truenib.index.language.role import CHANGES
from truenib.index.language.words import WORD, terms_of
from truenib.index.verify.arithmetic.inquiry import own_labels
from truenib.index.verify.arithmetic.question import cue_words
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import INCOME
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.exports.records import column_name
from truenib.index.verify.exports.selection import Filter, Selection
from truenib.index.verify.finding import Finding, Kind, Verdict, quoted
from truenib.index.verify.grids.cells import Cells

_LARGEST, _SMALLEST, _HEDGING = map(cue_words, ("largest", "smallest", "hedging"))
_BY_MERIT = frozenset({"best", "top", "strongest", "worst", "weakest", "leading"})
# One noun and no more: "our largest UK region" and "the best month for returns" rank something else.
SUPERLATIVE = re.compile(
    rf"\b(?:our|the|its) (?P<word>{any_of(_LARGEST | _SMALLEST)})(?:[- ](?:performing|selling))? (?P<noun>[a-z]+)\b"
    r"(?=[.,:;]|$| (?:and|with|at|so far|ever|yet|on record|this|of the|in the|was|is|remains|again|in (?-i:[A-Z])))",
    re.IGNORECASE,
)
_MONTHS_IN = {"month": 1, "quarter": 3}

Subject = tuple[Claim, Evidence, Cells]


def check_superlatives(text: str, subject_at: Callable[[re.Match[str]], Subject | None]) -> Iterator[Finding]:
    """`subject_at` gives what the figure that goes with the word is tied to."""
    for found in SUPERLATIVE.finditer(text) if _HEDGING.isdisjoint(WORD.findall(text.lower())) else ():
        word, noun = found["word"].lower(), found["noun"].lower()
        if noun in CHANGES or not (subject := subject_at(found)):
            continue
        claim, cell, cells = subject
        is_good = cell.is_a_result or bool(INCOME & cell.terms) or cell.reading.key.measure == "revenue"
        if (word in _BY_MERIT and not is_good) or cell.reading.key.is_change or cell.reading.value < 0:
            continue
        rivals = (
            _other_periods(claim, cell, cells, noun) if noun in _MONTHS_IN else _other_rows(text, cell, cells, noun)
        )
        sign = 1 if word in _LARGEST else -1
        rival = max(rivals, key=lambda one: sign * one.reading.value, default=cell)
        if sign * (rival.reading.value - cell.reading.value) > rival.error + cell.error:
            message = f"By the source, {_name(rival, cell)} is {'higher' if sign > 0 else 'lower'}: "
            message += f"{write_in_full(rival.figure)} against {write_in_full(cell.figure)}."
            facts = tuple(dict.fromkeys(one.fact for side in (rival, cell) for one in side.inputs))
            shown = f"{message} {quoted(facts[0])}" if len(facts) == 2 else message
            yield Finding(*found.span("word"), found["word"], Verdict.CONTRADICTED, shown, facts, kind=Kind.WORDING)


def _other_periods(claim: Claim, cell: Evidence, cells: Cells, noun: str) -> list[Evidence]:
    """Those of its year so far, or of the quarter in a quarter's report: any sense of "best" takes them in."""
    key, length = cell.reading.key, _MONTHS_IN[noun]
    if not key.intervals or key.intervals[0].months != length or "since" in claim.sentence:
        return []
    now = key.intervals[0]
    span = 3 if length == 1 and re.search(r"(?:of|in) (?:the quarter|Q\d)|this quarter", claim.sentence) else 12
    occasion = locate(claim.setting.periods[:1], key.calendar)[:1]
    is_unsaid = not re.search(r"so far|ever|yet|record|year", claim.sentence)
    span = min(span, max(occasion[0].months, 3)) if is_unsaid and occasion and occasion[0].months > length else span
    first = key.calendar.closing(now.last, span) - span + 1
    last = max([now.last, *(one.last for one in occasion if first <= one.last < first + span)])
    others = (cells.at(cell, now.shifted(start - now.first)) for start in range(first, last + 1, length))
    return [one for one in others if one]


def _other_rows(text: str, cell: Evidence, cells: Cells, noun: str) -> Sequence[Evidence]:
    if cell.expression and (selection := cell.expression.selection):
        return _other_values(selection, cell.expression.operation, noun)
    grid, said = cells.grid_of(cell), set(terms_of(text))
    peers = grid.peers(cell.reading.rows) if grid else []
    rivals = [
        one for one in cells.beside(cell) if one.reading.rows in peers and one.reading.columns == cell.reading.columns
    ]
    rivals = [
        one for one in rivals if not re.match(r"(?:all )?(?:other|misc|rest|sundry)", timeless(one.reading.rows[-1]))
    ]
    is_named = bool(rivals) and bool(said.intersection(terms_of(" ".join(own_labels(cell, rivals[0])))))
    return [one for one in rivals if is_named and one.reading.unit == cell.reading.unit]


def _other_values(selection: Selection, operation: Operation, noun: str) -> list[Evidence]:
    """The largest and the smallest of the column that the noun names."""
    named = (
        one
        for one in selection.filters
        if isinstance(one, Filter) and terms_of(noun)[0] in terms_of(column_name(one.column))
    )
    if not (own := next(named, None)) or operation is Operation.AVERAGE:
        return []
    rest = replace(selection, filters=tuple(one for one in selection.filters if one is not own))
    mask = rest.mask() & (own.column.codes >= 0)
    weights = np.nan_to_num(selection.column.numbers[mask]) if selection.column else None
    totals, present = np.bincount(own.column.codes[mask], weights), np.unique(own.column.codes[mask])
    ends = (int(present[pick(totals[present])]) for pick in (np.argmax, np.argmin))
    found = (
        replace(rest, filters=(*rest.filters, Filter(own.column, frozenset({code})))).aggregate(operation)
        for code in ends
    )
    return [one for one in found if one]


def _name(rival: Evidence, cell: Evidence) -> str:
    key = rival.reading.key
    if key.intervals[:1] != cell.reading.key.intervals[:1]:
        return name_of(key.intervals[0], key.calendar)
    return ", ".join(own_labels(rival, cell)).rpartition(" is ")[2]
