"""Cuts text into sentences, and a sentence that is too long for a fact at its most natural joints."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truenib.index.fact import LONGEST_FACT
from truenib.index.language.sentences import Span, sentence_spans

_INLINE_BULLET = re.compile(r"[^•●▪◦\s][^•●▪◦]*")
# The best joint first. None parts a number from its scale, or a date from its year.
_JOINTS = [re.compile(joint) for joint in (r"[;:] ", r", (?!\d{4})", r"(?<=[^\W\d]) (?=[^\W\d])", r"\s")]
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """A source must not be able to send commands to the terminal that shows it."""
    return " ".join((text if text.isprintable() else _CONTROL.sub(" ", text).replace("\xad", "")).split())


def pieces(text: str, longest: int = LONGEST_FACT) -> Iterator[Span]:
    for item in _INLINE_BULLET.finditer(text):
        for start, end in sentence_spans(item[0]):
            yield from _fitted(text, item.start() + start, item.start() + end, longest)


def _fitted(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    while end - start > longest:
        # Cutting near the middle of a short remainder leaves no stub.
        limit = start + min(longest, (end - start) * 2 // 3)
        cuts = (
            max((m.end() for m in joint.finditer(text, start + longest // 4, limit)), default=0) for joint in _JOINTS
        )
        cut = next(filter(None, cuts), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
    yield start, end
