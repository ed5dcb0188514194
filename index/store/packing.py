"""The readings of one passage as JSON. Those of a row are much alike, so each holds only what differs from the last."""

from __future__ import annotations

import json
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from truenib.index.facts.key import Key
from truenib.index.facts.reading import Reading

# Part of the format: a field is stored under its position, so a new one goes at the end.
_FIELDS = (
    "value", "step", "unit", "rows", "columns", "captions", "table", "cell", "span", "start", "end", "concept",
    "restated_from", "key",
)  # fmt: skip
_values = attrgetter(*_FIELDS)
_BLANK = Reading(0.0, 1.0, "")
_encode = json.JSONEncoder(separators=(",", ":"), default=Key.to_json).encode


def packed(readings: Sequence[Reading]) -> str | None:
    """Each reading is a bit mask of the fields that differ, followed by their values."""
    entries = []
    last = _values(_BLANK)
    for values in map(_values, readings):
        changed = [number for number, value in enumerate(values) if value != last[number]]
        entries.append([sum(1 << number for number in changed), *(values[number] for number in changed)])
        last = values
    return _encode(entries) if entries else None


def unpacked(text: str | None) -> tuple[Reading, ...]:
    readings = []
    values: dict[str, Any] = dict(zip(_FIELDS, _values(_BLANK), strict=True))
    for mask, *changes in json.loads(text or "[]"):
        names = (name for number, name in enumerate(_FIELDS) if mask >> number & 1)
        for name, value in zip(names, changes, strict=True):
            values[name] = Key.from_json(value) if name == "key" else tuple(value) if type(value) is list else value
        readings.append(Reading(**values))
    return tuple(readings)
