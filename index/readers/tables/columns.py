"""Finds a table's columns, and which of the headings above belong to each."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from truenib.index.figures.measures import find_measures
from truenib.index.figures.periods import period_of
from truenib.index.readers.blocks import Cell, Layout, Row
from truenib.index.readers.tables.parts import Part, has_values, overlap
from truenib.index.readers.tables.units import is_note, wording
from truenib.index.readers.tables.values import is_period, is_placeholder, mentions_period, value_of, year_of

_HEADS_VALUES = re.compile(r"number of|shares$|amount$|weighted|amortized cost|level 1", re.IGNORECASE)

Group = list[int]  # neighbouring columns under one heading


@dataclass
class Column:
    extent: Cell
    texts: list[str] = field(default_factory=list)  # its cells, top to bottom
    headings: list[str] = field(default_factory=list)  # top to bottom
    certain: bool = True  # False if a heading above could not be placed

    @property
    def heading(self) -> str:
        words = [wording(text) for text in self.headings]
        return " ".join(word for number, word in enumerate(words) if word and word not in words[number + 1 :])

    def widen(self, heading: Cell) -> None:
        self.extent = Cell("", min(self.extent.left, heading.left), max(self.extent.right, heading.right))

    @cached_property
    def holds_amounts(self) -> bool:
        texts = [text for text in self.texts if not is_placeholder(text)]
        amounts = [text for text in texts if value_of(text)]
        return 2 * len(amounts) >= len(texts) and not (amounts and all(map(year_of, amounts)))

    @property
    def holds_percentages(self) -> bool:
        return any(text.rstrip(")").endswith("%") for text in self.texts[:2])


class Columns:
    """The columns of one part. The first `label_width` of them hold labels."""

    def __init__(self, part: Part, layout: Layout) -> None:
        self._layout = layout
        self.captions: list[str] = []  # titles and notes that speak of the whole part
        rows = [row for row in part.body if has_values(row)] or [row for row in part.body if len(row.cells) > 1]
        extents = _counted(rows, part.header) if layout is Layout.RAGGED else _measured(rows, part.header, layout)
        self.all = [Column(extent) for extent in extents]
        self._lefts = [extent.left for extent in extents]
        self._period_columns: Group = []
        for row in rows:
            for number, text in (self.place(row) or {}).items():
                self.all[number].texts.append(text)
        self.label_width = 1
        if layout is Layout.GRID:
            amounts = (n for n, column in enumerate(self.all) if column.texts and column.holds_amounts)
            self.label_width = next(amounts, 1)
        self._above_title = False
        for row in reversed(part.header):
            self._read_headings(row)
        self._date_repeated_headings()
        headings = [column.heading for column in self.all]
        self._period_columns = [
            number
            for number, heading in enumerate(headings)
            if number and heading != headings[number - 1] and any(map(is_period, self.all[number].headings[-1:]))
        ]

    def place(self, row: Row) -> dict[int, str] | None:
        """A row's texts by column, or None if there is no telling which columns they stand in."""
        if self._layout is Layout.GRID:
            label, cells = {}, row.cells
        else:
            label, cells = ({0: row.cells[0].text}, row.cells[1:]) if _is_label(row.cells[0]) else ({}, row.cells)
        if self._layout is Layout.RAGGED:
            # A short row, such as a margin, has its values under the periods and none under "Change".
            choices = (list(range(1, len(self.all))), self._period_columns, list(range(len(self.all))))
            numbers = next((choice for choice in choices if len(choice) == len(cells)), None)
            if numbers is None or (label and 0 in numbers):
                return None
        else:
            numbers = [self._nearest(cell) for cell in cells]
        placed = label
        for number, cell in zip(numbers, cells, strict=True):
            if number in placed and value_of(cell.text) and value_of(placed[number]):
                return None
            placed[number] = f"{placed[number]} {cell.text}" if number in placed else cell.text
        return placed

    def _nearest(self, cell: Cell) -> int:
        before = max(0, bisect_right(self._lefts, cell.left) - 1)
        near = range(before, min(before + 2, len(self.all)))
        return max(near, key=lambda number: overlap(cell, self.all[number].extent))

    def _read_headings(self, row: Row) -> None:
        columns = self.all[self.label_width :]
        corner, cells = self._split_corner(list(row.cells), columns)
        if self._layout is Layout.GRID and self._above_title:  # a sheet's links and remarks, not headings
            self.captions[:0] = [cell.text for cell in row.cells if cell in corner or is_note(cell.text)]
            return
        if self._layout is not Layout.RAGGED or not any(wording(cell.text) for cell in cells):
            cells = [cell for cell in cells if wording(cell.text) or is_note(cell.text)]
        # "Year ended June 30, | 2023 | 2022"
        if len(corner) == 1 and cells and is_period(corner[0].text) and not period_of(corner[0].text).year:
            if all(is_period(wording(cell.text)) for cell in cells[:2]):
                cells = [
                    replace(c, text=f"{corner[0].text} {c.text}") if is_period(wording(c.text)) else c for c in cells
                ]
        for cell in corner:
            if not cells and columns and is_period(cell.text) and _all_periods_or_none(columns):
                cells = [Cell(cell.text, columns[0].extent.left, columns[-1].extent.right)]
            elif len(corner) > 1 and not is_note(cell.text):
                self.all[self._nearest(cell)].headings.insert(0, cell.text)
            elif cells and not any(mentions_period(c.text) for c in cells) and not _says_more(cell.text):
                self.all[0].headings.insert(0, cell.text)  # over periods, it might name the measure
            else:
                self.captions.insert(0, cell.text)
                self._above_title |= not cells and bool(wording(cell.text)) and any(c.headings for c in columns)
        if not cells or not columns:
            return
        groups = self._groups(cells, columns)
        if groups is None:
            # Without this row, columns that look alike cannot be told apart, nor dated if it holds the periods.
            seen = Counter(column.heading for column in columns)
            dates = any(mentions_period(cell.text) for cell in cells)
            for column in columns:
                column.certain &= bool(column.heading) and seen[column.heading] == 1 and not dates
            return
        for cell, group in zip(cells, groups, strict=True):
            for number in group:
                columns[number].headings.insert(0, cell.text)
            if self._layout is Layout.DRAWN and len(group) == 1 and len(cells) > 1:
                columns[group[0]].widen(cell)

    def _date_repeated_headings(self) -> None:
        """In "2023 | Change | 2022 | Change | 2021", each change belongs to the period on its left."""
        seen = Counter(column.heading for column in self.all)
        period = ""
        for number, column in enumerate(self.all[self.label_width :]):
            if mentions_period(column.heading) and (period or not number):
                period = column.heading
            elif period and (seen[column.heading] > 1 or (not column.headings and column.holds_percentages)):
                column.headings.append(f"in {period}" if column.heading else period)

    def _split_corner(self, cells: list[Cell], columns: list[Column]) -> tuple[list[Cell], list[Cell]]:
        """Parts the cells that stand over the labels from those that head columns."""
        first = cells[0]
        if not columns or (len(cells) == 1 and (is_note(first.text) or not wording(first.text))):
            return cells, []
        if self._layout is Layout.RAGGED:
            if len(cells) == 1:
                in_corner = len(columns) > 1 and not mentions_period(first.text)
            else:
                note = not wording(first.text) and not is_note(cells[-1].text)
                lowest = not any(column.headings for column in columns)
                named = not mentions_period(first.text) and all(is_period(cell.text) for cell in cells[1:])
                in_corner = note or len(cells) > len(columns) or (lowest and named and len(cells) < len(columns))
            return (cells[:1], cells[1:]) if in_corner else ([], cells)
        edge = columns[0].extent.left
        if self._layout is Layout.DRAWN:
            label = self.all[0].extent
            count = int(first.left < (label.left + edge) / 2 and (first.right < edge or len(cells) == 1))
        elif len(cells) == 1 and not self.label_width:
            count = int(first.left <= edge and len(columns) > 1)
        else:
            count = sum(cell.left < self.all[self.label_width - 1].extent.right for cell in cells if self.label_width)
        return cells[:count], cells[count:]

    def _groups(self, cells: list[Cell], columns: list[Column]) -> list[Group] | None:
        """The columns that each heading of one row spans."""
        fitting = [groups for groups in _groupings(columns) if len(groups) == len(cells)]
        if self._layout is Layout.RAGGED:
            return fitting[0] if fitting else None
        covered = [[n for n, column in enumerate(columns) if overlap(cell, column.extent) > 0] for cell in cells]
        if self._layout is Layout.GRID and any(len(group) > 1 for group in covered):
            return covered  # merged cells say it themselves
        nearest = [
            group or [max(range(len(columns)), key=lambda n: overlap(cell, columns[n].extent))]
            for cell, group in zip(cells, covered, strict=True)
        ]
        below = [column.heading for column in columns]
        # A heading reaches past the columns that it touches only if they need it: they are years, or look alike.
        if len(set(below)) < len(below) or any(map(mentions_period, [*below, *(cell.text for cell in cells)])):
            for groups in fitting:
                inside = all(set(near) & set(group) for near, group in zip(nearest, groups, strict=True))
                if inside and (len(cells) > 1 or _speaks_of_all(cells[0], nearest[0], below)):
                    return groups
        return nearest


