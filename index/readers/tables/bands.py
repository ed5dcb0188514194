"""Rows that head the columns from the middle of a table, each until the next: "Percent", "£000", "Women"."""

from __future__ import annotations

from truenib.index.readers.blocks import Cell, Row
from truenib.index.readers.tables.kinds import is_unit
from truenib.index.readers.tables.values import is_period, is_placeholder, value_of, year_of

_LONGEST = 200


def is_band(row: Row, edge: float) -> bool:
    """In a grid whose values begin at `edge`."""
    first = row.cells[0]
    if first.left < edge or not edge:
        return False
    if len(row.cells) > 1:
        return all(is_unit(cell.text) for cell in row.cells)
    if len(first.text) > _LONGEST or is_placeholder(first.text) or (value_of(first.text) and not year_of(first.text)):
        return False
    return first.right - first.left > 1 or is_unit(first.text) or (first.left == edge and is_period(first.text))


def band_over(row: Row, column: Cell) -> str:
    """A cell reaches to the next one, as it does where nobody has merged them."""
    return next((cell.text for cell in reversed(row.cells) if cell.left < column.right), row.cells[0].text)
