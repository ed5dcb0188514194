"""A slide's tiles: a number on a line of its own, with what it is a number of below or above it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from truenib.index.readers.tables.marks import measured
from truenib.index.readers.tables.values import value_of, year_of

_LONGEST_LABEL = 80
_STATES_FIGURE = re.compile(r"[$€£₹] ?\d|\d ?%|^[-+▲▼↑↓]|^(?:vs|up|down)\b|\.$", re.IGNORECASE)


@dataclass(slots=True)
class Box:
    lines: list[str]
    left: int
    top: int
    width: int
    height: int


def tiles_of(boxes: list[Box]) -> dict[int, tuple[str, str]]:
    """The label and the value, by the box that holds the value. Both lines are taken out of their boxes."""
    values = {number: box for number, box in enumerate(boxes) if sum(map(_is_value, box.lines)) == 1}
    if _count_steps([line for box in values.values() for line in box.lines if _is_value(line)]):
        return {}
    tiles = {}
    for number, box in values.items():
        value = next(filter(_is_value, box.lines))
        if len(box.lines) > 3 or value not in box.lines[:2]:
            continue
        holder = box if any(map(_is_label, box.lines[:2])) else _nearest_label(box, boxes)
        if holder:
            label = next(filter(_is_label, holder.lines))
            tiles[number] = (label, value)
            holder.lines.remove(label)
            box.lines.remove(value)
    return tiles


def _count_steps(values: list[str]) -> bool:
    """1, 2 and 3 over three boxes number an agenda."""
    return len(values) > 1 and set(values) == {str(number + 1) for number in range(len(values))}


def _nearest_label(value: Box, boxes: list[Box]) -> Box | None:
    """In a box of its own, straight below or above. None if there is one as near on either side."""
    near = sorted(
        (
            (max(0, box.top - value.top - value.height, value.top - box.top - box.height), number)
            for number, box in enumerate(boxes)
            if box is not value and 0 < len(box.lines) < 3 and _is_label(box.lines[0]) and _is_in_line(box, value)
            if not any(map(_is_value, box.lines))
        ),
    )
    if not near or near[0][0] > value.height or (near[1:] and near[1][0] <= 1.5 * near[0][0]):
        return None
    return boxes[near[0][1]]


def _is_in_line(one: Box, other: Box) -> bool:
    shared = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    return 2 * shared > max(one.width, other.width)


def _is_value(line: str) -> bool:
    return bool(value_of(line) or measured(line)) and not year_of(line)


def _is_label(line: str) -> bool:
    is_words = len(line) <= _LONGEST_LABEL and bool(re.search(r"[^\W\d]{2}", line))
    return is_words and not _is_value(line) and not _STATES_FIGURE.search(line)
