"""A figure's value, unit and printed precision, and which values it allows or excludes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from truenib.index.language.currencies import DOLLARS

PERCENT = "%"
POINTS = "points"  # percentage points; a basis point is 0.01 of one
TIMES = "times"
SHARES = "shares"

Bound = Literal["", "about", "over", "under"]
RangeEnd = Literal["", "low", "high"]

_HALF = 0.5001  # a value halfway may be rounded either way


def is_currency(unit: str) -> bool:
    return len(unit) == 3 and unit.isupper()


@dataclass(frozen=True, slots=True)
class Figure:
    value: float  # the size, with its scale applied; prose often carries the sign in words ("a loss of")
    step: float  # what one unit of the last printed digit is worth
    unit: str  # an ISO currency code, PERCENT, POINTS, TIMES, SHARES, or "" for a count
    start: int = 0
    end: int = 0
    negative: bool = False
    scale: float = 1.0  # as printed: 1e9 for "$3.5 billion"
    bound: Bound = ""
    range_end: RangeEnd = ""
    inclusive: bool = False  # the bound admits the figure itself: "at least", "no more than", "nearly"
    near: bool = False  # the value lies close to the bound: "just over", "nearly"
    in_words: bool = False  # "eight", "two million", "a third"
    is_fraction: bool = False  # "a third", "one in five"
    any_dollar: bool = False  # a bare "$" or "dollars"; the unit is then USD
    error: float = 0  # of a calculated figure: how far the rounding of its inputs may have moved it
    is_blank: bool = False  # "£xx million": it has a unit and a scale, and no value yet

    @property
    def is_money(self) -> bool:
        return is_currency(self.unit)

    @property
    def kind(self) -> str:
        """Figures of different kinds never stand for each other."""
        return "money" if self.is_money else "" if self.unit == SHARES else self.unit

    def is_in(self, unit: str) -> bool:
        return unit == self.unit or (self.any_dollar and unit in DOLLARS)

    def agrees_with(self, other: Figure) -> bool:
        """In one unit, as far as both name one, and equal in size."""
        pairs = (self, other), (other, self)
        return any(a.is_in(b.unit) or (not a.unit and b.kind in ("money", "")) for a, b in pairs) and (
            self.same_size(other)
        )

    def same_size(self, other: Figure) -> bool:
        """Equal once rounded to the coarser of the two."""
        return abs(self.value - other.value) <= max(self.step, other.step) * _HALF

    def allows(self, value: float) -> bool:
        """Whether this is a fair way to put the size `value`. "More than 5" is true of 700, and not fair."""
        if self.bound == "about":
            return abs(value - self.value) <= self._leeway(0.03, 0.1)
        if self.bound:
            beyond = self._beyond(value)
            far = max(self.step, self.value / 4, min(self._round_step, self.value / 2))
            return (beyond > 0 or (beyond == 0 and self.inclusive)) and beyond <= (
                self._leeway(0.03, 0.1) if self.near else far
            )
        return abs(value - self.value) <= self._leeway(0, 0.02 if self._is_plainly_round else 0)

    def excludes(self, value: float) -> bool:
        """Whether the size `value` makes the statement false. A value may be neither allowed nor excluded."""
        if self.bound == "about":
            return abs(value - self.value) > self._leeway(0.05, 0.15)
        if self.near:
            return not -self.step * _HALF * self.inclusive <= self._beyond(value) <= self._leeway(0.1, 0.25)
        if self.bound:
            return self._beyond(value) < 0  # a source that gives the bound itself may have rounded
        if self.is_fraction:
            return abs(value - self.value) > self.step
        return abs(value - self.value) > self._leeway(0, 0.05 if self._is_plainly_round else 0.02 * self._is_amount)

    def _beyond(self, value: float) -> float:
        """How far `value` lies on the bound's true side."""
        gap = value - self.value if self.bound == "over" else self.value - value
        return 0 if abs(gap) <= self.step * 1e-6 else gap

    def _leeway(self, least: float, most: float) -> float:
        """Rounding at the last digit that is not zero, held between two shares of the value."""
        return max(self.step * _HALF, self.value * least, min(self._round_step * _HALF, self.value * most))

    @property
    def _round_step(self) -> float:
        """What one unit of the last digit that is not zero is worth. A zero after the point is meant."""
        if self.is_fraction:
            return 2 * self.step
        if self.step < self.scale * 0.99 or not self.step:
            return self.step
        digits = f"{round(self.value / self.step)}"
        return self.step * 10.0 ** (len(digits) - len(digits.rstrip("0")))

    @property
    def _is_amount(self) -> bool:
        return self.kind in ("money", "")

    @property
    def _is_plainly_round(self) -> bool:
        """One number in ten ends in a zero by chance, so it takes two."""
        return self._is_amount and self._round_step > 99 * self.step
