"""The series of some like tables, and their sums for periods that no column gives."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import islice

from truenib.index.language.figure import PERCENT
from truenib.index.language.intervals import Interval, aligned
from truenib.index.language.scenario import Scenario
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.grids.additivity import is_flow
from truenib.index.verify.grids.grid import Grid
from truenib.index.verify.grids.period_sums import dated, span_of, sum_over
from truenib.index.verify.grids.totals import unprinted_totals

SeriesKey = tuple[object, Scenario, str]  # the labels without their period, the scenario and the unit


class Family:
    """Tables that differ only in their period or scenario, such as a sheet for each month."""

    def __init__(self, grids: tuple[Grid, ...]) -> None:
        self.grids = grids
        self.totals = [total for grid in grids for total in unprinted_totals(grid)]
        self.series: dict[SeriesKey, list[Evidence]] = defaultdict(list)
        self._grid_of: dict[SeriesKey, Grid] = {}
        by_table = {grid.cells[0].table_id: grid for grid in grids}
        for cell in (*(cell for grid in grids for cell in grid.cells), *self.totals):
            if not cell.reading.key.is_change and not cell.reading.key.is_record:
                self.series[series_key(cell)].append(cell)
                self._grid_of.setdefault(series_key(cell), by_table[cell.table_id])
        self.sums = lru_cache(maxsize=32)(self._sums)
        self.is_flow = lru_cache(maxsize=None)(self._is_flow)

    @cached_property
    def dated_sample(self) -> Evidence | None:
        several = (cells for cells in self.series.values() if len(_dated(cells)) > 1)
        return next(
            (max(_dated(cells), key=lambda cell: cell.reading.key.intervals[0].last) for cells in several), None
        )

    def value(self, key: SeriesKey, interval: Interval, needs_same_length: bool, model: Evidence) -> Evidence | None:
        """Printed, in the model's own table if that has it, or else summed. A balance needs only the same end."""
        cells = _dated(self.series.get(key, []))
        printed = [cell for cell in cells if _is_for(cell, interval, needs_same_length)]
        printed = [cell for cell in printed if cell.table_id == model.table_id] or printed
        if printed:
            return printed[0] if len({cell.reading.value for cell in printed}) == 1 else None
        if not cells or interval.months == 1:
            return None
        return self.sums(aligned(interval, cells[0].reading.key.intervals[0])).get(key)

    def _is_flow(self, key: SeriesKey) -> bool | None:
        cells = _dated(self.series[key])
        return is_flow(cells, self._grid_of[key]) if cells else False

    def _sums(self, interval: Interval) -> dict[SeriesKey, Evidence]:
        found = {}
        for key, cells in ((key, _dated(cells)) for key, cells in self.series.items()):
            is_wanted = len(cells) > 1 and not any(_is_for(cell, interval, True) for cell in cells)
            if is_wanted and self.is_flow(key) is not False and (total := sum_over(cells, interval)):
                found[key] = total
        rates = {key: self._rate(key, interval, found) for key in self.series if key[2] == PERCENT and found}
        return found | {key: rate for key, rate in rates.items() if rate}

    def _rate(self, key: SeriesKey, interval: Interval, sums: dict[SeriesKey, Evidence]) -> Evidence | None:
        """A quarter's margin is not the mean of three. But the table may show of which two rows it is the ratio."""
        cells = _dated(self.series[key])
        if len(cells) < 3 or any(_is_for(cell, interval, True) for cell in cells):
            return None
        rates = {cell.reading.key.intervals[0][:2]: cell for cell in cells}
        amounts = {
            other: {cell.reading.key.intervals[0][:2]: cell for cell in _dated(self.series[other])}
            for other in islice((other for other in sums if other[1] == key[1]), 60)
        }
        pairs = [
            (top, bottom)
            for top in amounts
            for bottom in amounts
            if all(_gives(rate, amounts[top].get(span), amounts[bottom].get(span)) for span, rate in rates.items())
        ]
        rate = calculate(Operation.SHARE, [sums[one] for one in pairs[0]]) if len(pairs) == 1 else None
        last = rates.get((interval.last, interval.last)) or cells[-1]
        return rate and dated(rate, last, interval)


def _is_for(cell: Evidence, interval: Interval, needs_same_length: bool) -> bool:
    own = cell.reading.key.intervals[0]
    if own.has_year != interval.has_year:
        return False
    if span_of(cell) is None or interval.closes != interval.last:
        return own[:3] == interval[:3]
    return own.last == interval.last and (own.first == interval.first or not needs_same_length)


def _gives(rate: Evidence, top: Evidence | None, bottom: Evidence | None) -> bool:
    if not top or not bottom or top is bottom or not bottom.reading.value:
        return False
    share = 100 * abs(top.reading.value / bottom.reading.value)
    slack = rate.reading.step / 2 + share * (
        top.error / (abs(top.reading.value) or 1) + bottom.error / abs(bottom.reading.value)
    )
    return abs(share - abs(rate.reading.value)) <= slack * 1.001


def series_key(cell: Evidence, scenario: Scenario | None = None) -> SeriesKey:
    return cell.series[2], cell.reading.key.scenario if scenario is None else scenario, cell.reading.unit


def _dated(cells: list[Evidence]) -> list[Evidence]:
    return [cell for cell in cells if cell.reading.key.intervals]
