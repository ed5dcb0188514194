"""The parts of a draft that are not prose: front matter, code fences, inline code and URLs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from truenib.index.language.blanks import BRACKETED

_FRONT_MATTER = re.compile(r"\ufeff?(---|\+\+\+)[ \t]*\r?\n(?=[\w\"'#\[-]|\Z)")
_FRONT_MATTER_END = re.compile(r"\n(?:---|\+\+\+|\.\.\.)[ \t]*(?=\r?\n|\Z)")
_FRONT_MATTER_SO_FAR = re.compile(r"(?:(?:[\w-]+ ?[:=]|[ \t-]).*\n)*+.*\Z")
_FENCE = re.compile(r"[ \t>]*(?:[-*+] |\d+\. )?(`{3,}(?=[^`\n]*$)|~{3,})([^\n]*)", re.MULTILINE)
_INLINE = re.compile(
    r"(?P<ticks>`+)(?:[^\n]*?[^`\n](?P=ticks)(?!`)(?P<closed>)|[^\n]*)"
    r"|\]\([^)\s]*(?P<shut>\))?"
    r"|\b(?:[a-z][a-z0-9+]{1,15}://|www\.|mailto:)[^\s<>]*"
)
_DECORATION = re.compile(
    r"^\[(?:\^[\w-]+\]:|\d+\] |[^\]\n]{1,99}\]: ).*|\[\^[\w-]{1,40}\]|\[\d{1,3}\]"
    r"|\(\[?Source: (?:[^()\n]|\([^()\n]*\))*\)"
    rf"|(?<=[a-z])\(\d\)|\*\*|(?<![$€£¥₹_])__(?!_*%)|(?<=\S)\*|\*(?=\S)|(?!{BRACKETED})[\[\\]",
    re.MULTILINE,
)
_COMMENT = re.compile(r"<!--.{0,4000}?-->", re.DOTALL)
_PIECE = 10_000  # characters
LONGEST_LINE = 4000
LONGEST_FRONT_MATTER = 20_000
_LONGEST_HEADING = 200


def in_prose(text: str, offset: int) -> bool:
    """Whether what is typed at `offset` is prose."""
    if any(start <= offset <= end for start, end in _blocks(text, offset)):
        return False
    window = max(0, offset - LONGEST_LINE)
    line = max(window, text.rfind("\n", window, offset) + 1)
    for match in _INLINE.finditer(text, line, offset + LONGEST_LINE):
        if match.start() >= offset:
            break
        still_open = match["closed"] is None and match["shut"] is None
        if offset < match.end() + still_open:
            return False
    return True


def non_prose_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each, in order and without overlap."""
    spans: list[tuple[int, int]] = []
    prose = 0
    for start, end in [*_blocks(text, len(text)), (len(text), len(text))]:
        spans += (match.span() for match in _matches(_INLINE, text, prose, start))
        spans.append((start, end))
        prose = end
    return spans[:-1]


def prose_of(text: str) -> str:
    """The text at the same offsets, with spaces for all that is not prose and for citations and emphasis."""
    text = _blanked(text, non_prose_spans(text))
    text = _blanked(text, (comment.span() for comment in _COMMENT.finditer(text)))
    return _blanked(text, (match.span() for match in _matches(_DECORATION, text, 0, len(text))))


def abridged(text: str) -> str:
    """All that matters to what follows: the first line, the last title and heading, and a fence that is still open."""
    blocks = list(_blocks(text, len(text)))
    prose = text
    if blocks:  # a comment in code is no heading
        edges = [0, *(edge for block in blocks for edge in block), len(text)]
        prose = "\n".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    starts = sorted({0, prose.rfind("\n# ") + 1, prose.rfind("\n#") + 1})
    lines = [prose[start : start + _LONGEST_HEADING].partition("\n")[0] for start in starts]
    head = "".join(f"{line}\n\n" for line in lines)
    fence = _FENCE.match(text, blocks[-1][0]) if blocks and blocks[-1][1] == len(text) else None
    return f"{head}{fence[1]}\n" if fence else head


def _matches(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """For a pattern within a line. One search of a long draft would hold the interpreter while a writer waits."""
    while start < end:
        stop = text.find("\n", start + _PIECE, end) + 1 or end
        yield from pattern.finditer(text, start, stop)
        start = stop


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        pieces += text[position:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))
        position = end
    return "".join(pieces) + text[position:]


def _blocks(text: str, until: int) -> Iterator[tuple[int, int]]:
    """Front matter and the fenced blocks that begin before `until`. One that is never closed runs to the end."""
    position = _front_matter_end(text)
    if position:
        yield 0, position
    opening = None
    for fence in _fences(text, position, until):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None
    if opening:
        yield opening.start(), len(text)


def _fences(text: str, start: int, until: int) -> list[re.Match[str]]:
    fences = []
    for mark in "`~":
        at = text.find(mark, start, until)  # the search for one character is by far the quickest
        while at >= 0:
            if text.startswith(mark * 3, at) and (fence := _FENCE.match(text, text.rfind("\n", 0, at) + 1)):
                fences.append(fence)
            line_end = text.find("\n", at, until)
            at = text.find(mark * 3, line_end, until) if line_end >= 0 else -1
    return sorted({fence.start(): fence for fence in fences}.values(), key=re.Match.start)


def _front_matter_end(text: str) -> int:
    opening = _FRONT_MATTER.match(text)
    if opening is None:
        return 0
    if closing := _FRONT_MATTER_END.search(text, opening.end() - 1, LONGEST_FRONT_MATTER):
        return closing.end()
    being_typed = len(text) < LONGEST_FRONT_MATTER and _FRONT_MATTER_SO_FAR.match(text, opening.end())
    return len(text) if being_typed else 0
