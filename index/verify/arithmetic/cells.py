"""The tables around one claim, with the sums and totals that they imply, and the way from a cell to its relatives."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from truenib.index.language.figure import PERCENT, is_currency
from truenib.index.language.intervals import Interval, aligned
from truenib.index.language.scenario import Scenario
from truenib.index.verify.arithmetic.additivity import is_amount, is_flow
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.arithmetic.grid import Grid
from truenib.index.verify.arithmetic.period_sums import dated, span_of, sum_over
from truenib.index.verify.arithmetic.totals import unprinted_totals
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.retrieval import Retriever
from truenib.index.verify.timing import Periods

_MOST_TABLES = 24
_WINDOW, _LONGEST_TABLE = 32, 1024  # passages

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
                self.series[_series_key(cell)].append(cell)
                self._grid_of.setdefault(_series_key(cell), by_table[cell.table_id])
        self.sums = lru_cache(maxsize=32)(self._sums)
        self.is_flow = lru_cache(maxsize=None)(self._is_flow)

    @cached_property
    def dated_sample(self) -> Evidence | None:
        several = (cells for cells in self.series.values() if len(_dated(cells)) > 1)
        return next((max(_dated(cells), key=lambda cell: cell.reading.key.intervals[0].last) for cells in several), None)

    def _is_flow(self, key: SeriesKey) -> bool | None:
        cells = _dated(self.series[key])
        return is_flow(cells, self._grid_of[key]) if cells else False

    def _sums(self, interval: Interval) -> dict[SeriesKey, Evidence]:
        found = {}
        for key, cells in self.series.items():
            if len(cells := _dated(cells)) > 1 and not any(_is_for(cell, interval, True) for cell in cells):
                if self.is_flow(key) is not False and (total := sum_over(cells, interval)):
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


class Tables:
    """Good for one revision of the index."""

    def __init__(self, retriever: Retriever) -> None:
        self._retriever = retriever
        self._grids: dict[object, Grid | None] = {}
        self._family = lru_cache(maxsize=256)(Family)

    def around(self, found: list[Evidence]) -> Cells:
        firsts = {cell.table_id: cell for cell in reversed(found) if not cell.reading.span}
        order = dict.fromkeys(cell.table_id for cell in found if not (cell.reading.span or cell.reading.key.is_record))
        families: dict[object, list[Grid]] = defaultdict(list)
        for table in sorted(islice(order, _MOST_TABLES), key=str):
            if table not in self._grids:
                self._grids[table] = self._read(firsts[table])
            if grid := self._grids[table]:
                families[grid.family].append(grid)
        return Cells([self._family(tuple(grids)) for grids in families.values()])

    def _read(self, cell: Evidence) -> Grid | None:
        """The whole table, for a sum needs all of its parts, and not only those that a search has found."""
        passages, reach = cell.hit.document.passages, _WINDOW
        while reach <= _LONGEST_TABLE:
            window = range(max(passages.start, cell.hit.id - reach), min(passages.stop, cell.hit.id + reach))
            cells = [one for one in self._retriever.read(list(window)) if one.table_id == cell.table_id]
            is_cut = (window.start > passages.start and cells[0].hit.id < window.start + _WINDOW // 2) or (
                window.stop < passages.stop and cells[-1].hit.id >= window.stop - _WINDOW // 2
            )
            if not is_cut:
                return Grid(cells)
            reach *= 4
        return None


class Cells:
    def __init__(self, families: list[Family]) -> None:
        self._families = families
        self._of = {grid.cells[0].table_id: (grid, family) for family in families for grid in family.grids}

    @property
    def currency(self) -> str:
        units = Counter(key[2] for family in self._families for key in family.series if is_currency(key[2]))
        return next((unit for unit, _ in units.most_common(1)), "")

    def implied(self, periods: Periods) -> list[Evidence]:
        """The unprinted totals, and the sums for the periods that a claim may be about."""
        found: list[Evidence] = []
        for family in self._families:
            found += family.totals
            if sample := family.dated_sample:
                for interval in periods.spans_for(sample.reading.key):
                    found += family.sums(interval).values()
        return found

    def is_implied(self, cell: Evidence) -> bool:
        """It stands for a cell that its table might have printed."""
        is_added = cell.expression and (cell.expression.operation is Operation.SUM or cell.reading.key.kind == "ratio")
        return bool(is_added and self.series(cell))

    def grid_of(self, cell: Evidence) -> Grid | None:
        return self._of[cell.table_id][0] if cell.table_id in self._of else None

    def is_flow(self, cell: Evidence) -> bool | None:
        if cell.expression and cell.expression.selection:
            return cell.reading.key.kind == "flow"
        if cell.table_id in self._of and _series_key(cell) in (family := self._of[cell.table_id][1]).series:
            return family.is_flow(_series_key(cell))
        return is_amount(cell) and {"flow": True, "balance": False}.get(cell.reading.key.kind)

    def series(self, cell: Evidence, scenario: Scenario | None = None) -> list[Evidence]:
        """The same thing in every period that its own table, or one like it, prints."""
        family = self._of.get(cell.table_id, (None, None))[1]
        return family.series.get(_series_key(cell, scenario), []) if family else []

    def at(self, cell: Evidence, interval: Interval, scenario: Scenario | None = None) -> Evidence | None:
        """The same thing for another period or scenario, printed or summed."""
        if cell.expression and (selection := cell.expression.selection):
            then = selection.during(interval) if scenario is None else None
            return then and then.aggregate(cell.expression.operation)
        if cell.expression and not self.is_implied(cell):  # a margin, say: the same of its operands
            operands = [self.at(one, interval, scenario) for one in cell.expression.operands]
            found = [one for one in operands if one]
            result = calculate(cell.expression.operation, found) if len(found) == len(operands) else None
            return result and replace(result, reading=replace(result.reading, rows=cell.reading.rows))
        if cell.table_id not in self._of:
            return None
        own, key, is_a_flow = self._of[cell.table_id][1], _series_key(cell, scenario), self.is_flow(cell) is not False
        if found := _within(own, key, interval, is_a_flow, cell):
            return found
        # Another table with these very labels, unless it shows by its own value that it is about something else.
        now, elsewhere = cell.reading.key.intervals[:1], []
        for family in (family for family in self._families if family is not own and key in family.series and key[0]):
            same = _within(family, _series_key(cell), now[0], is_a_flow, cell) if now else None
            if same is None or same.figure.same_size(cell.figure):
                elsewhere += filter(None, [_within(family, key, interval, is_a_flow, cell)])
        return elsewhere[0] if elsewhere and all(elsewhere[0].figure.same_size(e.figure) for e in elsewhere) else None

    def on_other_sheets(self, cell: Evidence) -> list[Evidence]:
        """It, and the cell with its labels on each other sheet of its workbook. None of them if one lacks the period."""
        key, spans, found = _series_key(cell), cell.reading.key.intervals[:1], []
        for family in self._families if key[0] and spans else ():
            if key in family.series and family.grids[0].cells[0].hit.document is cell.hit.document:
                found.append(_within(family, key, spans[0], self.is_flow(cell) is not False, cell))
        return [one for one in found if one] if all(found) else []

    def beside(self, cell: Evidence) -> Iterator[Evidence]:
        """Everything else that its table gives for the same period and scenario."""
        grid, family = self._of.get(cell.table_id, (None, None))
        key = cell.reading.key
        if grid is None or family is None:
            return
        for other in (*grid.cells, *family.totals):
            theirs = other.reading.key
            if other.table_id == cell.table_id and other.series != cell.series and not theirs.is_change:
                if theirs.intervals[:1] == key.intervals[:1] and theirs.scenario == key.scenario:
                    yield other
        if key.intervals and key.intervals[0].months > 1:
            sums = family.sums(key.intervals[0]).values()
            yield from (one for one in sums if one.series != cell.series and one.reading.key.scenario == key.scenario)


def _within(family: Family, key: SeriesKey, interval: Interval, is_a_flow: bool, model: Evidence) -> Evidence | None:
    cells = _dated(family.series.get(key, []))
    printed = [cell for cell in cells if _is_for(cell, interval, is_a_flow or not _is_a_balance(model))]
    printed = [cell for cell in printed if cell.table_id == model.table_id] or printed
    if printed:
        return printed[0] if len({cell.reading.value for cell in printed}) == 1 else None
    if not cells or interval.months == 1:
        return None
    return family.sums(aligned(interval, cells[0].reading.key.intervals[0])).get(key)


def _is_a_balance(cell: Evidence) -> bool:
    return cell.reading.key.kind == "balance"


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
    slack = rate.reading.step / 2 + share * (top.error / (abs(top.reading.value) or 1) + bottom.error / abs(bottom.reading.value))
    return abs(share - abs(rate.reading.value)) <= slack * 1.001


def _series_key(cell: Evidence, scenario: Scenario | None = None) -> SeriesKey:
    return cell.series[2], cell.reading.key.scenario if scenario is None else scenario, cell.reading.unit


def _dated(cells: list[Evidence]) -> list[Evidence]:
    return [cell for cell in cells if cell.reading.key.intervals]
