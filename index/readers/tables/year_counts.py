"""Amounts that look like years, such as a headcount of 2010, and years that look like amounts."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from truenib.index.language.currencies import CURRENCY
from truenib.index.language.periods import MONTH, YEAR
from truenib.index.readers.blocks import Cell, Row
from truenib.index.readers.tables.kinds import Kind, kind_of, names_money
from truenib.index.readers.tables.values import mentions_period, value_of, year_of

NAMES_A_YEAR = re.compile(
    r"\byear of\b|\b(?:year|date|since|founded|established|built|(?<!s )opened|launched|maturity|expires?)$", re.I
)
_YEAR_AND_NOTE = re.compile(rf"^({YEAR}) ({CURRENCY} ?(?:m|bn|k|[mb]illions?))$")
_COUNTED = (Kind.COUNT, Kind.THING, Kind.EITHER)


def is_run_of_years(row: Row) -> bool:
    """Tells a heading of "2022 | 2023" from head counts of 1950 and 2010."""
    years = sorted({year for cell in row.cells if (year := year_of(cell.text))})
    return len(years) > 1 and all(later - earlier == 1 for earlier, later in pairwise(years))


def with_notes_bracketed(row: Row) -> Row:
    """ "2019 €m" heads a column, though it reads as €2,019 million."""
    if not any(_YEAR_AND_NOTE.fullmatch(cell.text) for cell in row.cells if cell.text[4:5] == " "):
        return row
    return replace(row, cells=tuple(replace(c, text=_YEAR_AND_NOTE.sub(r"\1 (\2)", c.text)) for c in row.cells))


def with_counts_grouped(rows: list[Row]) -> list[Row]:
    """Writes them as 2,010, which nothing takes for a year. For a grid."""
    headings: dict[tuple[float, float], str] = {}  # of the table in hand, by the edges of the column
    result: list[Row] = []
    for row in rows:
        if len(row.cells) < 2:
            headings = headings if row.cells else {}
        elif headings and any(len(cell.text) == 4 and year_of(cell.text) for cell in row.cells[1:]):
            row = _grouped(row, headings, result[-1])
        elif not headings or not result[-1].cells[1:] or len(headings) < len(row.cells) - 1:
            named = (cell for cell in row.cells if year_of(cell.text) or not value_of(cell.text))
            headings = {(cell.left, cell.right): cell.text for cell in named} | headings or {(0, 0): ""}
        result.append(row)
    return result


def _grouped(row: Row, headings: dict[tuple[float, float], str], above: Row) -> Row:
    label = row.cells[0].text
    if NAMES_A_YEAR.search(label) or year_of(label):
        return row
    follows_values = any(value_of(cell.text) and not year_of(cell.text) for cell in above.cells[1:])
    is_measure = kind_of(label) in _COUNTED or names_money(label)

    def is_amount(cell: Cell) -> bool:
        heading = headings.get((cell.left, cell.right), "")
        if (
            NAMES_A_YEAR.search(heading)
            or label == above.cells[0].text
            or (len(above.cells) == 1 and is_run_of_years(row))
        ):
            return False
        if kind_of(heading) in _COUNTED or names_money(heading):
            return not is_run_of_years(row) or follows_values
        is_dated = bool(re.search(rf"{YEAR}|^{MONTH}|^Q\d", heading)) and mentions_period(heading)
        return is_measure and (is_dated or follows_values) and not is_run_of_years(row)

    cells = (
        replace(cell, text=f"{int(cell.text):,}")
        if cell.text.isdigit() and year_of(cell.text) and is_amount(cell)
        else cell
        for cell in row.cells[1:]
    )
    return replace(row, cells=(row.cells[0], *cells))
