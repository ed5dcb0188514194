"""Word documents as they read with all tracked changes accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml.etree import _Element

from truenib.index.readers.blocks import Block, Cell, Content, Paragraph, Row, Table, indent_of
from truenib.index.readers.limits import office_package
from truenib.index.readers.lines import with_implied_headings
from truenib.index.readers.text import text_blocks
from truenib.index.readers.wrapping import rejoined

_PARAGRAPH, _TABLE, _ROW, _CELL, _RUN, _TEXT, _VALUE = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:t", "w:val"))
_TEXT_BOX = qn("w:txbxContent")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a second copy of a text box
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), _FALLBACK}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_PAGE_FIELD = re.compile(r"\s*(?:NUM|SECTION)?PAGES?\b")
_TWIPS_A_SPACE = 100
_NOTE_MARK = re.compile(r"[\s\d,()*]+")


def read_word(data: bytes) -> Content:
    document = docx.Document(office_package(data))
    headings = {s.style_id for s in document.styles if (s.name or "").lower().startswith(("heading", "title"))}
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
    ]
    blocks = [block for story in (document.element.body, *notes) for block in _blocks(story, headings)]
    # Its properties are no guide to the title: they are handed down from whichever file it began as.
    return Content(with_implied_headings(rejoined(blocks)))


def read_margins(data: bytes) -> list[Block]:
    """The page headers and footers, without their page numbers. They are no evidence, but a draft's are checked."""
    links = docx.Document(office_package(data)).part.rels.values()
    parts = [link.target_part for link in links if link.reltype in (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)]
    stories = [parse_xml(part.blob) for part in parts]
    for text in (text for story in stories for text in _page_numbers(story)):
        text.text = ""
    return list(dict.fromkeys(block for story in stories for block in _blocks(story, set())))


def _page_numbers(story: _Element) -> Iterator[_Element]:
    """The text of the fields that count pages, in their simple form and their complex one."""
    in_field = False
    for element in story.iter(qn("w:fldSimple"), qn("w:instrText"), qn("w:fldChar"), _TEXT):
        if element.tag == qn("w:fldSimple"):
            yield from element.iter(_TEXT) if _PAGE_FIELD.match(element.get(qn("w:instr"), "")) else ()
        elif element.tag == qn("w:instrText"):
            in_field |= bool(_PAGE_FIELD.match(element.text or ""))
        elif element.get(qn("w:fldCharType")) == "end":
            in_field = False
        elif in_field and element.tag == _TEXT:
            yield element


def _within(parent: _Element, *tags: str) -> Iterator[_Element]:
    """The outermost such elements, through content controls, links and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _within(child, *tags)


def _blocks(story: _Element, headings: set[str]) -> Iterator[Block]:
    tabbed: list[str] = []  # tables are still typed with the tab key
    for element in _within(story, _PARAGRAPH, _TABLE):
        text = _text(element) if element.tag == _PARAGRAPH else ""
        if "\t" in text.strip():
            tabbed.append(text)
            yield from _boxes(element, headings)
            continue
        yield from text_blocks("\n".join(tabbed), first_line=None) if tabbed else ()
        tabbed = []
        if element.tag == _TABLE:
            yield from _table(element, headings)
            continue
        heading = _property(element, "w:pPr", "w:pStyle") in headings
        bullet = "• " if _property(element, "w:pPr", "w:numPr") is not None and not heading else ""
        if words := text.split():
            yield Paragraph(bullet + " ".join(words), heading=heading)
        yield from _boxes(element, headings)
    yield from text_blocks("\n".join(tabbed), first_line=None) if tabbed else ()


def _boxes(anchor: _Element, headings: set[str]) -> Iterator[Block]:
    for box in _within(anchor, _TEXT_BOX):
        yield from _blocks(box, headings)


def _text(paragraph: _Element) -> str:
    pieces = []
    for run in _within(paragraph, _RUN):
        text = "".join((child.text or "") if child.tag == _TEXT else _CHARACTERS.get(child.tag, "") for child in run)
        is_mark = _NOTE_MARK.fullmatch(text) and _property(run, "w:rPr", "w:vertAlign") == "superscript"
        if not is_mark and _property(run, "w:rPr", "w:vanish") in (None, "0", "false"):
            pieces.append(text)
    return "".join(pieces)


def _table(table: _Element, headings: set[str]) -> Iterator[Block]:
    if next(table.iterdescendants(_TABLE), None) is not None:  # the outer one only lays out the page
        for cell in _within(table, _CELL):
            yield from _blocks(cell, headings)
        return
    rows = []
    above: dict[int, str] = {}
    for row in _within(table, _ROW):
        column = int(_property(row, "w:trPr", "w:gridBefore") or 0)
        cells = []
        for cell in _within(row, _CELL):
            if _property(cell, "w:tcPr", "w:vMerge") not in ("", "continue"):
                above[column] = " ".join(map(_text, _within(cell, _PARAGRAPH)))
            width = int(_property(cell, "w:tcPr", "w:gridSpan") or 1)
            text = above.get(column, "")
            indent = 0 if column else indent_of(text) + _paragraph_indent(cell)
            cells.append(Cell(text, column, column := column + width, indent=indent))
        rows.append(Row(tuple(cells)))
    yield Table(tuple(rows), headed=next(table.iter(qn("w:tblHeader")), None) is not None)
    yield from _boxes(table, headings)


def _paragraph_indent(cell: _Element) -> int:
    """That of the first line, which a hanging indent leaves where it is."""
    found = cell.find(f"{_PARAGRAPH}/{qn('w:pPr')}/{qn('w:ind')}")
    given = {} if found is None else found.attrib
    left, start, first, hanging = (
        int(twips) if (twips := str(given.get(qn(f"w:{side}"), ""))).isdigit() else 0
        for side in ("left", "start", "firstLine", "hanging")
    )
    return max(0, left + start + first - hanging) // _TWIPS_A_SPACE


def _property(element: _Element, group: str, name: str) -> str | None:
    """None if it is not set, and "" if it is set without a value."""
    found = element.find(f"{qn(group)}/{qn(name)}")
    return None if found is None else str(found.get(_VALUE, ""))
