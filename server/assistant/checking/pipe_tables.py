"""Writes a table of any format as Markdown pipe tables: one header row each, and every cell as it is printed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from truenib.index.readers.blocks import Cell, Layout, Paragraph, Row, Table

_AMOUNT = re.compile(r"(?:[A-Z]{0,3}[^\w]{0,4})(?:\d[\d,.' ]*|xx+) ?(?:[kKmMbBx]n?|[a-z]+illion|pp|bps)?[^\w]{0,4}")
_HEADING_IN_DIGITS = re.compile(
    r"(?:FY ?)?(?:19|20)\d\d\W?|[A-Z]{1,2}\d\d?(?: \d+)?|\D*000\D*|\d\d?\.\d\d?\.\d{4}|\d\d?,"
)
_SHORT_FIGURE = re.compile(r"(?=.*\d)\S+(?: \S+){0,3}(?<![.!?])")
_OPENS, _CLOSES = re.compile(r"[$€£¥₹]\(?|\("), re.compile(r"\)?%\)?|\)")
_DEEPEST_HEADER = 4


@dataclass(frozen=True, slots=True)
class PipeTable:
    header: Paragraph
    rows: tuple[Paragraph, ...]

    @property
    def lines(self) -> tuple[Paragraph, ...]:
        return self.header, Paragraph("|---" * (self.header.text.count("|") - 1) + "|"), *self.rows


def pipe_tables(table: Table) -> Iterator[Paragraph | PipeTable]:
    """Titles and notes, and the rows of a table that only lays out text, come as paragraphs."""
    rows = [replace(row, cells=cells) for row in table.rows if (cells := _filled(row))]
    margin = min((row.cells[0].left for row in rows), default=0)
    for part in _parts(rows, margin):
        is_data = any(_SHORT_FIGURE.fullmatch(cell.text) or _is_amount(cell) for row in part for cell in row.cells[1:])
        wide = [number for number, row in enumerate(part) if is_data and not _is_caption(row, margin)]
        first, last = (wide[0], wide[-1] + 1) if wide else (0, 0)
        yield from (_as_prose(row, table.layout) for row in part[:first])
        if wide:
            yield _piped(part[first:last], table, margin)
        yield from (_as_prose(row, table.layout) for row in part[last:])


def _filled(row: Row) -> tuple[Cell, ...]:
    """Without empty cells. Filings set a "$" or a ")" in a cell of its own, and it goes back to its number."""
    cells: list[Cell] = []
    for cell in row.cells:
        if not (text := " ".join(cell.text.split())):
            continue
        cell, last = replace(cell, text=text), cells[-1] if cells else None
        if last and (_is_amount(cell) if _OPENS.fullmatch(last.text) else _CLOSES.fullmatch(text) and _is_amount(last)):
            cells[-1] = replace(last, text=last.text + text, right=cell.right)
        else:
            cells.append(cell)
    return tuple(cells)


def _is_amount(cell: Cell) -> bool:
    return bool(_AMOUNT.fullmatch(cell.text)) and not _HEADING_IN_DIGITS.fullmatch(cell.text)


def _has_amounts(row: Row) -> bool:
    return any(map(_is_amount, row.cells[1:] or row.cells))


def _is_caption(row: Row, margin: float) -> bool:
    return len(row.cells) == 1 and row.cells[0].left <= margin


def _as_prose(row: Row, layout: Layout) -> Paragraph:
    """A tab in a sentence makes cells too, and there a space is all that it meant."""
    joint = ": " if layout is Layout.GRID else " "
    pieces = [cell.text + (" " if cell.text[-1] in ".:!?•" else joint) for cell in row.cells[:-1]]
    return Paragraph("".join(pieces) + row.cells[-1].text, row.line, row.page)


def _parts(rows: list[Row], margin: float) -> Iterator[list[Row]]:
    """Sheets and statements stack tables, each under a header of its own."""
    start, has_body = 0, False
    for number, row in enumerate(rows):
        if _has_amounts(row):
            has_body = True
        elif number and len(row.cells) > 1 and any(map(_has_amounts, rows[number + 1 : number + 3])):
            titled = _is_caption(rows[number - 1], margin)
            dated = all(re.search(r"\d", cell.text) and len(cell.text) < 20 for cell in row.cells[1:])
            unlabelled = row.cells[0].left >= rows[number - 1].cells[0].right
            is_widest = all(len(above.cells) < len(row.cells) for above in rows[start:number][-8:])
            if (titled or unlabelled or (dated and len(row.cells) > 2)) if has_body else titled and is_widest:
                yield rows[start : number - titled]
                start, has_body = number - titled, False
    yield rows[start:]


def _piped(rows: list[Row], table: Table, margin: float) -> PipeTable:
    depth = _header_depth(rows, table, margin)
    header, body = rows[:depth], rows[depth:]
    if table.layout is Layout.RAGGED:
        header, body = _aligned(header, body)
    columns = _columns(body, table.layout)
    headings = [_headings(row, columns, table.layout, row is header[-1]) for row in header]
    paths = [" ".join(dict.fromkeys(filter(None, path))) for path in zip([""] * len(columns), *headings, strict=True)]
    return PipeTable(_line(paths, rows[0]), tuple(_line(_placed(row.cells, columns), row) for row in body))


def _header_depth(rows: list[Row], table: Table, margin: float) -> int:
    if len(rows) == 1 or (_has_amounts(rows[0]) and not table.headed):
        return 0
    depth = 1
    while depth < min(_DEEPEST_HEADER, len(rows) - 1):
        above, row = rows[depth - 1], rows[depth]
        unlabelled = row.cells[0].left > margin or row.cells[0].text in (above.cells[0].text, "")
        is_finer = len(row.cells) > len(above.cells) + (above.cells[0].left > margin)
        if _has_amounts(row) or _is_caption(row, margin) or not (unlabelled or is_finer or row.cells[0].text[0] == "("):
            break
        depth += 1
    return depth


def _aligned(header: list[Row], body: list[Row]) -> tuple[list[Row], list[Row]]:
    """Only the order of the cells is known. The values of a row of another length get no heading, not a wrong one."""
    lengths = [len(row.cells) for row in body if len(row.cells) > 1] or [1]
    width = max(set(lengths), key=lambda length: (lengths.count(length), length))

    def numbered(row: Row, first: int, rest: int) -> Row:
        places = [first, *range(rest, rest + len(row.cells) - 1)]
        return replace(row, cells=tuple(Cell(c.text, at, at + 1) for c, at in zip(row.cells, places, strict=True)))

    def as_heading(row: Row) -> Row:
        if (missing := width - len(row.cells)) in (0, 1):
            return numbered(row, missing, missing + 1)
        return replace(row, cells=(Cell(" ".join(cell.text for cell in row.cells), 0, 1),))

    return list(map(as_heading, header)), [numbered(row, 0, 1 if len(row.cells) == width else width) for row in body]


def _columns(body: list[Row], layout: Layout) -> list[Cell]:
    """Cells that overlap from row to row form a column. One that spans others, as a total's label may, makes none."""
    drawn = layout is Layout.DRAWN
    cells = (cell for row in body for cell in row.cells[drawn and not _is_amount(row.cells[0]) :])
    columns: list[Cell] = []
    for left, right in sorted({(cell.left, cell.right) for cell in cells}, key=lambda edges: edges[::-1]):
        if not columns or left >= columns[-1].right:
            columns.append(Cell("", left, right))
        elif drawn and (len(columns) == 1 or left >= columns[-2].right):
            columns[-1] = Cell("", min(left, columns[-1].left), right)
    if drawn:  # labels are indented, and as long as they like
        margin = min(row.cells[0].left for row in body)
        edge = columns[0].left if columns else margin + 1
        return [Cell("", margin, (margin + edge) / 2), *columns] if edge > margin else columns
    return columns