def _speaks_of_all(cell: Cell, touched: Group, below: list[str]) -> bool:
    """Tells "Years ended" from the first word of "Percent / change" and from "Restated"."""
    over_periods = all(is_period(below[number]) for number in touched)
    if year_of(cell.text) and not any(below):  # the end of one wrapped date
        return False
    return mentions_period(cell.text) or (over_periods and "restate" not in cell.text.lower() and len(touched) > 1)


def _says_more(corner: str) -> bool:
    """Than what the labels below it are."""
    return corner.count(" ") > 2 or mentions_period(corner) or corner != wording(corner) or bool(find_measures(corner))


def _all_periods_or_none(columns: list[Column]) -> bool:
    """A period above the labels completes the columns' own, unless those are whole dates already."""
    return not any("," in column.heading for column in columns)


def _groupings(columns: list[Column]) -> Iterator[list[Group]]:
    """The ways in which headings commonly span columns, the likeliest first."""
    count = len(columns)
    lowest = [column.headings[-1] if column.headings else "" for column in columns]
    yield [[number] for number in range(count)]
    if any(lowest):
        yield _cut_at_repeats([column.heading for column in columns])
        yield _cut_at_repeats(lowest)
        yield _cut_at_repeats(lowest, [is_period(text) for text in lowest])
        yield _cut_at_repeats(lowest, [is_period(column.heading) for column in columns])
        yield _cut_before(
            [number for number in range(count) if not number or lowest[number] != lowest[number - 1]], count
        )
    else:
        # An amount and its percentage often share one heading.
        yield _cut_before([n for n, column in enumerate(columns) if not n or not column.holds_percentages], count)
    yield [list(range(count))]


