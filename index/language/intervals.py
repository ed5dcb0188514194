"""Puts a period on a calendar, so that periods can be equal, contain one another, or be apart."""

from __future__ import annotations

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from truenib.index.language.periods import MONTHS, Period

# These stand in where nothing names the year ("September"), or the period at all ("the quarter").
NO_YEAR, NO_DATE = 400, 200
_LAST_DAYS = 24  # a date from here on closes its month, as a year of 52 weeks does
_FIRST_DAYS = 7  # and one up to here may close the month before
_WEEK, _SOME_DAY = 100, 99


class Calendar(NamedTuple):
    year_end: int = 12  # a month
    lag: int = 0  # 1 where "fiscal 2023" ends early in 2024
    split: bool = False  # its years are named "2025-26", so that a bare "2025" is the calendar's
    known: bool = False  # a source shows it

    def end_of(self, year: int) -> int:
        return 12 * (year + self.lag) + self.year_end - 1

    def closing(self, month: int, length: int) -> int:
        """The last month of the quarter, half or year that holds this one."""
        return month + (self.year_end - 1 - month) % length


class Interval(NamedTuple):
    first: int  # months are counted from January of the year 0
    last: int
    day: int = 0  # of the month, for a date; past `_WEEK`, a week of the year
    point: bool = False  # a moment, at which only a balance has a value
    to_date: bool = False
    by_name: bool = False  # "Q3" or "FY26", which is other months on another calendar

    @property
    def months(self) -> int:
        return self.last - self.first + 1

    @property
    def has_year(self) -> bool:
        return self.last >= 24 * NO_YEAR

    @property
    def is_floating(self) -> bool:
        return self.last < 12 * (NO_YEAR + NO_DATE) // 2

    @property
    def closes(self) -> int | None:
        """The month at whose end it stops."""
        if not self.day or _LAST_DAYS <= self.day <= 31:
            return self.last
        return self.last - 1 if self.day <= _FIRST_DAYS else None

    def shifted(self, months: int) -> Interval:
        return self._replace(first=self.first + months, last=self.last + months)


class Relation(Enum):
    """Of a source's interval to the one that is asked for."""

    SAME = auto()
    SAME_END = auto()  # the two have the same closing balance, and different flows
    INSIDE = auto()
    AROUND = auto()
    APART = auto()


@lru_cache(maxsize=16384)
def locate(periods: tuple[Period, ...], calendar: Calendar, ahead: bool = False) -> tuple[Interval, ...]:
    """What the last period may mean, the likeliest first, given those that were set before it.

    `ahead`: it is a forecast's, so that a bare "June" is the next one.
    """
    if not periods:
        return ()
    *outer, period = periods
    around = next(iter(locate(tuple(outer), calendar)), None)
    if not period:
        return (around,) if around else ()
    found = _spans(period, around, calendar, ahead)
    if period.edge > 0:
        found = [one if one.day else Interval(one.last, one.last, point=True) for one in found]
        if period.months == 12 and not period.year and around and found[0].last > around.last and not ahead:
            found = [found[0].shifted(-12), found[0]]  # the last year end, and not the one to come
    elif period.edge < 0:
        found = [Interval(one.first - 1, one.first - 1, point=True) for one in found]
    names_it = (
        period.fiscal
        or period.nth_month
        or period.quarter
        or period.to_date
        or (not period.year and (not around or around.by_name))
    )
    return tuple(dict.fromkeys(one._replace(by_name=bool(names_it and not period.month)) for one in found))


def relation(asked: Interval, given: Interval) -> Relation:
    if asked.has_year != given.has_year and not (asked.is_floating or given.is_floating):
        yearless = given if asked.has_year else asked
        if yearless.last < 12 * NO_YEAR - 11:  # "September last year", with nothing to count from
            return Relation.APART
        given = aligned(given, asked)
    if asked.day and given.day:
        return Relation.SAME if asked[:3] == given[:3] and asked.day != _SOME_DAY else Relation.APART
    if asked[:3] == given[:3] and asked.point == given.point:
        return Relation.SAME
    if asked.to_date and given.to_date and asked.first == given.first and 12 in (asked.months, given.months):
        return Relation.SAME  # one of the two does not say up to when
    if asked.closes == given.closes is not None:
        return Relation.SAME if asked.point and given.point else Relation.SAME_END
    if asked.first <= given.first and given.last <= asked.last and not asked.day:
        return Relation.INSIDE
    return Relation.AROUND if given.first <= asked.first and asked.last <= given.last else Relation.APART


def aligned(given: Interval, asked: Interval) -> Interval:
    """Moved to the other's year, where only one of the two has a year."""
    return given.shifted(12 * round((asked.last - given.last) / 12)) if asked.has_year != given.has_year else given


def name_of(interval: Interval, calendar: Calendar) -> str:
    """ "September 2026", "Q3 2026", "2025-26"."""
    year, month = divmod(interval.last, 12)
    closing = calendar.closing(interval.last, 12)
    named = closing // 12 - calendar.lag
    fiscal = f"{named - 1}-{named % 100:02}" if calendar.split else f"{'fiscal ' * (calendar.year_end != 12)}{named}"
    dated, fiscal = (f"{MONTHS[month]} {year}", fiscal) if interval.has_year else (MONTHS[month], "")
    if interval.day:
        return f"week {interval.day - _WEEK}" if interval.day > _WEEK else f"{interval.day} {dated}".removeprefix("99 ")
    if interval.to_date:
        return "the year to date"
    if interval.months == 1:
        return f"the end of {dated}" if interval.point else dated
    if interval.months in (3, 6, 12) and not (closing - interval.last) % interval.months:
        nth = (12 - closing + interval.last) // interval.months
        return f"{ {3: f'Q{nth} ', 6: f'H{nth} '}.get(interval.months, '') }{fiscal}".strip() or "the year"
    return f"the {interval.months} months to {dated}"


