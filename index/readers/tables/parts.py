"""Cuts a table into parts, each a header and the rows under it. Statements and sheets often stack several."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from truenib.index.readers.blocks import Cell, Layout, Row, Table
from truenib.index.readers.limits import check_cells
from truenib.index.readers.tables.bands import is_band
from truenib.index.readers.tables.cells import tidied
from truenib.index.readers.tables.marks import stands_for_value, without_flags
from truenib.index.readers.tables.serial_dates import with_dates_spelled
from truenib.index.readers.tables.units import UNIT_HEADING, is_note, wording
from truenib.index.readers.tables.values import FOOTNOTE, is_placeholder, mentions_period, value_of, year_of
from truenib.index.readers.tables.year_counts import is_run_of_years, with_counts_grouped, with_notes_bracketed

_MARK = re.compile(rf"{FOOTNOTE}|[•●▪·]|\d\d?[.)]")
_DEEPEST_HEADER = 8
_LONGEST_HEADING = 200
_ROWS_SAMPLED = 200


@dataclass(slots=True)
class Part:
    header: list[Row] = field(default_factory=list)  # with the titles and notes above it
    body: list[Row] = field(default_factory=list)


def parts_of(table: Table) -> list[Part]:
    """Empty when the table only lays out text."""
    rows = _prepared(table)
    filled = [row for row in rows if row.cells]
    if not any(map(has_values, filled)):
        full = [number for number, row in enumerate(filled, 1) if len(row.cells) > 1]
        return [Part(filled[: full[0]], filled[full[0] :])] if table.headed and len(full) > 1 else []
    check_cells(len(filled), max(len(row.cells) for row in filled))
    margin = min(row.cells[0].left for row in filled)
    parts = [Part()]
    model: Row | None = None  # the latest row of values
    for number, row in enumerate(rows):
        part = parts[-1]
        if not row.cells:
            if not part.body and _more_headings_follow(rows, number):
                last = part.header[-_DEEPEST_HEADER:]
                part.header[-_DEEPEST_HEADER:] = [_as_remark(r) if _is_remark(r, margin) else r for r in last]
            continue
        if number and not rows[number - 1].cells:
            row = replace(row, after_gap=True)
        if not part.body:
            (part.header if _continues_header(row, part.header, table.layout, margin) else part.body).append(row)
        elif model and _starts_header(rows, number, model, table.layout, margin):
            titles: list[Row] = []
            while part.body and len(part.body[-1].cells) == 1 and not has_values(part.body[-1]):
                if titles and titles[0].after_gap and not part.body[-1].after_gap:
                    break  # a footnote to the table above
                titles.insert(0, part.body.pop())
            parts.append(Part([*titles, row]))
        else:
            part.body.append(row)
        if has_values(row):
            model = row
    for part in parts:
        if table.layout is Layout.GRID:
            _move_bands_to_body(part)
        _move_sections_to_body(part, table.layout)
    return parts


def _prepared(table: Table) -> list[Row]:
    is_grid = table.layout is Layout.GRID
    given = _with_units_apart(table.rows) if is_grid else list(table.rows)
    given = without_flags(given) if table.stands_alone else given
    rows = [_addressed(row, raw) if raw.reference else row for row, raw in zip(tidied(given), given, strict=True)]
    rows = [_as_one_cell(row) if _is_footnote(row) else with_notes_bracketed(row) for row in with_dates_spelled(rows)]
    return with_counts_grouped(rows if table.stands_alone else without_flags(rows)) if is_grid else rows


def _with_units_apart(rows: tuple[Row, ...]) -> list[Row]:
    """Under "Unit", a "€" is the whole row's and is not to be joined to the next cell."""
    lefts = {
        cell.left for row in rows[:_ROWS_SAMPLED] for cell in row.cells if UNIT_HEADING.fullmatch(cell.text.strip())
    }
    if not lefts:
        return list(rows)

    def apart(cell: Cell) -> Cell:
        return replace(cell, text=f"({cell.text.strip()})") if cell.left in lefts and is_note(cell.text) else cell

    return [replace(row, cells=tuple(map(apart, row.cells))) for row in rows]


