"""PowerPoint decks: text, tables, the figures behind charts, and speaker notes. A slide counts as a page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from truenib.index.readers.blocks import Block, Cell, Content, Paragraph, Row, Table, grid_cells
from truenib.index.readers.limits import office_package
from truenib.index.readers.number_formats import displayed
from truenib.index.readers.wrapping import rejoined

_FURNITURE = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)


def read_slides(data: bytes) -> Content:
    blocks: list[Block] = []
    for page, slide in enumerate(pptx.Presentation(office_package(data)).slides, 1):
        title = slide.shapes.title
        if title is not None and (words := title.text_frame.text.split()):
            blocks.append(Paragraph(" ".join(words), page=page, heading=True))
        blocks += _shapes([shape for shape in slide.shapes if shape != title], page)
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            blocks += _paragraphs(slide.notes_slide.notes_text_frame, page)
    return Content(blocks)


def _shapes(shapes: list[Any], page: int) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(list(shape.shapes), page)
        elif getattr(shape, "has_table", False):
            yield _table(shape.table, page)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart, page)
        elif shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type in _FURNITURE):
            yield from _paragraphs(shape.text_frame, page)


def _paragraphs(frame: Any, page: int) -> list[Block]:
    return rejoined([Paragraph(text, page=page) for paragraph in frame.paragraphs if (text := _text(paragraph))])


def _text(paragraph: Any) -> str:
    for mark in paragraph._p.xpath("a:r[a:rPr/@baseline > 0]"):
        if not any(map(str.isalpha, mark.text)):  # a footnote mark
            mark.text = ""
    return " ".join(paragraph.text.split())


def _table(table: Any, page: int) -> Table:
    rows = []
    for row in table.rows:
        cells = (
            Cell(" ".join(map(_text, cell.text_frame.paragraphs)), column, column + cell.span_width)
            for column, cell in enumerate(row.cells)
            if not cell.is_spanned
        )
        rows.append(Row(tuple(cells), page=page))
    return Table(tuple(rows), headed=table.first_row)


def _chart(chart: Any, page: int) -> Iterator[Table]:
    titled = chart.has_title and chart.chart_title.has_text_frame
    caption = [Row(grid_cells([chart.chart_title.text_frame.text]), page=page)] if titled else []
    try:
        plots = [(plot.categories.flattened_labels, list(plot.series)) for plot in chart.plots]
    except (ValueError, NotImplementedError):  # python-pptx does not know every kind of chart
        return
    for categories, all_series in plots:
        rows = [Row(grid_cells(["", *(" ".join(labels) for labels in categories)]), page=page)]
        for series in all_series if categories else ():
            code = "".join(series._element.xpath("c:val//c:formatCode/text()")[:1])
            rows.append(Row(grid_cells([series.name, *(displayed(value, code) for value in series.values)]), page=page))
        yield Table((*caption, *rows), headed=True)
