"""What a format must offer for its files to be fixed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

_TOKEN = re.compile(r"\d(?:[\d.,]*\d)?|[^\W\d]+|\s+|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    end: int
    text: str


class Unchangeable(Exception):
    """The format cannot take an edit. The message says why, and follows "not changed:"."""


class Editable(Protocol):
    text: str  # what the file shows, roughly in reading order

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """The whole file with these edits of `text`, which do not overlap. It leaves the original as it is."""
        ...


def narrowed(text: str, edit: Edit) -> list[Edit]:
    """The same change to only the numbers and words that differ, so that the formatting between them stays.

    None is a bare insertion, which would have no formatting to take.
    """
    old, new = list(_TOKEN.finditer(text, edit.start, edit.end)), _TOKEN.findall(edit.text)

    def alike(one: re.Match[str], other: str) -> bool:
        return one[0] == other or (one[0].isspace() and other.isspace())

    if len(old) == len(new):
        return [Edit(*one.span(), other) for one, other in zip(old, new, strict=True) if not alike(one, other)]
    for side in (0, -1):
        while len(old) > 1 and new and alike(old[side], new[side]):
            del old[side], new[side]
    return [Edit(old[0].start(), old[-1].end(), "".join(new))]
