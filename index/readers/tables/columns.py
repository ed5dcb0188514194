"""Finds a table's columns, and which of them each cell stands in."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from truenib.index.readers.blocks import Cell, Layout, Row
from truenib.index.readers.tables.marks import stands_for_value
from truenib.index.readers.tables.parts import Part, has_values, overlap
from truenib.index.readers.tables.units import wording
from truenib.index.readers.tables.values import Value, is_period, is_placeholder, mentions_period, value_of, year_of

_SAMPLED = 1000
_HEADS_VALUES = re.compile(r"number of|shares$|amount$|weighted|amortized cost|level 1", re.IGNORECASE)


@dataclass
class Column:
    extent: Cell
    texts: list[str] = field(default_factory=list)  # its cells, top to bottom
    headings: list[str] = field(default_factory=list)  # top to bottom
    certain: bool = True  # False if a heading above could not be placed
    corner: str = ""  # the heading of a column of labels

    @property
    def heading(self) -> str:
        return " ".join(self.path)

    @property
    def path(self) -> tuple[str, ...]:
        words = [wording(text) for text in self.headings]
        return tuple(word for number, word in enumerate(words) if word and word not in words[number + 1 :])

    @property
    def name(self) -> str:
        return self.corner or self.heading

    def widen(self, heading: Cell) -> None:
        self.extent = Cell("", min(self.extent.left, heading.left), max(self.extent.right, heading.right))

    @cached_property
    def holds_amounts(self) -> bool:
        spread = self.texts[:: len(self.texts) // _SAMPLED + 1]
        texts = [text for text in spread if not stands_for_value(text)]
        amounts = [text for text in texts if value_of(text)]
        return 2 * len(amounts) >= len(texts) and not (amounts and all(map(year_of, amounts)))

    @cached_property
    def values(self) -> list[Value]:
        return [value for text in self.texts[: None if self.holds_amounts else _SAMPLED] if (value := value_of(text))]

    @cached_property
    def signs(self) -> set[str]:
        return {value.sign for value in self.values if value.sign}

    @property
    def holds_percentages(self) -> bool:
        return any(text.rstrip(")").endswith("%") for text in self.texts[:2])


class Columns:
    """The columns of one part. The first `label_width` of them hold labels."""

    def __init__(self, part: Part, layout: Layout) -> None:
        self.layout = layout
        rows = [row for row in part.body if has_values(row)] or [row for row in part.body if len(row.cells) > 1]
        extents = _counted(rows, part.header) if layout is Layout.RAGGED else _measured(rows, part.header, layout)
        self.all = [Column(extent) for extent in extents]
        self._lefts = [extent.left for extent in extents]
        self._by_left = {left: number for number, left in enumerate(self._lefts)} if layout is Layout.GRID else {}
        for row in rows:
            for number, cell in (self.place(row) or {}).items():
                self.all[number].texts.append(cell.text)
        self.label_width = 1
        if layout is Layout.GRID:
            amounts = (n for n, column in enumerate(self.all) if column.texts and column.holds_amounts)
            self.label_width = next(amounts, 1)
        self.of_values = self.all[self.label_width :]

    def place(self, row: Row) -> dict[int, Cell] | None:
        """A row's cells by column, or None if there is no telling which columns they stand in."""
        placed = {self._by_left.get(cell.left, -1): cell for cell in row.cells}
        if -1 not in placed and len(placed) == len(row.cells):
            return placed
        labelled = self.layout is not Layout.GRID and _is_label(row.cells[0])
        placed, cells = {0: row.cells[0]} if labelled else {}, row.cells[labelled:]
        if self.layout is Layout.RAGGED:
            # A short row, such as a margin, has its values under the periods and none under "Change".
            choices = (list(range(1, len(self.all))), self._period_columns(), list(range(len(self.all))))
            numbers = next((choice for choice in choices if len(choice) == len(cells)), None)
            if numbers is None or (labelled and 0 in numbers):
                return None
        else:
            numbers = [self._nearest(cell) for cell in cells]
        for number, cell in zip(numbers, cells, strict=True):
            if number in placed and value_of(cell.text) and value_of(placed[number].text):
                return None
            placed[number] = replace(cell, text=f"{placed[number].text} {cell.text}") if number in placed else cell
        return placed

    def _nearest(self, cell: Cell) -> int:
        before = max(0, bisect_right(self._lefts, cell.left) - 1)
        near = range(before, min(before + 2, len(self.all)))
        if cell.left in self._by_left:
            return before
        return max(near, key=lambda number: overlap(cell, self.all[number].extent))

    def _period_columns(self) -> list[int]:
        return [
            number
            for number, (left, column) in enumerate(pairwise(self.all), 1)
            if column.heading != left.heading and any(map(is_period, column.headings[-1:]))
        ]


def _is_label(cell: Cell) -> bool:
    return bool(year_of(cell.text)) or not (value_of(cell.text) or is_placeholder(cell.text))


def _counted(rows: list[Row], header: list[Row]) -> list[Cell]:
    """As many columns as most rows have values, preferring a number that the header agrees with."""
    widths = Counter(len(row.cells) - _is_label(row.cells[0]) for row in rows)
    names = [cell.text for cell in max((row.cells for row in header), key=len, default=())]
    agreed = [width for width in widths if width in (len(names), len(names) - 1)]
    if names and _HEADS_VALUES.match(names[0]):
        width = max([len(names), *widths])
    elif len(names) in agreed and all(map(mentions_period, names[:2])):
        width = len(names)
    else:
        width = max(agreed or widths, key=lambda width: (widths[width], width), default=0)
    return [Cell("", number, number + 1) for number in range(width + 1)]


def _measured(rows: list[Row], header: list[Row], layout: Layout) -> list[Cell]:
    """Cells that overlap from row to row form a column."""
    drawn = layout is Layout.DRAWN
    edges = {(c.left, c.right) for row in rows for c in row.cells[drawn and _is_label(row.cells[0]) :]}
    if not drawn and any(right - left > 1 for left, right in edges):
        # A cell merged across two columns of other rows, as "Total" often is, does not make one column of them.
        pairs = {(one.left, other.left) for row in rows for one, other in pairwise(row.cells)}
        nearest = dict(sorted(pairs, reverse=True))
        edges = {(left, min(right, nearest.get(left, right))) for left, right in edges}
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
