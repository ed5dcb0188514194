"""Finds the flat tables of a grid: each has one row of headings, with titles above it and rows below."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from truenib.index.language.labels import label_spans
from truenib.index.language.periods import period_of
from truenib.index.readers.exports.days import is_date
from truenib.index.readers.exports.grid import Grid, Mask, Places
from truenib.index.readers.tables.cells import is_amount
from truenib.index.readers.tables.kinds import is_unit, names_a_measure
from truenib.index.readers.tables.marks import stands_for_value
from truenib.index.readers.tables.values import is_placeholder, year_of

FEWEST_RECORDS = 4
_LONGEST_HEADING = 200
_MOST_TITLES = 16
_ROWS_SAMPLED = 50
_MOST_TABLES = 200
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Extent:
    titles: tuple[str, ...]
    header: int  # its place in the grid
    headings: dict[int, str]  # by column, with any unit from the row below
    body: Places  # all rows down to the next table
    is_repeat: Mask  # of the body: the header again, as on each page of a printout


def extents_of(grid: Grid) -> Iterator[Extent]:
    top = 0
    for _ in range(_MOST_TABLES):
        if (header := _next_header(grid, top)) is None:
            return
        headings = grid.cells(header)
        is_repeat = _repeats(grid, headings)
        typed = _typed_columns(grid, header)
        end = _end(grid, header, typed, is_repeat)
        if extent := _extent(grid, range(top, header), np.arange(header + 1, end), typed, is_repeat):
            yield extent
        top = end


def _next_header(grid: Grid, top: int) -> int | None:
    for place in (top + np.flatnonzero(grid.widths[top:-1] > 1)).tolist():
        is_apart = place == top or grid.after_gap[place] or _is_title(grid, place - 1)
        if is_apart and not _is_title(grid, place):
            return int(place)
    return None


def _is_title(grid: Grid, place: int) -> bool:
    """A line of its own, or one such as "Created | 2026-10-02" or "From: July | To: September"."""
    if grid.widths[place] == 1:
        return True
    if grid.widths[place] >= grid.widths[place + 1 : place + _MOST_TITLES].max(initial=0):
        return _is_pair(grid, place) and bool(grid.after_gap[place + 1 : place + 2].any()) and place < _MOST_TITLES
    return _is_pair(grid, place) or any(":" in text for text in grid.cells(place).values())


def _is_pair(grid: Grid, place: int) -> bool:
    columns = list(grid.cells(place))
    return len(columns) == 2 and columns[1] - columns[0] == 1 and columns[0] < 2


def _repeats(grid: Grid, headings: dict[int, str]) -> Mask:
    agreeing = np.zeros(len(grid), np.int32)
    for number, heading in headings.items():
        column = grid.columns[number]
        agreeing += column.codes == column.distinct.index(heading)
    return agreeing > max(1, 0.7 * len(headings))


def _is_typed(text: str) -> bool:
    return (is_amount(text) and not is_placeholder(text)) or is_date(text)


def _typed_columns(grid: Grid, header: int) -> list[int]:
    """Those of numbers or dates, as far as the first rows show."""
    rows: list[dict[int, str]] = []
    for place in range(header + 1, min(header + _ROWS_SAMPLED, len(grid))):
        if len(rows) >= FEWEST_RECORDS and (grid.after_gap[place] or grid.widths[place] == 1):
            break
        rows.append(grid.cells(place))
    texts = ([row[n] for row in rows if n in row and not stands_for_value(row[n])] for n in range(len(grid.columns)))
    return [number for number, cells in enumerate(texts) if 2 * sum(map(_is_typed, cells)) > len(cells)]


def _heads(cells: dict[int, str], typed: list[int]) -> bool:
    """It has words, or years, where the table has numbers and dates."""
    texts = [cells[number] for number in typed if number in cells and not stands_for_value(cells[number])]
    return bool(texts) and all(year_of(text) or not is_amount(text) for text in texts) and not is_date(texts[0])


def _end(grid: Grid, header: int, typed: list[int], is_repeat: Mask) -> int:
    """Where the next table's titles begin."""
    follows_title = np.r_[False, grid.widths[:-1] == 1]
    apart = (grid.after_gap | follows_title) & (grid.widths > 1) & ~is_repeat
    own = grid.cells(header).keys()
    for place in np.flatnonzero(apart).tolist():
        if not header + 1 < place < len(grid) - 1 or _is_title(grid, place):
            continue
        cells = grid.cells(place)
        is_other = not cells.keys() <= own or (grid.after_gap[place] and cells.keys() != own) or follows_title[place]
        is_new = _is_wordy(cells) and is_other and all(_is_unique(grid, number, place) for number in cells)
        if _heads(cells, typed) or is_new:
            while grid.widths[place - 1] == 1 and place > header + 1:
                place -= 1
                if grid.after_gap[place]:
                    break
            return int(place)
    return len(grid)


