"""A figure's value, unit and printed precision, and when two figures say the same."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

PERCENT = "%"
POINTS = "points"  # percentage points; a basis point is 0.01 of one
TIMES = "times"
SHARES = "shares"

Bound = Literal["", "about", "over", "under"]
RangeEnd = Literal["", "low", "high"]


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

    @property
    def is_money(self) -> bool:
        return len(self.unit) == 3 and self.unit.isupper()

    @property
    def kind(self) -> str:
        """Figures of different kinds never stand for each other."""
        return "money" if self.is_money else "" if self.unit == SHARES else self.unit

    def agrees_with(self, other: Figure) -> bool:
        """In one unit, as far as both name one, and equal in size."""
        unnamed = any(not a.unit and b.kind in ("money", "") for a, b in ((self, other), (other, self)))
        if self.unit != other.unit and not unnamed:
            return False
        return self.same_size(other)

    def same_size(self, other: Figure) -> bool:
        """Equal once rounded to the coarser of the two."""
        return abs(self.value - other.value) <= max(self.step, other.step) * 0.5001

    def allows(self, value: float) -> bool:
        """Whether a writer may put `value` this way, given words such as "over" and round numbers such as 400."""
        gap, rounding = value - self.value, self.step * 0.5001
        if self.bound == "over":
            return -rounding <= gap <= max(self.value / 2, self.step)
        if self.bound == "under":
            return -self.value / 2 <= gap <= rounding
        if self.bound == "about":
            return abs(gap) <= max(self.value * 0.05, rounding)
        digits = f"{round(self.value / self.step)}"
        zeros = len(digits) - len(digits.rstrip("0")) if self.step >= self.scale else 0
        return abs(gap) <= max(rounding, min(rounding * 10**zeros, self.value * 0.02))
