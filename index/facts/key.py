"""What a number is a number of, in the terms that hard constraints compare."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

from truenib.index.language.attribution import Origin
from truenib.index.language.figure import Bound, RangeEnd
from truenib.index.language.intervals import Calendar, Interval
from truenib.index.language.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Key:
    """The entity is its document's, and the dimensions are the words of its labels or its sentence."""

    intervals: tuple[Interval, ...] = ()  # the likeliest first; none if it holds for no period in particular
    origin: Origin = Origin.HEADING  # of the first of them
    calendar: Calendar = Calendar()  # noqa: RUF009 (immutable)
    issued: Interval | None = None  # the period that its document reports on
    measure: str = ""  # the usual name, if it is a common one
    narrowed: bool = False  # to a part of the business: a region's revenue
    kind: str = ""  # "flow", "balance" or "ratio", where the words tell
    scenario: Scenario = Scenario.ACTUAL
    scenarios: Scenario = Scenario.ACTUAL  # all that it may be
    is_change: bool = False
    may_be_level: bool = True  # "Price increase" may name a change, or a thing that has a level
    against_plan: bool = False
    adjusted: bool = False
    per_share: bool = False
    bound: Bound = ""
    range_end: RangeEnd = ""
    in_series: bool = False  # its table gives the same thing for other periods
    is_latest: bool = True  # and none of those is later
    is_prose: bool = False
    is_record: bool = False  # a line of an export, such as one order

    def to_json(self) -> dict[str, Any]:
        """Without what is as usual."""
        return {field.name: value for field in _FIELDS if (value := getattr(self, field.name)) != field.default}

    @classmethod
    def from_json(cls, given: dict[str, Any]) -> Key:
        return cls(**{name: _TYPES[name](value) if name in _TYPES else value for name, value in given.items()})


_FIELDS = fields(Key)
_TYPES: dict[str, Any] = {
    "intervals": lambda given: tuple(map(Interval._make, given)),
    "origin": Origin,
    "calendar": Calendar._make,
    "issued": Interval._make,
    "scenario": Scenario,
    "scenarios": Scenario,
}