def _is_wordy(cells: dict[int, str]) -> bool:
    return not any(_is_typed(text) and not year_of(text) for text in cells.values())


def _is_unique(grid: Grid, column: int, place: int) -> bool:
    codes = grid.columns[column].codes[max(0, place - _ROWS_SAMPLED) : place + 1]
    return bool(np.count_nonzero(codes == codes[-1]) == 1)


def _extent(grid: Grid, above: range, body: Places, typed: list[int], is_repeat: Mask) -> Extent | None:
    header = above.stop
    headings = grid.cells(header)
    if len(body) < FEWEST_RECORDS or not _names_fields(headings):
        return None
    below, corner = grid.cells(header + 1), min(headings)
    units = {number: text for number, text in below.items() if not is_placeholder(text)}
    if all(map(is_unit, units.values())):
        headings |= {number: f"{headings.get(number, '')} ({unit.strip('()')})" for number, unit in units.items()}
        body = body[1:]
    elif _heads(below, typed) and (len(below.keys() & typed) > 1 or below.get(corner) in (None, headings[corner])):
        return None  # a second row of headings
    titles = tuple(" ".join(grid.cells(place).values()) for place in above[-_MOST_TITLES:] if _is_title(grid, place))
    if _has_sections(grid, body, is_repeat, titles):
        return None
    headings = _with_unnamed(grid, _without_neighbours(grid, headings, body), body)
    return Extent(titles, header, headings, body, is_repeat[body]) if headings else None


def _names_fields(headings: dict[int, str]) -> bool:
    """Not values, as in a file without a header, and not a statement's periods."""
    if any(len(text) > _LONGEST_HEADING or (is_amount(text) and text != "#") for text in headings.values()):
        return False
    periods = [(period_of(text), text) for text in headings.values() if not names_a_measure(text)]
    named = [period for period, text in periods if period.month or (period and _DIGITS.search(text))]
    return len(named) < 2 and not any(period.day for period in named)


def _has_sections(grid: Grid, body: Places, is_repeat: Mask, titles: tuple[str, ...]) -> bool:
    """Rows under "Budget" and under "Actual" may not be added up, and neither lot is the whole."""
    is_lone = np.zeros(len(grid), bool)
    lone = body[grid.widths[body] == 1]
    is_lone[lone] = [not is_amount(*grid.cells(place).values()) for place in lone.tolist()]  # or it is a subtotal
    if is_lone[body[0]] and is_lone[body[1:-1]][~is_lone[body[2:]]].any():
        return True
    first = set(map(_unnumbered, titles))
    for place in body[is_repeat[body] & is_lone[body - 1]].tolist():
        (line,) = grid.cells(place - 1).values()
        if titles and _unnumbered(line) not in first and not label_spans(line):
            return True
    return False


def _unnumbered(line: str) -> str:
    """ "Orders, page 2" is the same title as "Orders, page 1"."""
    return _DIGITS.sub("", line) if label_spans(line) else line


def _without_neighbours(grid: Grid, headings: dict[int, str], body: Places) -> dict[int, str]:
    """A summary often stands beside a long list, past an empty column."""
    for gap in (number + 1 for number in headings if number + 1 not in headings and number < max(headings)):
        beyond = grid.filled(range(gap, len(grid.columns)))[body]
        if not grid.columns[gap].codes[body].any() and not beyond[len(body) // 2 :].any():
            return {number: heading for number, heading in headings.items() if number < gap}
    return headings


def _with_unnamed(grid: Grid, headings: dict[int, str], body: Places) -> dict[int, str]:
    """The first column may lack a heading. Where others do, one above them is merged across."""
    first, last = min(headings), max(headings)
    near = range(max(0, first - 1), min(last + 2, len(grid.columns)))
    unnamed = [n for n in near if n not in headings and 2 * np.count_nonzero(grid.columns[n].codes[body]) > len(body)]
    if len([number for number in unnamed if number > first]) > max(1, len(headings) // 4):
        return {}
    return dict(sorted((dict.fromkeys(unnamed, "") | headings).items()))
