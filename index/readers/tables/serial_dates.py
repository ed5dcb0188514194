"""Dates that a spreadsheet saved as counts of days: 45292 under "Date" is 2024-01-01."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from truenib.index.readers.blocks import Cell, Row
from truenib.index.readers.tables.values import is_placeholder

_EPOCH = date(1899, 12, 30)
_SERIAL = re.compile(r"[2-6][0-9]{4}(?:\.[0-9]+)?")  # 1954 to 2091, and perhaps a time of day
NAMES_DATES = re.compile(
    r"(?:[a-z]+[ _]){0,2}(?<!to[ _])date(?:[ _]of[ _][a-z]+)?|as[ _]of|"
    r"(?:day|week|month|quarter|period)(?:[ _](?:start|end)(?:ed|ing)?)?|year[ _]end(?:ed|ing)?",
    re.IGNORECASE,
)


def with_dates_spelled(rows: list[Row]) -> list[Row]:
    """Only where a heading calls for dates, and no number under it or beside it could be anything else."""
    dates: set[int] = set()  # cells, by identity: an amount further down may be equal to one
    headed: dict[float, list[Cell]] = {}  # by column, the numbers under such a heading
    for row in rows:
        for cell in row.cells:
            if len(cell.text) < 40 and NAMES_DATES.fullmatch(cell.text):
                headed.setdefault(cell.left, [])
                if cell is row.cells[0]:
                    dates.update(_if_serials(row.cells[1:]))
            elif cell.left in headed and not cell.text[0].isalpha():
                headed[cell.left].append(cell)
    dates.update(*map(_if_serials, headed.values()))
    if not dates:
        return rows
    return [
        replace(row, cells=tuple(_spelled(cell) if id(cell) in dates else cell for cell in row.cells)) for row in rows
    ]


def _if_serials(cells: Sequence[Cell]) -> list[int]:
    filled = [cell for cell in cells if not is_placeholder(cell.text)]
    return list(map(id, filled)) if all(_SERIAL.fullmatch(cell.text) for cell in filled) else []


def _spelled(cell: Cell) -> Cell:
    return replace(cell, text=str(serial_date(cell.text)))


def serial_date(text: str) -> date | None:
    return _EPOCH + timedelta(int(text[:5])) if _SERIAL.fullmatch(text) else None