def _cut_at_repeats(headings: list[str], kinds: list[bool] | None = None) -> list[Group]:
    """ "2023 2022 2023 2022" is two groups. With `kinds`, so is "2023 2022 Amount Percent"."""
    starts = [0]
    for number in range(1, len(headings)):
        repeated = headings[number] != headings[number - 1] and headings[number] in headings[starts[-1] : number]
        if repeated or (kinds and kinds[number] != kinds[number - 1]):
            starts.append(number)
    return _cut_before(starts, len(headings))


def _cut_before(starts: list[int], count: int) -> list[Group]:
    return [list(range(start, end)) for start, end in zip(starts, [*starts[1:], count], strict=True)]


def _is_label(cell: Cell) -> bool:
    return bool(year_of(cell.text)) or not (value_of(cell.text) or is_placeholder(cell.text))


def _counted(rows: list[Row], header: list[Row]) -> list[Cell]:
    """As many columns as most rows have values, preferring a number that the header agrees with."""
    widths = Counter(len(row.cells) - _is_label(row.cells[0]) for row in rows)
    widest = max((len(row.cells) for row in header), default=0)
    agreed = [width for width in widths if width in (widest, widest - 1)]
    if (
        widest in agreed
        and header
        and all(mentions_period(c.text) for c in max(header, key=lambda row: len(row.cells)).cells[:2])
    ):
        agreed = [widest]  # no heading over the labels
    if header and _HEADS_VALUES.match(max(header, key=lambda row: len(row.cells)).cells[0].text):
        return [Cell("", number, number + 1) for number in range(max([widest, *widths]) + 1)]
    width = max(agreed or widths, key=lambda width: (widths[width], width), default=0)
    return [Cell("", number, number + 1) for number in range(width + 1)]


def _measured(rows: list[Row], header: list[Row], layout: Layout) -> list[Cell]:
    """Cells that overlap from row to row form a column."""
    drawn = layout is Layout.DRAWN
    edges = {(c.left, c.right) for row in rows for c in row.cells[drawn and _is_label(row.cells[0]) :]}
    extents: list[Cell] = []
    for left, right in sorted(edges):
        if extents and left < extents[-1].right:
            extents[-1] = Cell("", extents[-1].left, max(right, extents[-1].right))
        else:
            extents.append(Cell("", left, right))
    if drawn:
        margin = min(row.cells[0].left for row in rows) if rows else 0.0
        return [Cell("", margin - 1, margin), *extents]
    # A named column that happens to be empty must not lend its name to a neighbour.
    named = max(header, key=lambda row: len(row.cells)).cells if header else ()
    if len(named) > len(extents) and len(edges) == len(extents):
        extents += [cell for cell in named if all(overlap(cell, extent) <= 0 for extent in extents)]
    return sorted(extents, key=lambda extent: extent.left) or [Cell("", 0, 1)]
