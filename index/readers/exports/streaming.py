"""Takes exports from a sheet or a file. A long one never becomes rows of cells, which cost twenty times as much."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from truenib.index.document import Passage
from truenib.index.fact import LONGEST_FACT
from truenib.index.facts.export import Export
from truenib.index.readers.blocks import Block, Row, Table
from truenib.index.readers.exports.extents import FEWEST_RECORDS
from truenib.index.readers.exports.grid import Grid, Line
from truenib.index.readers.exports.reading import Found, Sheet, exports_of
from truenib.index.readers.limits import MOST_ROWS_WITH_READINGS, check_cells
from truenib.index.readers.tables.context import contexts_of

Progress = Callable[[int], None]  # is told how many rows have been read

HEAD = MOST_ROWS_WITH_READINGS + 1  # rows that show whether a longer table is an export
_ROWS_A_REPORT = 50_000


def short_exports(blocks: list[Block]) -> Iterator[Export]:
    """Those in tables whose rows are passages too."""
    tables = {n: table for n, table in enumerate(blocks) if isinstance(table, Table) and table.sheet is not None}
    contexts = contexts_of(blocks) if tables else {}
    for number, table in tables.items():
        scale = 1.0 if contexts[number].units.scale == 1 else None
        for found in _in_rows(table.rows, Sheet(table.sheet or "", table.name, scale)):
            yield replace(found.export, has_readings=True)


def opens_an_export(rows: list[Row]) -> bool:
    """Whether the first rows of a long table end in the middle of one."""
    late = max((row.number for row in rows), default=0) * 0.9
    return any(found.export.rows[-1] >= late for found in _in_rows(rows, Sheet("", "")))


def long_exports(lines: Iterable[Line], sheet: Sheet, progress: Progress) -> tuple[list[Export], list[Line]]:
    """Also what is left of the rows without their records: titles, headers, totals and other tables."""
    grid = Grid(_reporting(lines, progress))
    long = [found for found in exports_of(grid, sheet) if not found.export.has_readings]
    for found in long:
        for number in found.columns:
            grid.columns[number].codes[found.records] = 0
    widths = grid.filled(range(len(grid.columns)))
    check_cells(int(widths.sum()))
    left: list[Line] = []
    for place in np.flatnonzero(widths).tolist():
        if grid.after_gap[place]:
            left.append((0, []))
        left.append((int(grid.numbers[place]), [column[place] for column in grid.columns]))
    return [found.export for found in long], left


def description(export: Export) -> Passage:
    """Stands for a long export among the passages. It holds no count, which would be read as a figure."""
    text = f"A list with the columns {', '.join(column.name for column in export.columns if column.name)}"
    first = int(export.rows[0])
    line, cell = (None, f"{export.sheet}!{export.columns[0].letter}{first}") if export.sheet else (first, None)
    return Passage(text[:LONGEST_FACT], export.captions[-1] if export.captions else "", line, cell=cell)


def _in_rows(rows: Iterable[Row], sheet: Sheet) -> Iterator[Found]:
    rows = list(rows)
    if len(rows) <= FEWEST_RECORDS:
        return
    indents = {row.number: row.cells[0].indent for row in rows if row.cells}
    for found in exports_of(Grid(map(_line, rows)), sheet):
        own = [indents[number] for number in found.export.rows.tolist()]
        if sum(indent > min(own[:50]) for indent in own[:HEAD]) < max(2, len(own[:HEAD]) // 10):
            yield found


def _line(row: Row) -> Line:
    texts = [""] * int(row.cells[-1].left + 1) if row.cells else []
    for cell in row.cells:
        texts[int(cell.left)] = cell.unrounded or cell.text
    return row.number, texts


def _reporting(lines: Iterable[Line], progress: Progress) -> Iterator[Line]:
    for count, line in enumerate(lines, 1):
        if not count % _ROWS_A_REPORT:
            progress(count)
        yield line
