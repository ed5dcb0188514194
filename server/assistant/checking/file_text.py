"""The paragraphs and tables of a file as one text in the checker's Markdown, and the way back to each line and page."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from truenib.index.readers.blocks import Block, Paragraph
from truenib.server.assistant.checking.pipe_tables import PipeTable, pipe_tables

# In Markdown these would open code, a comment, a link's address or a footnote, and so hide what follows.
_HIDING = re.compile(r"`|~{3,}|<!--|\](?=[(:])|^\[(?=\d+\] )|\((?=\[?Source: [^)]*(?:[$€£¥%]|\d,\d{3}))")
_OPENS_BLOCK = re.compile(r"^[#|]+")


class FileText:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._starts: list[int] = []
        self._paragraphs: list[Paragraph] = []
        printed, checked, length = [], [], 0
        for mark, paragraph, text, ending in _lines(blocks):
            self._starts.append(length + len(mark))
            self._paragraphs.append(paragraph)
            printed.append(mark + paragraph.text + ending)
            checked.append(mark + _HIDING.sub(_spaces, text) + ending)
            length += len(printed[-1])
        self.printed = "".join(printed)
        self.checked = "".join(checked)  # at the same offsets

    def paragraph_at(self, offset: int) -> tuple[Paragraph, int]:
        """It, and where it starts."""
        nth = max(bisect_right(self._starts, offset) - 1, 0)
        return self._paragraphs[nth], self._starts[nth]


def _lines(blocks: Iterable[Block]) -> Iterator[tuple[str, Paragraph, str, str]]:
    """For each paragraph and row: its Markdown mark, itself, its text for the checker, and what ends it."""
    items = (item for block in blocks for item in ([block] if isinstance(block, Paragraph) else pipe_tables(block)))
    for nth, item in enumerate(items):
        if isinstance(item, PipeTable):
            *lines, last = item.lines
            yield from (("", line, line.text, "\n") for line in lines)
            yield "", last, last.text, "\n\n"
        else:
            mark = ("## " if nth else "# ") if item.heading else ""
            yield mark, item, _OPENS_BLOCK.sub(_spaces, item.text), "\n\n"


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
