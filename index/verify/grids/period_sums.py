"""A flow for a period that no column gives, from shorter periods that cover it wholly and without overlap."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from truenib.index.facts.cells import timeless
from truenib.index.language.intervals import Interval, name_of
from truenib.index.language.periods import mentions_period
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.evidence import Evidence, Operation


def sum_over(series: Sequence[Evidence], interval: Interval) -> Evidence | None:
    """`series` is one thing's cells, which are known to add up."""
    parts = _cover(series, interval) or _weeks_of(series, interval)
    total = calculate(Operation.SUM, parts) if len(parts) > 1 else None
    return total and dated(total, parts[-1], interval)


def dated(result: Evidence, last: Evidence, interval: Interval) -> Evidence:
    """Labelled as a column or a row for that period would be. `last` is the cell with which it ends."""
    model = last.reading
    interval = interval._replace(by_name=model.key.intervals[0].by_name)
    name = "YTD" if interval.to_date else name_of(interval, model.key.calendar).removeprefix("the ")

    def renamed(labels: tuple[str, ...]) -> tuple[str, ...]:
        dates = [label for label in labels if mentions_period(label) and not timeless(label)]
        return (
            tuple(name if label == dates[-1] else label for label in labels if label not in dates[:-1])
            if dates
            else labels
        )

    key = replace(model.key, intervals=(interval,), kind=model.key.kind.replace("balance", "flow"), in_series=True)
    reading = replace(result.reading, rows=renamed(model.rows), columns=renamed(model.columns), key=key)
    return replace(result, reading=replace(reading, captions=model.captions, table=model.table), hit=last.hit)


def span_of(cell: Evidence) -> tuple[int, int] | None:
    """Its first and last month. In a row of flows, the last day of a month stands for that month."""
    interval = cell.reading.key.intervals[0]
    return (interval.first, interval.last) if interval.closes == interval.last else None


def _cover(series: Sequence[Evidence], interval: Interval) -> list[Evidence]:
    starting: dict[int, list[tuple[int, Evidence]]] = {}
    for cell in series:
        if (span := span_of(cell)) and span[1] <= interval.last and not cell.reading.key.intervals[0].to_date:
            starting.setdefault(span[0], []).append((span[1], cell))
    if any(cell.reading.key.intervals[0].day and not span_of(cell) for cell in series):  # weeks or days
        return []
    parts, month = [], interval.first
    while month <= interval.last:
        if month not in starting:
            return []
        last, cell = max(starting[month], key=lambda pair: pair[0])
        if any(end == last and other.reading.value != cell.reading.value for end, other in starting[month]):
            return []  # two values for one period
        parts.append(cell)
        month = last + 1
    return parts


def _weeks_of(series: Sequence[Evidence], interval: Interval) -> list[Evidence]:
    """All the weeks that are dated within it, if none is missing."""
    weeks = [cell for cell in series if interval.first <= cell.reading.key.intervals[0].last <= interval.last]
    dates = sorted(cell.reading.key.intervals[0][1:3] for cell in weeks)
    if len(dates) < max(4 * interval.months, 1) or not all(0 < day <= 31 for _, day in dates):
        return []
    gaps = (30.5 * (later[0] - earlier[0]) + later[1] - earlier[1] for earlier, later in pairwise(dates))
    return weeks if dates[0][1] <= 7 and dates[-1][1] >= 24 and all(6 <= gap <= 10 for gap in gaps) else []
