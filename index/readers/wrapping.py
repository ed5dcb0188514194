"""Joins lines that were only broken because the page, or the e-mail that they were pasted from, was narrow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from truenib.index.readers.blocks import Block, Paragraph
from truenib.index.readers.tables.units import is_note

LIST_ITEM = re.compile(r"(?:[-*+–]\s|[•·●▪◦‣]|(?:\d{1,2}|[a-z])[.)]\s|\(\d{1,2}\) [A-Z])")
_UNFINISHED = re.compile(r"(?:[,$]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|was|were|is|are|than))$")
_WIDTHS_OF_WRAPPED_TEXT = range(30, 201)
_LONGEST_HEADING = 80


def unwrapped(lines: list[Paragraph]) -> Iterator[Paragraph]:
    """Takes lines that follow each other with no gap, and gives the paragraphs that they make."""
    width = max(len(line.text) for line in lines)
    return _joined_where([_is_wrapped(a.text, b.text, width) for a, b in pairwise(lines)], lines)


def rejoined(blocks: list[Block]) -> list[Block]:
    """For formats that mark their paragraphs: there, only a long line that stops mid-sentence betrays wrapping."""
    result: list[Block] = []
    for is_prose, group in groupby(blocks, lambda block: isinstance(block, Paragraph) and not block.heading):
        if not is_prose:
            result += group
            continue
        lines = [block for block in group if isinstance(block, Paragraph)]
        breaks = [_breaks_off(a.text, b.text) for a, b in pairwise(lines)]
        wrapped_throughout = sum(breaks) >= max(2, len(lines) / 4)
        result += unwrapped(lines) if wrapped_throughout else _joined_where(breaks, lines)
    return result


def _joined_where(goes_on: list[bool], lines: list[Paragraph]) -> Iterator[Paragraph]:
    ends = [number for number, joins in enumerate([*goes_on, False], 1) if not joins]
    return (_joined(lines[start:end]) for start, end in pairwise([0, *ends]))


def is_unfinished(line: str) -> bool:
    return bool(_UNFINISHED.search(line[-8:]))


def looks_like_heading(text: str) -> bool:
    return (
        len(text) <= _LONGEST_HEADING and text[:1].isupper() and not re.search(r"[.,;!?\"”]$|: |[a-z)]:$|[$€£%]", text)
    )


def _breaks_off(line: str, following: str) -> bool:
    if len(line) not in _WIDTHS_OF_WRAPPED_TEXT or line.endswith((".", ":", "!", "?", '."', ".”")):
        return False
    return _is_wrapped(line, following, len(line) if len(line) > 60 and not following[0].isupper() else 0)


def _is_wrapped(line: str, following: str, width: int) -> bool:
    unfinished = is_unfinished(line)
    if LIST_ITEM.match(following):
        return unfinished and following[0].isdigit() and not line.endswith((",", "and", "or"))
    if following.startswith("(") and is_note(following):
        return unfinished
    if unfinished or (following[0].islower() and not line.endswith((".", ":"))):
        return True
    next_word_did_not_fit = len(line) + 1 + len(following.partition(" ")[0]) > 0.8 * width
    capitalised = all(not word[0].islower() or len(word) < 4 for word in line.split())
    subtitled = looks_like_heading(following) and len(line) < 60 and len(following) < 0.6 * width
    titles = looks_like_heading(line) and (capitalised or subtitled)
    return width in _WIDTHS_OF_WRAPPED_TEXT and next_word_did_not_fit and not titles


def _joined(lines: list[Paragraph]) -> Paragraph:
    if len(lines) == 1:
        return lines[0]
    # A soft hyphen goes with the line break; a hard one, as in "year-end", stays.
    texts = [
        line.text[:-1] if line.text.endswith("\xad") else line.text + " " * (not re.fullmatch(r"\w-", line.text[-2:]))
        for line in lines
    ]
    first = lines[0]
    wraps: list[int] = []
    turns: list[int] = []
    for offset, line in zip(accumulate(map(len, texts), initial=0), lines, strict=False):
        wraps += [offset] * ((line.line or 0) - (first.line or 0) - len(wraps))
        wraps += [offset + wrap for wrap in line.wraps]
        turns += [offset] * ((line.page or 0) - (first.page or 0) - len(turns))
    ocr = any(line.ocr for line in lines)
    return replace(first, text="".join(texts).rstrip(), wraps=tuple(wraps), turns=tuple(turns), ocr=ocr)
