"""Turns the paragraphs and tables of any format into a document of passages."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise

from truenib.index.document import Document, Passage, SourceError
from truenib.index.readers.blocks import Block, Content, Paragraph
from truenib.index.readers.limits import MOST_PASSAGES
from truenib.index.readers.pieces import pieces
from truenib.index.readers.tables.context import contexts_of
from truenib.index.readers.tables.facts import read_table
from truenib.index.readers.tables.units import is_note

_LONGEST_TITLE = 200
_TWO_WORDS = re.compile(r"[^\W\d]{2}\S{0,9}\s|\s\S{0,9}[^\W\d]{2}|[\u3040-\u9fff]{4}")
_STATES_FIGURE = re.compile(r"[$€£¥]\s?\d|\d\s?(?:%|percent|[mb]illion)|\d,\d{3}|\b\d+ [a-z]{3}")
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LIST_MARK = re.compile(r"(?:[-*+–·‣]|\d{1,2}[.)])\s+")


def document_of(content: Content, uri: str, name: str) -> Document:
    """`name` serves as the title if the content has none."""
    passages = []
    for passage in chain(content.passages, passages_of(content.blocks)):
        passages.append(passage if passage.text.isprintable() else replace(passage, text=_printable(passage.text)))
        if len(passages) > MOST_PASSAGES:
            raise SourceError(f"it holds more than the limit of {MOST_PASSAGES:,} facts; split it into smaller files")
    if not passages:
        raise SourceError("it holds no text")
    first = content.blocks[0] if content.blocks else None
    opening = first.text if isinstance(first, Paragraph) and first.heading and not first.cell else None
    title = _printable(content.title or opening or name)[:_LONGEST_TITLE]
    return Document(
        uri, title, tuple(passages), content.date, content.company or _registrant(passages), content.tickers
    )


def _printable(text: str) -> str:
    """A source must not be able to send commands to the terminal that shows it."""
    return " ".join(_CONTROL.sub(" ", text).replace("\xad", "").split())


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
    contexts = contexts_of(blocks)
    for number, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            yield block
        else:
            yield from read_table(block, contexts[number])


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
            line = paragraph.line and paragraph.line + bisect_right(paragraph.wraps, start)
            page = paragraph.page and paragraph.page + bisect_right(paragraph.turns, start)
            yield Passage(text, heading, line, page, paragraph.cell, paragraph.ocr)