def _addressed(row: Row, raw: Row) -> Row:
    """A number that was joined with a sign in the next cell keeps its own address."""
    if len(row.cells) == len(raw.cells):
        return row

    def address(cell: Cell) -> str | None:
        return next((c.address for c in raw.cells if overlap(c, cell) > 0 and re.search(r"\d", c.text)), None)

    return replace(row, cells=tuple(replace(cell, address=cell.address or address(cell)) for cell in row.cells))


def has_values(row: Row) -> bool:
    """A number that is neither a label nor a year."""
    return any(value_of(cell.text) and not year_of(cell.text) for cell in row.cells[1:])


def _is_footnote(row: Row) -> bool:
    """Filings set footnotes and bullet points as rows, with the mark in a cell of its own."""
    return len(row.cells) == 2 and bool(_MARK.fullmatch(row.cells[0].text)) and row.cells[1].text.count(" ") > 4


def _as_one_cell(row: Row) -> Row:
    return replace(row, cells=(replace(row.cells[0], text=row.cells[1].text),))


def _more_headings_follow(rows: list[Row], blank: int) -> bool:
    return blank + 1 < len(rows) and len(rows[blank + 1].cells) > 1 and not has_values(rows[blank + 1])


def _is_remark(row: Row, margin: float) -> bool:
    """Exports begin with rows like "Created | 2024-01-31", and then an empty one."""
    return len(row.cells) == 2 and row.cells[0].left == margin and row.cells[1].right <= margin + 2


def _as_remark(row: Row) -> Row:
    name, value = row.cells
    return replace(row, cells=(replace(name, text=f"{name.text.rstrip(':')}: {value.text}"),))


def _continues_header(row: Row, header: list[Row], layout: Layout, margin: float) -> bool:
    if len(row.cells) == 1:
        return True
    full = [above for above in header[-2 * _DEEPEST_HEADER :] if len(above.cells) > 1]
    if layout is Layout.GRID and full and _numbers_the_columns(row, full[-1], margin):
        return True
    if has_values(row) or len(full) >= _DEEPEST_HEADER or any(len(c.text) > _LONGEST_HEADING for c in row.cells):
        return False
    if not full or is_run_of_years(row):
        return True
    first, *rest = row.cells
    if stands_for_value(rest[-1].text):
        return False
    if layout is not Layout.GRID or is_note(first.text) or all(is_note(c.text) or c.text == "%" for c in rest):
        return True
    # In a grid, the row that names the labels' column too is the last of the header.
    above = full[-1].cells
    if first.text == above[0].text:  # merged down
        return True
    is_remarked = len(rest) == 1 and len(above) > 2 and rest[0].left == above[-1].left and first.left == margin
    if first.indent or is_remarked:  # a section, with a word under "Remarks"
        return False
    return above[0].left > margin or len(above) < len(row.cells) or first.left > margin


def _numbers_the_columns(row: Row, above: Row, margin: float) -> bool:
    """ "1 | 2 | 3 | 4 or more", under a heading that spans them."""
    numbers = [cell.text for cell in row.cells if value_of(cell.text)]
    is_unlabelled = row.cells[0].left > margin or row.cells[0].text == above.cells[0].text
    return is_unlabelled and len(numbers) > 2 and numbers == [str(number + 1) for number in range(len(numbers))]


