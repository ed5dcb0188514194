"""Some rows of an export, and their count, sum or average."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from truenib.index.document import Passage
from truenib.index.facts.export import Labels, Numbers
from truenib.index.facts.key import Key
from truenib.index.facts.reading import Reading
from truenib.index.language.attribution import Origin
from truenib.index.language.currencies import CURRENCIES
from truenib.index.language.figure import Figure
from truenib.index.language.formatting import write_in_full
from truenib.index.language.intervals import Interval, name_of
from truenib.index.store.records import Hit
from truenib.index.verify.evidence import Evidence, Expression, Operation
from truenib.index.verify.exports.records import Records, Timeline, column_name


@dataclass(frozen=True, slots=True)
class Filter:
    column: Labels
    codes: frozenset[int]
    is_negated: bool = False

    def mask(self) -> NDArray[np.bool_]:
        chosen = np.zeros(len(self.column.values) + 1, bool)  # the last is for an empty cell
        chosen[list(self.codes)] = True
        return np.asarray(chosen[self.column.codes] != self.is_negated)

    def __str__(self) -> str:
        values = " or ".join(self.column.values[code] for code in sorted(self.codes))
        return f"{column_name(self.column)} is {'not ' * self.is_negated}{values}"


@dataclass(frozen=True, slots=True)
class Threshold:
    column: Numbers
    limit: Figure

    def mask(self) -> NDArray[np.bool_]:
        beyond = (self.column.numbers - self.limit.value) * (1 if self.limit.bound == "over" else -1)
        return beyond >= 0 if self.limit.inclusive else beyond > 0

    def __str__(self) -> str:
        side = {"over": ("over", "at least"), "under": ("under", "at most")}[self.limit.bound][self.limit.inclusive]
        return f"{column_name(self.column)} is {side} {write_in_full(self.limit)}"


@dataclass(frozen=True, slots=True)
class Selection:
    records: Records
    filters: tuple[Filter | Threshold, ...] = ()
    column: Numbers | None = None  # to sum or average
    distinct: Labels | None = None  # what is counted, if not the rows
    timeline: Timeline | None = None
    interval: Interval | None = None

    def during(self, interval: Interval) -> Selection | None:
        return replace(self, interval=interval) if self.timeline and self.timeline.covers(interval) else None

    def mask(self) -> NDArray[np.bool_]:
        mask = (
            self.timeline.mask(self.interval) if self.timeline and self.interval else np.ones(self.records.size, bool)
        )
        for one in self.filters:
            mask &= one.mask()
        return mask

    def aggregate(self, operation: Operation) -> Evidence | None:
        mask, column = self.mask(), self.column
        if not mask.any():
            return None
        if column is None:
            return self._evidence(operation, mask, self._count(mask), 1, "")
        mask &= ~np.isnan(column.numbers)
        if not mask.any() or (unit := self._unit(mask, column)) is None:
            return None
        total = float(column.numbers[mask].sum())
        if operation is Operation.SUM:
            return self._evidence(operation, mask, total, column.step, unit)
        return self._evidence(operation, mask, total / self._count(mask), min(column.step, 0.01), unit)

    def describe(self, operation: Operation) -> str:
        conditions = " and ".join(map(str, self.filters))
        when = f" in {name_of(self.interval, self.records.calendar)}" if self.interval else ""
        if when and self.timeline and len(self.records.timelines) > 1:
            when = f" with “{column_name(self.timeline.column)}”{when}"
        rows = f"rows{when}{f' where {conditions}' if conditions else ''}"
        each = f"distinct {column_name(self.distinct)} in " if self.distinct else ""
        if self.column is None:
            return f"Count of {each}{rows}"
        per = f" per {column_name(self.distinct)}" if self.distinct and operation is Operation.AVERAGE else ""
        count = np.count_nonzero(self.mask() & ~np.isnan(self.column.numbers))
        return f"{operation.name.capitalize()} of {column_name(self.column)}{per} over {count:,} {rows}"

    def _count(self, mask: NDArray[np.bool_]) -> int:
        if self.distinct is None:
            return int(mask.sum())
        return int(np.count_nonzero(np.bincount(self.distinct.codes[mask] + 1)[1:])) or 1

    def _unit(self, mask: NDArray[np.bool_], column: Numbers) -> str | None:
        """None where a column of currencies shows that the rows mix them."""
        for other in self.records.labels if column in self.records.money else ():
            if 0 < len(other.values) < 40 and all(value.upper() in CURRENCIES for value in other.values):
                codes = np.unique(other.codes[mask])
                return CURRENCIES[other.values[codes[0]].upper()] if len(codes) == 1 and codes[0] >= 0 else None
        return column.unit

    def _evidence(
        self, operation: Operation, mask: NDArray[np.bool_], value: float, step: float, unit: str
    ) -> Evidence:
        records, export = self.records, self.records.export
        first, last = (int(row) for row in export.rows[mask][[0, -1]])
        cells = (
            f"{export.sheet}!{export.columns[0].letter}{first}:{export.columns[-1].letter}{last}"
            if export.sheet
            else None
        )
        passage = Passage(self.describe(operation), line=None if cells else first, cell=cells)
        when = self.interval or (None if self.timeline else records.issued)
        kind = "ratio" if operation is Operation.AVERAGE else "flow" if self.timeline else "balance"
        key = Key((when,) if when else (), Origin.OWN, records.calendar, kind=kind)
        names = (operation.name.lower(), *(column_name(one) for one in (self.column, self.distinct) if one))
        reading = Reading(
            round(value, 6), step, unit, tuple(map(str, self.filters)), names, (records.name,), cell=cells, key=key
        )
        error = step / 2 * mask.sum() ** 0.5 if step > 1 and operation is Operation.SUM else 0
        hit = Hit(records.document.passages.start, passage, records.document)
        return Evidence(reading, hit, Expression(operation, (), error, selection=self))
