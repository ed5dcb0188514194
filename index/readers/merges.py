"""A sheet's merged cells, which openpyxl does not report while it streams."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from typing import IO

from openpyxl.utils import column_index_from_string

from truenib.index.readers.blocks import Cell
from truenib.index.readers.limits import MEGABYTE
from truenib.index.readers.tables.values import value_of, year_of

_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_LONGEST_TAG = 64


class Merges:
    """Takes the sheet's rows in order."""

    def __init__(self, xml: IO[bytes]) -> None:
        self._starting: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)  # right edge and last row
        self._hanging: dict[float, tuple[Cell, int]] = {}  # cells of rows above that reach down, and how far
        chunk = b""
        while more := xml.read(MEGABYTE):
            chunk = chunk[-_LONGEST_TAG:] + more
            for left, top, right, bottom in _MERGE.findall(chunk):
                first, last = (column_index_from_string(letters.decode()) for letters in (left, right))
                self._starting[int(top)][first - 1] = (max(first, last), int(bottom))

    def applied(self, cells: list[Cell], row: int) -> list[Cell]:
        """Widens the cells that are merged across, and repeats the labels that are merged down."""
        starting = self._starting.get(row, {})
        if not cells or not (starting or self._hanging):
            return cells
        self._hanging = {left: held for left, held in self._hanging.items() if held[1] >= row}
        carried = [cell for cell, _ in self._hanging.values()]
        shown: list[Cell] = []
        for cell in sorted([*carried, *cells], key=lambda cell: cell.left):
            if shown and cell.left < shown[-1].right:
                continue  # a value that the merge hides
            if merge := starting.get(int(cell.left)):
                cell = replace(cell, right=merge[0])
                if merge[1] > row and (year_of(cell.text) or not value_of(cell.text)):
                    self._hanging[cell.left] = (cell, merge[1])
            shown.append(cell)
        return shown
