"""Row-level data, such as an export of orders. It stays a table, to be filtered and then counted or summed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # every command imports this, and NumPy is slow to load
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    name: str  # its heading, as printed
    letter: str  # as a spreadsheet names it: "C"


@dataclass(frozen=True, slots=True, eq=False)
class Labels(Column):
    """Text, dictionary-encoded. Spellings that differ only in case or spacing are one value."""

    values: tuple[str, ...]
    codes: NDArray[np.int32]  # -1 for an empty cell


@dataclass(frozen=True, slots=True, eq=False)
class Days(Column):
    days: NDArray[np.datetime64]  # NaT for a cell that is empty or cannot be read
    unread: int  # cells that hold something, but no certain date
    is_monthly: bool  # it names months, each given as its first day


@dataclass(frozen=True, slots=True, eq=False)
class Numbers(Column):
    numbers: NDArray[np.float64]  # with the scale applied; NaN for a cell that is empty or cannot be read
    unread: int  # cells that hold something, but no certain number in the column's unit
    unit: str  # as a reading's
    step: float


@dataclass(frozen=True, slots=True, eq=False)
class Export:
    """One row a record. Rows of totals and subtotals, and repeated headers, are left out."""

    sheet: str  # as it stands before the "!" of a cell's address; "" outside a workbook
    captions: tuple[str, ...]  # the sheet's name, and the titles and notes above the header
    notes: tuple[str, ...]  # the lines of text under the last row
    columns: tuple[Column, ...]
    rows: NDArray[np.int32]  # each record's row in its sheet, or its line in its file, from 1
    has_readings: bool  # it is short, so that its cells are also readings of their own