def _spans(period: Period, around: Interval | None, calendar: Calendar, ahead: bool) -> list[Interval]:
    is_named = period.nth_month or period.month or period.quarter or period.week or period.day or period.year
    around = None if is_named and around and around.is_floating else around
    if period.month:
        return [_dated(period, around, calendar, ahead)]
    now = around.last if around else calendar.end_of(NO_YEAR if is_named else NO_DATE)
    year_end = calendar.end_of(period.year) if period.year else calendar.closing(now, 12) - 12 * period.years_back
    year = Interval(year_end - 11, year_end)
    if period.week or period.day:
        return [Interval(year.first, year.last, _WEEK + period.week if period.week else _SOME_DAY)]
    if period.nth_month:
        month = year.first + period.nth_month - 1
        return [Interval(year.first if period.to_date else month, month, to_date=period.to_date)]
    if period.quarter:
        last = year_end - 3 * (4 - period.quarter)
        part = Interval(last - (period.months or 3) + 1, last)
        if around and around.has_year and not (period.year or period.years_back):
            if part.first > around.last + 3 * (not ahead) * (around.months < 3) and not ahead:
                return [part.shifted(-12), part]
            if ahead and part.last < around.last:
                return [part.shifted(12)]
        return [part]
    if period.to_date:
        so_far = period.months or (now - calendar.closing(now, 12) + 12)
        return [Interval(year.first, year.first + so_far - 1, to_date=True)]
    if period.year:
        return _of_year(period, year, around, calendar)
    if around is None and period.is_relative:  # to a period that nothing names
        around = Interval(now - 11, now) if period.years_back else Interval(now, now)
    return _relative(period, year, around, calendar, ahead) if around else _undated(period, year)


def _dated(period: Period, around: Interval | None, calendar: Calendar, ahead: bool) -> Interval:
    month = (period.month or 1) - 1
    if period.year and period.fiscal:
        last = calendar.end_of(period.year) - (calendar.year_end - 1 - month) % 12
    elif period.year or around is None:
        last = 12 * (period.year or NO_YEAR - 2 * period.years_back) + month
    else:
        # The latest that is not far past the period under discussion. "Last June" is before it.
        latest = around.last + (0 if around.months >= 12 else 11 if ahead else 1 if period.day else 2)
        latest = around.last - 1 if period.months_back else around.last if period.years_back else latest
        last = latest - (latest - month) % 12 - 12 * period.years_back
    if period.day and not period.months and not period.to_date:
        return Interval(last, last, period.day, point=True)
    last -= bool(period.day and period.day <= _FIRST_DAYS)
    if period.to_date:
        return Interval(calendar.closing(last, 12) - 11, last, to_date=True)
    return Interval(last - (period.months or 1) + 1, last)


def _of_year(period: Period, year: Interval, around: Interval | None, calendar: Calendar) -> list[Interval]:
    length, number = period.months or 12, period.year or 0
    if length > 12:
        return [Interval(year.last - length + 1, year.last)]
    if length < 12:  # "three months" over a column "2022"
        last = year.last - (calendar.closing(around.last, 12) - around.last if around else 6 * (length == 6))
        return [Interval(last - length + 1, last)]
    if calendar.split and not period.fiscal:
        return [Interval(12 * number, 12 * number + 11), year]
    return [year]


def _relative(period: Period, year: Interval, around: Interval, calendar: Calendar, ahead: bool) -> list[Interval]:
    now, back = around.last, 12 * period.years_back
    if period.previous:
        return [around.shifted(-months) for months in ((1, 3) if around.point else (around.months,))]
    if period.months_back:
        return [Interval(now, now).shifted(-period.months_back)]
    if period.trailing:
        return [Interval(now - 11, now)]
    if period.months == 12:
        so_far = Interval(year.first, now - back, to_date=True)
        if ahead and now == year.last and around.months < 12:  # at the year's end, guidance is for the next
            return [year.shifted(12)]
        just_ended = [year.shifted(-12)] * (around.months == 1 and now - year.first < 3 and not back)
        return [year] if ahead or so_far.last == year.last else [year, so_far, *just_ended]
    if period.months in (3, 6):
        last = calendar.closing(now, period.months)
        part = Interval(last - period.months + 1, last).shifted(-back - 3 * period.quarters_back)
        if around.months == 12 and period.quarters_back == 1:  # in a year's report, "the last quarter" is its fourth
            return [part.shifted(3)]
        if last == now or period.quarters_back:
            return [part, part.shifted(3)] if ahead and not period.is_relative else [part]
        found = [part.shifted(-period.months), part] if now - part.first < period.months / 3 and not back else [part]
        trailing = Interval(now - period.months + 1, now).shifted(-back)  # on a calendar that no source has shown
        return found if calendar.known else [*found, trailing]
    if period.months:
        return [Interval(now - period.months + 1, now).shifted(-back)]
    if period.years_back < 0:
        return [year]
    return [around.shifted(-back), year] if back else [around]


def _undated(period: Period, year: Interval) -> list[Interval]:
    """ "The quarter", where nothing says which. Its length still tells it from a year."""
    return [Interval(year.last - (period.months or 1) + 1, year.last)]
