"""Reads the exports of a grid."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from truenib.index.facts.export import Column, Days, Export, Labels, Numbers
from truenib.index.language.labels import label_spans
from truenib.index.readers.blocks import column_letter
from truenib.index.readers.exports.days import DateColumn, is_date
from truenib.index.readers.exports.extents import FEWEST_RECORDS, Extent, extents_of
from truenib.index.readers.exports.furniture import furniture_of
from truenib.index.readers.exports.grid import Grid, Mask, Places, Texts
from truenib.index.readers.exports.labels import are_codes, carried_down, identifies, read_labels, spaced
from truenib.index.readers.exports.numbers import Printed, amounts_for, number_in, printed_in, read_numbers
from truenib.index.readers.exports.totals import totals_of
from truenib.index.readers.limits import MOST_ROWS_WITH_READINGS
from truenib.index.readers.pieces import printable
from truenib.index.readers.tables.cells import has_decimal_comma
from truenib.index.readers.tables.kinds import is_unit
from truenib.index.readers.tables.marks import is_blank, stands_for_value
from truenib.index.readers.tables.sections import RESULT
from truenib.index.readers.tables.units import Units, is_note, units_in

_MOST_NOTES = 16
_LONGEST_LINE = 500
_LONGEST_STATEMENT = 200  # rows


class _Kind(Enum):
    LABELS = auto()
    DAYS = auto()
    NUMBERS = auto()


@dataclass(frozen=True, slots=True)
class Sheet:
    address: str  # as it stands before the "!"
    name: str  # as a caption
    scale: float | None = 1.0  # of amounts for which no note gives one. None if the workbook leaves it in doubt


@dataclass(frozen=True, slots=True)
class Found:
    export: Export
    columns: list[int]  # of the grid
    records: Places


def exports_of(grid: Grid, sheet: Sheet) -> Iterator[Found]:
    for extent in extents_of(grid):
        if found := _ExportReader(grid, extent, sheet).read():
            yield found


class _ExportReader:
    def __init__(self, grid: Grid, extent: Extent, sheet: Sheet) -> None:
        self._grid, self._extent, self._sheet = grid, extent, sheet
        self._headings = list(map(printable, extent.headings.values()))
        self._captions = [printable(line)[:_LONGEST_LINE] for line in [sheet.name, *extent.titles] if line]
        is_full = grid.filled(extent.headings)[extent.body] > 1
        samples = [texts.sample for texts in self._texts(extent.body[is_full & ~extent.is_repeat])]
        self._decimal_comma = has_decimal_comma(text for sample in samples for text in sample)
        self._kinds = [self._kind(number, sample) for number, sample in enumerate(samples)]
        self._units = Units(1.0)

    def read(self) -> Found | None:
        body = self._extent.body
        rows = body[~furniture_of(self._grid, self._extent, self._has_value())]
        if len(rows) < FEWEST_RECORDS:
            return None
        texts = self._texts(rows)
        kinds = zip(self._extent.headings, self._kinds, texts, strict=True)
        printed = {n: printed_in(own, self._decimal_comma) for n, kind, own in kinds if kind is _Kind.NUMBERS}
        columns = self._columns(texts, printed)
        records = rows[is_record := ~totals_of(columns, texts)]
        if len(records) < FEWEST_RECORDS:
            return None
        notes = self._notes(body[body > records[-1]])
        is_ledger = any(isinstance(one, Days) or (isinstance(one, Labels) and identifies(one)) for one in columns)
        units = Units(1.0 if is_ledger else self._sheet.scale)
        for note in filter(is_note, notes):
            units = units_in(note).over(units)
        if len(records) < len(rows) or units != self._units:  # what was left out must have no say in the rest
            self._units = units
            del columns, texts
            columns = self._columns(self._texts(records), {n: one.only(is_record) for n, one in printed.items()})
        columns = _filled_down(columns)
        if not _holds_records(columns) or (not is_ledger and self._has_headings_among(records)):
            return None
        has_readings = len(records) <= MOST_ROWS_WITH_READINGS
        numbers = self._grid.numbers[records]
        export = Export(self._sheet.address, tuple(self._captions), notes, tuple(columns), numbers, has_readings)
        return Found(export, list(self._extent.headings), records)

    def _has_headings_among(self, records: Places) -> bool:
        """As a statement has, over its sections."""
        between = np.setdiff1d(np.arange(records[0], records[-1]), records)
        lone = between[self._grid.widths[between] == 1][:_LONGEST_STATEMENT].tolist()
        lines = (text for place in lone for text in self._grid.cells(place).values())
        return sum(not (number_in(line) or label_spans(line)) for line in lines) > len(records) / 50

    def _texts(self, rows: Places) -> list[Texts]:
        return [self._grid.columns[number].at(rows) for number in self._extent.headings]

    def _kind(self, number: int, sample: list[str]) -> _Kind:
        heading, sample = self._headings[number], [text for text in sample if not stands_for_value(text)]
        if 2 * sum(is_date(text, spaced(heading)) for text in sample) > len(sample):
            return _Kind.DAYS
        is_numeric = 2 * sum(bool(number_in(text, self._decimal_comma)) for text in sample) > len(sample)
        return _Kind.NUMBERS if is_numeric and not are_codes(heading, sample, not number) else _Kind.LABELS

    def _has_value(self) -> Mask:
        """Only thin rows are looked at, since no other can be a footer."""
        grid, body = self._grid, self._extent.body
        widths = grid.filled(self._extent.headings)[body]
        has_value: Mask = widths > max(1, np.median(widths) / 2)
        thin = np.flatnonzero(~has_value)
        for texts, kind in zip(self._texts(body[thin]), self._kinds, strict=True):
            if kind is _Kind.NUMBERS:
                has_value[thin] |= texts.where(number_in)
        return has_value

    def _columns(self, texts: list[Texts], printed: dict[int, Printed]) -> list[Column]:
        fields = list(zip(self._extent.headings, self._headings, self._kinds, texts, strict=True))
        dates = {n: DateColumn(spaced(name), own) for n, name, kind, own in fields if kind is _Kind.DAYS}
        shown = {order for column in dates.values() for order in column.shown}
        columns: list[Column] = []
        for number, name, kind, own in fields:
            letter = column_letter(number)
            if kind is _Kind.DAYS:
                columns.append(dates.pop(number).read(name, letter, shown))
            elif kind is _Kind.NUMBERS:
                amounts = amounts_for(name, own, self._captions, self._units, self._decimal_comma)
                columns.append(read_numbers(name, letter, printed[number], amounts))
            else:
                columns.append(read_labels(name, letter, own))
        return columns

    def _notes(self, below: Places) -> tuple[str, ...]:
        rows = ([*self._grid.cells(place).values()] for place in below[:_LONGEST_STATEMENT].tolist())
        lines = (row for row in rows if len(row) == 1 or (len(row) == 2 and not any(map(number_in, row))))
        return tuple(printable(" ".join(row))[:_LONGEST_LINE] for row in lines if not is_blank(row[0]))[:_MOST_NOTES]


def _filled_down(columns: list[Column]) -> list[Column]:
    """Only the columns on the left name groups."""
    for number, column in enumerate(columns[:-2]):
        if not (isinstance(column, Labels) and (filled := carried_down(column))):
            break
        columns[number] = filled
    return columns


def _holds_records(columns: list[Column]) -> bool:
    """A statement's rows have neither codes nor dates, and each has a name of its own."""
    labels = [column for column in columns if isinstance(column, Labels)]
    short = (column for column in labels if _LONGEST_STATEMENT > len(column.codes) < 1.2 * len(column.values))
    if any(RESULT.match(value) for column in short for value in column.values) and any(
        isinstance(column, Numbers) for column in columns
    ):
        return False
    for column in columns:
        if isinstance(column, Days) and np.count_nonzero(~np.isnat(column.days)) + column.unread > len(column.days) / 2:
            return True
    return any(identifies(column) or _groups_rows(column) for column in labels)


def _groups_rows(column: Labels) -> bool:
    filled = int(np.count_nonzero(column.codes >= 0))
    return len(column.values) < filled > len(column.codes) / 2 and not all(map(is_unit, column.values[:20]))
