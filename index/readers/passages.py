"""Turns the paragraphs and tables of any format into a document of passages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, pairwise

from truenib.index.document import Document, Passage, SourceError
from truenib.index.readers.blocks import Block, Content, Paragraph
from truenib.index.readers.exports.streaming import description, short_exports
from truenib.index.readers.limits import check_passages
from truenib.index.readers.pieces import pieces, printable
from truenib.index.readers.tables.context import contexts_of
from truenib.index.readers.tables.facts import read_table
from truenib.index.readers.tables.units import is_note

_LONGEST_TITLE = 200
_TWO_WORDS = re.compile(r"[^\W\d]{2}\S{0,9}\s|\s\S{0,9}[^\W\d]{2}|[\u3040-\u9fff]{4}")
_STATES_FIGURE = re.compile(r"[$€£¥]\s?\d|\d\s?(?:%|percent|[mb]illion)|\d,\d{3}|\b\d+ [a-z]{3}")
_SAYS_NOTHING = re.compile(r"exhibit [\d.]+|(?:table of )?contents|united states|(?:news|press) release", re.I)
_LIST_MARK = re.compile(r"(?:[-*+–·‣]|\d{1,2}[.)])\s+")


def document_of(content: Content, uri: str, name: str) -> Document:
    """`name` serves as the title if the content has none."""
    passages = []
    for passage in chain(content.passages, passages_of(content.blocks)):
        passages.append(passage if passage.text.isprintable() else replace(passage, text=printable(passage.text)))
        check_passages(len(passages))
    exports = (*content.exports, *short_exports(content.blocks))
    passages += map(description, content.exports if passages else exports)
    if not passages:
        raise SourceError("it holds no text")
    title = printable(content.title or _opening_heading(content.blocks) or name)[:_LONGEST_TITLE]
    company = content.company or _registrant(passages)
    return Document(uri, title, tuple(passages), content.date, company, content.tickers, exports)


def _opening_heading(blocks: list[Block]) -> str | None:
    """The heading with which the text begins. If that is only "Exhibit 99.1" or the like, the first real headline."""
    headings = [block for block in blocks[:20] if isinstance(block, Paragraph) and block.heading and not block.cell]
    if not headings or headings[0] is not blocks[0]:
        return None
    if not _SAYS_NOTHING.fullmatch(headings[0].text):
        return headings[0].text
    return next((heading.text for heading in headings[1:] if heading.text.count(" ") > 4), None)


def _registrant(passages: list[Passage]) -> str | None:
    """The cover of an SEC filing prints the company's name above "(Exact name of registrant ...)"."""
    for above, passage in pairwise(passages[:30]):
        name, found, _ = passage.text.partition("(Exact name of ")
        name = name.strip() or (passage.heading if passage.heading != above.heading else above.text)
        if found and len(name) < 80:
            return name
    return None


def items_of(blocks: list[Block]) -> Iterator[Paragraph | Passage]:
    """The paragraphs as they are, and a passage for each row of a table."""
    contexts, numbers = contexts_of(blocks), count()
    for number, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            yield block
        else:
            yield from read_table(block, contexts[number], numbers)


def passages_of(blocks: list[Block]) -> Iterator[Passage]:
    heading = ""
    only_headings = all(isinstance(block, Paragraph) and block.heading for block in blocks)
    for item in items_of(blocks):
        if isinstance(item, Passage):
            yield item if item.heading else replace(item, heading=heading)
            continue
        if not item.heading or only_headings or _STATES_FIGURE.search(item.text):
            yield from _sentences(item, heading)
        if item.heading:
            heading = item.text[:_LONGEST_TITLE]


def _sentences(paragraph: Paragraph, heading: str) -> Iterator[Passage]:
    for start, end in pieces(paragraph.text):
        mark = _LIST_MARK.match(paragraph.text, start, end)
        text = paragraph.text[mark.end() if mark else start : end]
        if _TWO_WORDS.search(text) and not (text.startswith("(") and is_note(text)):
            line = paragraph.line_at(start)
            page = paragraph.page_at(start)
            yield Passage(text, heading, line, page, paragraph.cell, paragraph.ocr)
