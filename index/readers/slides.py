"""PowerPoint decks: text, tables, the figures behind charts, and speaker notes. A slide counts as a page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from truenib.index.readers.blocks import Block, Cell, Content, Paragraph, Row, Table, grid_cells, indent_of
from truenib.index.readers.limits import office_package
from truenib.index.readers.number_formats import displayed
from truenib.index.readers.tables.values import value_of
from truenib.index.readers.tiles import Box, tiles_of
from truenib.index.readers.wrapping import rejoined

_FURNITURE = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)
_EPOCH = date(1899, 12, 30)


def read_slides(data: bytes) -> Content:
    blocks: list[Block] = []
    for page, slide in enumerate(pptx.Presentation(office_package(data)).slides, 1):
        title = slide.shapes.title
        if name := " ".join(title.text_frame.text.split()) if title is not None else "":
            blocks.append(Paragraph(name, page=page, heading=True))
        for block in _blocks(list(_in_order([shape for shape in slide.shapes if shape != title])), page):
            blocks.append(replace(block, name=name, stands_alone=True) if isinstance(block, Table) else block)
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            blocks += _paragraphs(slide.notes_slide.notes_text_frame, page)
    return Content(blocks)


def _in_order(shapes: list[Any]) -> Iterator[Any]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _in_order(list(shape.shapes))
        elif not (shape.is_placeholder and shape.has_text_frame and shape.placeholder_format.type in _FURNITURE):
            yield shape


def _blocks(shapes: list[Any], page: int) -> Iterator[Block]:
    boxes = [_box(shape) for shape in shapes]
    tiles = tiles_of(boxes)
    for number, shape in enumerate(shapes):
        if getattr(shape, "has_table", False):
            yield _table(shape.table, page)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart, page)
        elif number in tiles:
            yield Table((Row(grid_cells(list(tiles[number])), page=page),))
        yield from rejoined([Paragraph(line, page=page) for line in boxes[number].lines])


def _box(shape: Any) -> Box:
    paragraphs = shape.text_frame.paragraphs if shape.has_text_frame else ()
    lines = list(filter(None, map(_text, paragraphs)))
    if len(lines) == 1 and len(broken := shape.text_frame.text.strip().split("\v")) == 2:
        lines = broken if tiles_of([Box(list(broken), 0, 0, 0, 0)]) else lines  # a tile, with a soft line break
    return Box(lines, shape.left or 0, shape.top or 0, shape.width or 0, shape.height or 0)


def _paragraphs(frame: Any, page: int) -> list[Block]:
    return rejoined([Paragraph(text, page=page) for paragraph in frame.paragraphs if (text := _text(paragraph))])


def _text(paragraph: Any) -> str:
    for mark in paragraph._p.xpath("a:r[a:rPr/@baseline > 0]"):
        if not any(map(str.isalpha, mark.text)):  # a footnote mark
            mark.text = ""
    return " ".join(paragraph.text.split())


def _table(table: Any, page: int) -> Table:
    rows = []
    above: dict[int, Cell] = {}  # labels that are merged down
    for row in table.rows:
        cells = []
        for column, cell in enumerate(row.cells):
            if not cell.is_spanned:
                paragraphs = cell.text_frame.paragraphs
                indent = indent_of(cell.text) + 2 * paragraphs[0].level
                cells.append(Cell(" ".join(map(_text, paragraphs)), column, column + cell.span_width, indent=indent))
                above[column] = cells[-1]
            elif cell._tc.vMerge and not cell._tc.hMerge and column in above and not value_of(above[column].text):
                cells.append(above[column])
        rows.append(Row(tuple(cells), page=page))
    return Table(tuple(rows), headed=table.first_row)


def _chart(chart: Any, page: int) -> Iterator[Table]:
    titles = [*chart._chartSpace.xpath("c:chart/c:title"), *_axis_title(chart)]
    caption = [Row(grid_cells(["".join(title.itertext("{*}t"))]), page=page) for title in titles]
    try:
        plots = [(plot.categories.flattened_labels, list(plot.series)) for plot in chart.plots]
    except (ValueError, NotImplementedError):  # python-pptx does not know every kind of chart
        return
    for categories, all_series in plots:
        shown = "".join(all_series[0]._element.xpath("c:cat//c:formatCode/text()")[:1]) if all_series else ""
        rows = [Row(grid_cells(["", *(_category(" ".join(labels), shown) for labels in categories)]), page=page)]
        for series in all_series if categories else ():
            code = "".join(series._element.xpath("c:val//c:formatCode/text()")[:1])
            rows.append(Row(grid_cells([series.name, *(displayed(value, code) for value in series.values)]), page=page))
        yield Table((*caption, *rows), headed=True)


def _axis_title(chart: Any) -> list[Any]:
    """It often gives the unit, but not of every series if there are two axes, or if the axis rescales them."""
    axes = chart._chartSpace.xpath(".//c:valAx")
    return chart._chartSpace.xpath(".//c:valAx[not(c:dispUnits)]/c:title") if len(axes) == 1 else []


def _category(label: str, code: str) -> str:
    """Dates are saved as counts of days."""
    if re.fullmatch(r"\d{5}(?:\.0)?", label) and re.search("yy|mmm", code):
        return displayed(_EPOCH + timedelta(int(label[:5])), code)
    return label
