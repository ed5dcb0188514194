"""What statisticians and spec sheets print with a number, or in its place: "12.3 E", "..", "51 days"."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from truenib.index.readers.blocks import Cell, Row
from truenib.index.readers.tables.kinds import Kind, is_unit, kind_of
from truenib.index.readers.tables.values import Value, is_placeholder, value_of, year_of

# Not a small "p", which is as often pence.
_FLAGGED = re.compile(r"(?P<number>[-−+(]?\d[\d,. ]{0,20}%?\)?)(?: ?[ᴱᵉᵖʳ]| [EePRr]|(?<=[.,]\d)E| ?\([EePpRr]\))[*†‡]*")
_WITHHELD = {".", "..", "...", "…", "F", "X", "x", "[x]", "[c]", "[z]", "n.p.", "tbc", "TBC", "tbd", "TBD"}
_WITH_WORD = re.compile(r"(?P<number>.*?[\d)]) ?(?P<word>[^\W\d][\w ²]{0,20})")
_INEXACT = re.compile(r"[<>≤≥~] ?[\d.]+%?|\(?-?[\d.]+ ?(?:, ?-?\d+\.|\(SD|±).*")


def without_flags(rows: list[Row]) -> list[Row]:
    """Only in a column of numbers: elsewhere "F" is a sex, and "12 E" a seat."""
    texts = {cell.text for row in rows for cell in row.cells[1:] if len(cell.text) < 30}
    bare = dict.fromkeys(texts & _WITHHELD, "-")
    for found in filter(None, map(_FLAGGED.fullmatch, texts)):
        if value_of(number := found["number"].strip()) and not year_of(number):
            bare[found[0]] = number
    if not bare:
        return rows
    numbers = Counter[float]()
    for cell in (cell for row in rows for cell in row.cells[1:] if bare.get(cell.text) != "-"):
        numbers[cell.left] += 1 if value_of(cell.text) or "." in bare.get(cell.text, "") else 0

    def cleared(cell: Cell) -> Cell:
        return replace(cell, text=bare[cell.text]) if cell.text in bare and numbers[cell.left] else cell

    return [replace(row, cells=(*row.cells[:1], *map(cleared, row.cells[1:]))) for row in rows]


@lru_cache(maxsize=4096)
def measured(text: str) -> tuple[Value, str] | None:
    """A number and the unit after it."""
    found = _WITH_WORD.fullmatch(text) if len(text) < 40 else None
    if not found or not (value := value_of(found["number"])) or value.sign or year_of(found["number"]):
        return None
    word = found["word"]
    is_known = is_unit(word) or kind_of(word) in (Kind.POINTS, Kind.BASIS_POINTS, Kind.TIMES)
    return (value, word) if is_known else None


def is_blank(text: str) -> bool:
    """Empty, or marked as empty. An error such as "#REF!" hides a value."""
    return not text or (is_placeholder(text) and text[0] not in "#*")


def stands_for_value(text: str) -> bool:
    """No number to read, and no heading either: "n/a", "<0.1"."""
    return is_placeholder(text) or bool(_INEXACT.fullmatch(text) and not value_of(text))