def _overlap(one: Cell, other: Cell) -> float:
    return min(one.right, other.right) - max(one.left, other.left)


def _placed(cells: Sequence[Cell], columns: list[Cell]) -> list[str]:
    texts = [""] * len(columns)
    for cell in cells:
        met = (number for number, column in enumerate(columns) if _overlap(cell, column) > 0)
        number = next(met, None)
        if number is None:
            number = max(range(len(columns)), key=lambda nth: _overlap(cell, columns[nth]))
        texts[number] = f"{texts[number]} {cell.text}".lstrip()
    return texts


def _headings(row: Row, columns: list[Cell], layout: Layout, is_lowest: bool) -> list[str]:
    """A heading that spans columns is given to each."""
    texts = _placed(row.cells, columns)
    label, *values = columns
    cells = [cell for cell in row.cells if cell.left >= label.right]
    if layout is Layout.DRAWN and (span := _centred_span(cells, values)):
        return [texts[0], *(cell.text for cell in cells for _ in range(span))]
    # In a sheet, an upper heading is often typed into the first of its columns only.
    runs_on = layout is Layout.GRID and not is_lowest and all(cell.right - cell.left == 1 for cell in cells)
    for number, column in enumerate(values, 1):
        spanning = next((cell.text for cell in cells if _overlap(cell, column) > 0), "")
        texts[number] = texts[number] or spanning or (texts[number - 1] if runs_on and number > 1 else "")
    return texts


def _centred_span(headings: list[Cell], columns: list[Cell]) -> int:
    """On a page, a heading is only centred above its columns. How many each has, or 0 if they are not so set."""
    if not headings or len(columns) % len(headings) or (span := len(columns) // len(headings)) < 2:
        return 0
    for heading, first, last in zip(headings, columns[::span], columns[span - 1 :: span], strict=True):
        if abs(heading.left + heading.right - first.left - last.right) > (last.right - first.left) / 2:
            return 0
    return span


def _line(texts: list[str], row: Row) -> Paragraph:
    return Paragraph("| " + " | ".join(text.replace("|", "¦") for text in texts) + " |", row.line, row.page)