def _starts_header(rows: list[Row], number: int, model: Row, layout: Layout, margin: float) -> bool:
    row = rows[number]
    first, *rest = row.cells
    if has_values(row) or all(stands_for_value(cell.text) for cell in rest or [first]):
        return False
    if not any(map(has_values, rows[number + 1 : number + _DEEPEST_HEADER])):
        return False
    if layout is Layout.RAGGED:
        unlabelled = bool(rest) and (mentions_period(first.text) or is_note(first.text))
    else:
        numbers = [cell for cell in model.cells[1:] if value_of(cell.text)]
        words = [cell for cell in row.cells if not value_of(cell.text) or is_run_of_years(row) or first.left > margin]
        if not any(overlap(cell, under) > 0 for cell in words for under in numbers):
            return False
        unlabelled = first.left >= model.cells[0].right and not value_of(model.cells[0].text) and bool(rest)
    if not rest:
        return False
    set_apart = len(rows[number - 1].cells) <= 1 or is_note(first.text)
    if layout is not Layout.GRID:
        return unlabelled or set_apart or is_run_of_years(row) or len(rest) > 2
    if first.indent or (is_band(row, values_edge([model])) and not _more_headings_follow(rows, number)):
        return False
    # "Finish | Oak | Ash | Elm" among the rows of a data sheet heads nothing.
    is_dated = len(rest) > 1 and sum(mentions_period(cell.text) for cell in rest) > 1
    return (
        unlabelled
        or set_apart
        or is_dated
        or (_more_headings_follow(rows, number) and rows[number + 1].cells[0].left > margin)
    )


def values_edge(rows: list[Row]) -> float:
    """Where the first column of values begins."""
    firsts = (next((cell.left for cell in row.cells[1:] if _holds_place(cell)), None) for row in rows[:_ROWS_SAMPLED])
    return min((left for left in firsts if left is not None), default=0.0)


def _holds_place(cell: Cell) -> bool:
    return bool(value_of(cell.text)) or is_placeholder(cell.text)


def _move_bands_to_body(part: Part) -> None:
    """The header's last row, such as "Percent", holds only until another like it further down."""
    edge, header = values_edge(part.body), part.header
    start = len(header)
    moved: list[Row] = []
    while start > 1:
        row = header[start - 1]
        if row.cells[1:] and row.cells[0].text == header[start - 2].cells[0].text and row.cells[0].left < edge:
            row = replace(row, cells=row.cells[1:])  # without the corner that is merged down
        if not (is_band(row, edge) or (len(row.cells) == 1 and row.cells[0].left < edge)):
            break
        moved.insert(0, row)
        start -= 1
    bands = [number for number, row in enumerate(moved) if is_band(row, edge)]
    if not bands or not any(row.cells[-1].left >= edge for row in header[:start]):
        return
    under_section = bands[-1] >= len(bands)
    if under_section or any(is_band(row, edge) for row in part.body):
        kept = 0 if under_section else bands[-1]
        part.body[:0], header[start + kept :] = moved[kept:], []


def _move_sections_to_body(part: Part, layout: Layout) -> None:
    """A lone label between the headings and the first values, such as "Current assets:", belongs to the rows below."""
    edge = min((row.cells[1].left for row in part.body if has_values(row)), default=0.0)

    middle = (edge + min((row.cells[0].left for row in part.body), default=0.0)) / 2

    def names_columns(row: Row) -> bool:
        inset = row.cells[0].right > edge > 0 and row.cells[0].left > middle
        return len(row.cells) > 1 or (layout is not Layout.RAGGED and inset)

    last = max((number for number, row in enumerate(part.header) if names_columns(row)), default=None)
    if last is None and layout is Layout.RAGGED:  # a single column, under its period
        last = max(
            (number for number, row in enumerate(part.header) if mentions_period(row.cells[0].text)), default=None
        )
    if last is not None:
        below = part.header[last + 1 :]
        part.body[:0] = [row for row in below if wording(row.cells[0].text)]
        part.header[last + 1 :] = [row for row in below if not wording(row.cells[0].text)]


def overlap(one: Cell, other: Cell) -> float:
    """Negative for the gap between cells that do not meet."""
    return min(one.right, other.right) - max(one.left, other.left)
