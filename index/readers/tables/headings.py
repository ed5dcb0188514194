"""Reads a header from the bottom up, giving each column the headings above it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from truenib.index.language.measures import find_measures
from truenib.index.language.periods import period_of
from truenib.index.readers.blocks import Cell, Layout, Row
from truenib.index.readers.tables.columns import Column, Columns
from truenib.index.readers.tables.spans import spans_of
from truenib.index.readers.tables.units import is_note, wording
from truenib.index.readers.tables.values import is_period, mentions_period

_LIST_OF_YEARS = re.compile(r"(?: \d{4},?)+ (?i:and) \d{4}$")
_STATISTIC = re.compile(
    r"confidence (?:interval|limit)|\bCI\b|standard (?:error|dev)|\bp(?:[- ]value)?$", re.IGNORECASE
)
_DEEPEST_HEADER = 16  # rows, with titles and notes


def read_header(header: list[Row], table: Columns) -> list[str]:
    """Returns the captions: titles and notes that speak of all columns."""
    columns = table.of_values
    captions: list[str] = []
    above_title = False
    for row in reversed(header[-_DEEPEST_HEADER:]):
        corner, cells = _split_corner(list(row.cells), table)
        if above_title and not all(is_period(cell.text) for cell in cells):  # a sheet's links and remarks
            corner, cells = [cell for cell in row.cells if cell in corner or is_note(cell.text)], []
        if table.layout is not Layout.RAGGED or not any(wording(cell.text) for cell in cells):
            cells = [cell for cell in cells if wording(cell.text) or is_note(cell.text)]
        if len(cells) == 1:  # "Years ended June 30, 2023 and 2022", above a row of those years
            cells = [replace(cells[0], text=_LIST_OF_YEARS.sub("", cells[0].text))]
        if cells and table.layout is Layout.GRID:
            _name_labels(corner, table)
        if len(corner) == 1 and _dates_columns(corner[0].text, cells, table):
            cells = _with_period(corner[0].text, cells, columns)
        captions[:0] = [cell.text for cell in corner if _is_caption(cell.text, len(corner), cells)]
        if cells:
            _assign(cells, columns, table.layout)
        elif table.layout is Layout.GRID and any(column.headings for column in columns):
            above_title |= any(wording(cell.text) for cell in corner)
    _date_repeated_headings(columns)
    _attach_statistics(columns)
    _doubt_twins(columns)
    return captions


def _split_corner(cells: list[Cell], table: Columns) -> tuple[list[Cell], list[Cell]]:
    """Parts the cells that stand over the labels from those that head columns."""
    first, columns = cells[0], table.of_values
    if not columns or (len(cells) == 1 and (is_note(first.text) or not wording(first.text))):
        return cells, []
    if table.layout is Layout.RAGGED:
        if len(cells) == 1:
            in_corner = len(columns) > 1 and not mentions_period(first.text)
        else:
            note = not wording(first.text) and not is_note(cells[-1].text)
            lowest = not any(column.headings for column in columns)
            named = not mentions_period(first.text) and all(is_period(cell.text) for cell in cells[1:])
            in_corner = note or len(cells) > len(columns) or (lowest and named and len(cells) < len(columns))
        return (cells[:1], cells[1:]) if in_corner else ([], cells)
    edge = columns[0].extent.left
    if table.layout is Layout.DRAWN:
        label = table.all[0].extent
        count = int(first.left < (label.left + edge) / 2 and (first.right < edge or len(cells) == 1))
    elif len(cells) == 1 and not table.label_width:
        count = int(first.left <= edge and len(columns) > 1)
    else:
        count = sum(cell.left < table.all[table.label_width - 1].extent.right for cell in cells if table.label_width)
    return cells[:count], cells[count:]


def _name_labels(corner: list[Cell], table: Columns) -> None:
    names = {cell.left: cell.text for cell in corner}
    for column in table.all[: table.label_width]:
        column.corner = column.corner or wording(names.get(column.extent.left, ""))


def _dates_columns(corner: str, cells: list[Cell], table: Columns) -> bool:
    """Not "Month" over a column of months, nor a sheet's title over columns of which one is last year's."""
    if not table.of_values or not is_period(corner) or corner.isalpha():
        return False
    if cells or table.layout is not Layout.GRID:
        return True
    return not period_of(corner).year and any(is_period(column.heading) for column in table.of_values)


def _with_period(period: str, cells: list[Cell], columns: list[Column]) -> list[Cell]:
    """Filings often print "Year ended June 30," over the labels, and only the years over the columns."""
    if not cells:
        whole_dates = any("," in column.heading for column in columns)
        return [] if whole_dates else [Cell(period, columns[0].extent.left, columns[-1].extent.right)]
    if period_of(period).year or not all(is_period(wording(cell.text)) for cell in cells[:2]):
        return cells
    return [replace(cell, text=f"{period} {cell.text}") if is_period(wording(cell.text)) else cell for cell in cells]


def _is_caption(text: str, label_columns: int, headings: list[Cell]) -> bool:
    """Most corners only say what the labels are: "Region". Beside periods, though, one may name the measure."""
    if is_note(text) or not headings:
        return True
    says_more = text.count(" ") > 2 or text != wording(text) or bool(find_measures(text))
    return label_columns == 1 and (says_more or any(map(mentions_period, [text, *(cell.text for cell in headings)])))


def _assign(cells: list[Cell], columns: list[Column], layout: Layout) -> None:
    groups = spans_of(cells, columns, layout)
    if groups is None:
        dates = any(mentions_period(cell.text) for cell in cells)
        for column in columns:
            column.certain &= bool(column.heading) and not dates
        return
    for cell, group in zip(cells, groups, strict=True):
        for number in group:
            columns[number].headings.insert(0, cell.text)
        if layout is Layout.DRAWN and len(group) == 1 and len(cells) > 1:
            columns[group[0]].widen(cell)


def _date_repeated_headings(columns: list[Column]) -> None:
    """In "2023 | Change | 2022 | Change | 2021", each change belongs to the period on its left."""
    seen = Counter(column.heading for column in columns)
    period = ""
    for number, column in enumerate(columns):
        if mentions_period(column.heading) and (period or not number):
            period = column.heading
        elif period and (seen[column.heading] > 1 or (not column.headings and column.holds_percentages)):
            column.headings.append(f"in {period}" if column.heading else period)


def _attach_statistics(columns: list[Column]) -> None:
    """Where a confidence interval or a p-value follows each of several estimates, each is of the one on its left."""
    seen = Counter(column.heading for column in columns)
    estimate: list[str] = []
    for column in columns:
        if not _STATISTIC.search(column.heading):
            estimate = column.headings
        elif seen[column.heading] > 1:
            column.headings = [*estimate, *(text for text in column.headings if text not in estimate)]


def _doubt_twins(columns: list[Column]) -> None:
    """Two columns that read alike have lost the heading that tells them apart."""
    looks = [(column.heading, column.holds_percentages, *column.headings[-1:]) for column in columns]
    seen = Counter(looks)
    for column, look in zip(columns, looks, strict=True):
        column.certain &= not column.heading or seen[look] == 1
