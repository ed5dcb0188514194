"""The tables around one claim, with the sums and totals that they imply, and the way from a cell to its relatives."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from truenib.index.language.figure import is_currency
from truenib.index.language.intervals import Interval
from truenib.index.language.scenario import Scenario
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.grids.additivity import is_amount
from truenib.index.verify.grids.family import Family, SeriesKey, series_key
from truenib.index.verify.grids.grid import Grid
from truenib.index.verify.retrieval import Retriever
from truenib.index.verify.timing import Periods

_MOST_TABLES = 24
_WINDOW, _LONGEST_TABLE = 32, 1024  # passages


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
        if cell.table_id in self._of and series_key(cell) in (family := self._of[cell.table_id][1]).series:
            return family.is_flow(series_key(cell))
        return is_amount(cell) and {"flow": True, "balance": False}.get(cell.reading.key.kind)

    def series(self, cell: Evidence, scenario: Scenario | None = None) -> list[Evidence]:
        """The same thing in every period that its own table, or one like it, prints."""
        family = self._of.get(cell.table_id, (None, None))[1]
        return family.series.get(series_key(cell, scenario), []) if family else []

    def at(self, cell: Evidence, interval: Interval, scenario: Scenario | None = None) -> Evidence | None:
        """The same thing for another period or scenario, printed or calculated."""
        if cell.expression and (selection := cell.expression.selection):
            then = selection.during(interval) if scenario is None else None
            return then.aggregate(cell.expression.operation) if then else None
        if cell.expression and not self.is_implied(cell):  # a margin, say: the same of its operands
            operands = list(filter(None, (self.at(one, interval, scenario) for one in cell.expression.operands)))
            is_whole = len(operands) == len(cell.expression.operands)
            result = calculate(cell.expression.operation, operands) if is_whole else None
            return result and replace(result, reading=replace(result.reading, rows=cell.reading.rows))
        if cell.table_id not in self._of:
            return None
        own, key = self._of[cell.table_id][1], series_key(cell, scenario)
        return self._value(own, key, interval, cell) or self._elsewhere(own, key, interval, cell)

    def _value(self, family: Family, key: SeriesKey, interval: Interval, model: Evidence) -> Evidence | None:
        is_a_balance = model.reading.key.kind == "balance" and self.is_flow(model) is False
        return family.value(key, interval, not is_a_balance, model)

    def _elsewhere(self, own: Family, key: SeriesKey, interval: Interval, cell: Evidence) -> Evidence | None:
        """In another table with these very labels, unless its own value shows that it is about something else."""
        found: list[Evidence] = []
        for family in (one for one in self._families if one is not own and key in one.series and key[0]):
            now = (self._value(family, series_key(cell), span, cell) for span in cell.reading.key.intervals[:1])
            if all(same is None or same.figure.same_size(cell.figure) for same in now):
                found += filter(None, [self._value(family, key, interval, cell)])
        return found[0] if found and all(found[0].figure.same_size(one.figure) for one in found) else None

    def on_other_sheets(self, cell: Evidence) -> list[Evidence]:
        """It, and its like on each sheet of its workbook that has the same rows. None if one lacks the period."""
        key, grid, spans = series_key(cell), self.grid_of(cell), cell.reading.key.intervals
        found = [
            self._value(family, key, spans[0], cell)
            for family in (self._families if grid and key[0] and spans else ())
            if key in family.series and grid and family.grids[0].rows.keys() == grid.rows.keys()
            if family.grids[0].cells[0].hit.document is cell.hit.document
        ]
        return list(filter(None, found)) if all(found) else []

    def beside(self, cell: Evidence) -> Iterator[Evidence]:
        """Everything else that its table gives for the same period and scenario."""
        grid, family = self._of.get(cell.table_id, (None, None))
        key = cell.reading.key
        if grid is None or family is None:
            return
        for other in (*grid.cells, *family.totals):
            theirs = other.reading.key
            is_another = other.table_id == cell.table_id and other.series != cell.series and not theirs.is_change
            if is_another and (other.period, theirs.scenario) == (cell.period, key.scenario):
                yield other
        if key.intervals and key.intervals[0].months > 1:
            sums = family.sums(key.intervals[0]).values()
            yield from (one for one in sums if one.series != cell.series and one.reading.key.scenario == key.scenario)
