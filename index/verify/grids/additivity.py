"""What may be added up. A rate never is, and a balance not over time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from truenib.index.facts.kinds import kind_of
from truenib.index.language.figure import PERCENT, POINTS, TIMES
from truenib.index.language.tokens import word_class
from truenib.index.language.words import WORD, terms_of
from truenib.index.verify.doubts import COSTS, INCOME
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.grids.grid import Grid, adds_up, names_a_total

_RATES = word_class("rates") | word_class("averages")
_DIVIDED = re.compile(r"%|[a-z£$€] ?/ ?[a-z0-9]|\b(?!sick|absence|working|lost)\w+ days\b")
_RUNNING = re.compile(r"\b(?:cumul\w+|cum|running|rolling|ltm|ttm|balance|[bc]/?f|forward)\b")


def is_amount(cell: Evidence) -> bool:
    """As against a rate, a price, an average or a score."""
    reading = cell.reading
    if reading.unit in (PERCENT, POINTS, TIMES) or reading.key.per_share or reading.key.kind == "ratio":
        return False
    return not names_a_rate(" , ".join([*reading.rows[-2:], *reading.columns]))


@lru_cache(maxsize=16384)
def names_a_rate(label: str) -> bool:
    text = label.lower().replace("_", " ")
    return bool(_DIVIDED.search(text)) or not _RATES.isdisjoint(WORD.findall(text))


def is_flow(series: Sequence[Evidence], grid: Grid) -> bool | None:
    """Whether one thing's values for several periods add up. None where neither its table nor its words tell."""
    first = series[0].reading
    if not is_amount(series[0]):
        return False
    if (shown := _by_its_total(series, grid)) is not None:
        return shown
    labels = " ".join([*first.rows, *first.columns]).lower()
    if _RUNNING.search(labels) or "balance sheet" in " ".join(first.captions).lower():
        return False
    innermost = WORD.findall(" ".join([*first.rows[-1:], *first.columns]).lower())
    worded = kind_of(None, "", innermost) or kind_of(None, "", WORD.findall(labels)).replace("balance", "")
    if kind := (first.key.kind if first.key.measure else worded):
        return kind == "flow"
    if (INCOME | COSTS).intersection(terms_of(labels)):
        return True
    captions = " ".join(first.captions[-2:]).lower()
    if names_a_rate(captions) or _RUNNING.search(captions):
        return False
    return (
        True if kind_of(None, "", WORD.findall(captions)) == "flow" else False if first.key.intervals[0].point else None
    )


def _by_its_total(series: Sequence[Evidence], grid: Grid) -> bool | None:
    """A figure for the year or the year to date shows how the table's author adds the months up."""
    first = series[0].reading
    shortest = min(cell.reading.key.intervals[0].months for cell in series)
    parts = [cell for cell in series if cell.reading.key.intervals[0].months == shortest]
    is_across = len({cell.reading.rows for cell in parts}) == 1
    line = grid.rows.get(first.rows, []) if is_across else grid.columns.get(first.columns, [])
    wholes = [
        cell
        for cell in line
        if cell not in parts and cell.reading.key.scenario == first.key.scenario and not cell.reading.key.is_change
        if names_a_total(cell.reading.columns if is_across else cell.reading.rows)
        or (cell.series == series[0].series and cell in series)
    ]
    for whole in wholes:
        spans = whole.reading.key.intervals[:1]
        inside = [one for one in parts for span in spans if span[0] <= one.reading.key.intervals[0].last <= span[1]]
        if adds_up(parts, whole) or adds_up(inside, whole):
            return True
    sizes = [abs(cell.reading.value) for cell in parts]
    return (
        False if len(parts) > 2 and any(min(sizes) <= abs(one.reading.value) <= max(sizes) for one in wholes) else None
    )
