"""A column of dates. Whether the day or the month comes first is decided for all of it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from enum import Enum, auto
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from truenib.index.facts.export import Days
from truenib.index.language.lists import any_of
from truenib.index.language.periods import MONTH, YEAR, find_periods, period_of
from truenib.index.language.words import WEEKDAYS
from truenib.index.readers.exports.grid import Texts
from truenib.index.readers.tables.marks import is_blank
from truenib.index.readers.tables.serial_dates import NAMES_DATES, serial_date

_TIME = re.compile(
    r"(?:T|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AaPp][Mm])? ?(?:[A-Z]{1,4})? ?(?:[-+][\d:]{2,5})?$"
)
_WEEKDAY = re.compile(rf"^{any_of([*WEEKDAYS, *(day[:3] for day in WEEKDAYS)])},? ", re.IGNORECASE)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?({YEAR}|\d\d)")
_YEAR_FIRST = re.compile(rf"({YEAR})[-/.](\d\d?)(?:[-/.](\d\d?))?")
_COMPACT = re.compile(rf"({YEAR})(\d\d)(\d\d)?")
_SPELLED = re.compile(rf"(\d\d?)[-/ ]?({MONTH})[-/ ]?({YEAR}|\d\d)", re.IGNORECASE)
_LONGEST = 60
_NONE = np.datetime64("NaT", "D")

_Parts = tuple[int, int, int]  # year, month and day. The day is 0 where only a month is named


class Order(Enum):
    DAY_FIRST = auto()
    MONTH_FIRST = auto()


def is_date(text: str, heading: str = "") -> bool:
    return any(_readings(_bare(text), bool(NAMES_DATES.fullmatch(heading))))


class DateColumn:
    def __init__(self, heading: str, texts: Texts) -> None:
        self._heading = heading
        bare: dict[str, int] = {}  # timestamps are all distinct, but their days are few
        codes = np.array([bare.setdefault(_bare(text), len(bare)) for text in texts.distinct])[texts.codes]
        is_headed = bool(NAMES_DATES.fullmatch(heading))
        readings = [_readings(text, is_headed) for text in bare]
        self._is_filled = np.array([not is_blank(text) for text in bare])[codes]
        self._is_month = np.array([bool(first and not first[2]) for first, _ in readings])[codes]
        self._day_first, self._month_first = (_days(parts)[codes] for parts in zip(*readings, strict=True))
        self._is_dotted = any("." in text and _YEAR_LAST.fullmatch(text) for text in bare)

    @property
    def shown(self) -> set[Order]:
        """The orders in which alone some value is a date."""
        day_first, month_first = ~np.isnat(self._day_first), ~np.isnat(self._month_first)
        only = {Order.DAY_FIRST: day_first & ~month_first, Order.MONTH_FIRST: month_first & ~day_first}
        return {order for order, rows in only.items() if rows.any()}

    def read(self, name: str, letter: str, elsewhere: set[Order]) -> Days:
        """`elsewhere` is what the table's other columns show."""
        orders = self.shown or elsewhere or self._implied()
        one, other = self._day_first, self._month_first
        if len(orders) == 1:
            days = one if Order.DAY_FIRST in orders else other
        else:
            days = np.where(np.isnat(one), other, np.where(np.isnat(other) | (one == other), one, _NONE))
        is_monthly = bool(2 * np.count_nonzero(self._is_month) > np.count_nonzero(self._is_filled))
        days = np.where(self._is_month == is_monthly, days, _NONE)
        known = days[~np.isnat(days)]
        # A spreadsheet turns "Jul-26" into the first of July.
        is_monthly |= period_of(self._heading).months == 1 and bool((known == known.astype("M8[M]")).all())
        return Days(name, letter, days, int(np.count_nonzero(self._is_filled & np.isnat(days))), is_monthly)

    def _implied(self) -> set[Order]:
        if self._is_dotted:
            return {Order.DAY_FIRST}
        both = {Order.DAY_FIRST: self._day_first, Order.MONTH_FIRST: self._month_first}
        return {order for order, days in both.items() if _is_sorted(days)}


def _is_sorted(days: NDArray[np.datetime64]) -> bool:
    steps = np.diff(days[~np.isnat(days)].astype(np.int64))
    return bool((steps >= 0).all() or (steps <= 0).all())


def _bare(text: str) -> str:
    return _TIME.sub("", text) if ":" in text and len(text) < _LONGEST else text


@lru_cache(maxsize=1 << 14)
def _readings(text: str, is_headed: bool) -> tuple[_Parts | None, _Parts | None]:
    """With the day first, and with the month first. Under a heading that calls for dates, bare digits may be one."""
    if len(text) > _LONGEST or text.isalpha():
        return None, None
    text = _WEEKDAY.sub("", " ".join(text.split()))
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), period_of(f"1/1/{found[4]}").year or 0
        return (_valid(year, second, first), _valid(year, first, second)) if first and second else (None, None)
    parts = None
    if found := _YEAR_FIRST.fullmatch(text) or (_COMPACT.fullmatch(text) if is_headed else None):
        is_number = "." in text and not found[3]
        parts = None if is_number else _valid(int(found[1]), int(found[2]), int(found[3] or 0))
    elif is_headed and (day := serial_date(text)):
        parts = (day.year, day.month, day.day)
    elif any(map(str.isalpha, text)) or "/" in text or "-" in text[1:]:
        parts = _spelled("-".join(found.groups()) if (found := _SPELLED.fullmatch(text)) else text)
    return parts, parts


def _spelled(text: str) -> _Parts | None:
    mentions = find_periods(text)
    if len(mentions) != 1 or mentions[0].end - mentions[0].start < len(text):
        return None
    period = mentions[0].period
    if not (period.year and period.month) or period.months != (None if period.day else 1):
        return None
    return _valid(period.year, period.month, period.day or 0)


def _valid(year: int, month: int, day: int) -> _Parts | None:
    with suppress(ValueError):
        date(year, month, day or 1)
        return year, month, day
    return None


def _days(parts: Iterable[_Parts | None]) -> NDArray[np.datetime64]:
    return np.array([one and date(one[0], one[1], one[2] or 1) for one in parts], "M8[D]")
