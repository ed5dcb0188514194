"""Tables that share the rows of a sheet, with an empty column between them."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from truenib.index.readers.blocks import Row, Table
from truenib.index.readers.tables.values import is_placeholder, value_of, year_of

_ROWS_SAMPLED = 200
_MOST_TABLES = 10


def side_by_side(table: Table) -> list[Table]:
    """A table begins with a column of labels between values: after an empty column, or under the same corner."""
    rows = [row for row in table.rows[:_ROWS_SAMPLED] if len(row.cells) > 1]
    used = {cell.left for row in rows for cell in row.cells}
    numbers = {cell.left for row in rows for cell in row.cells if value_of(cell.text) and not year_of(cell.text)}
    labelling = {
        label.left
        for row in rows
        for label, beside in pairwise(row.cells)
        if beside.left in numbers and value_of(beside.text) and not is_placeholder(label.text)
    }
    first = min(numbers, default=0.0)
    again = {cell.left for row in rows[:1] for cell in row.cells[1:] if cell.text == row.cells[0].text}
    edges = sorted(n for n in labelling - numbers if n > first and (n - 1 not in used or n in again))[:_MOST_TABLES]
    if not edges:
        return [table]
    top = next(number for number, row in enumerate(table.rows) if row.cells[1:] or _part(row, edges[0]).cells)
    above, tables = table.rows[:top], []
    for left, right in pairwise([0.0, *edges, float("inf")]):
        # The sheet's titles hold for each table.
        titles = [replace(row, cells=tuple(replace(c, left=left, right=left + 1) for c in row.cells)) for row in above]
        tables.append(replace(table, rows=(*titles, *(_part(row, left, right) for row in table.rows[top:]))))
    return tables


def _part(row: Row, left: float, right: float = float("inf")) -> Row:
    return replace(row, cells=tuple(cell for cell in row.cells if left <= cell.left < right))
