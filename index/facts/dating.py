"""A document's fiscal calendar, and the period that it reports on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath
from urllib.parse import unquote

from truenib.index.document import Document
from truenib.index.language.intervals import Calendar, Interval, locate
from truenib.index.language.periods import NO_PERIOD, Period, find_periods, period_of
from truenib.index.language.tokens import word_class
from truenib.index.language.words import WORD

_PASSAGES_READ = 3000
_OPENING = 12  # passages
_STANDING = word_class("standing")


@dataclass(frozen=True, slots=True)
class Dates:
    calendar: Calendar
    period: Period  # NO_PERIOD if nothing names one
    is_standing: bool  # a policy or a price list, whose date says only from when it holds

    @property
    def issued(self) -> Interval | None:
        return next(iter(locate((self.period,), self.calendar)), None)


def file_stem(uri: str) -> str:
    """The last part of an address, as words."""
    return PurePosixPath(unquote(uri).removeprefix("upload:")).stem.replace("_", " ")


@lru_cache(maxsize=1 << 16)
def named_period(title: str, uri: str) -> Period:
    """A title such as "Overview" or "Outlook for 2024" may say less than the name of its file."""
    in_title = period_of(title)
    if (in_title.year and (in_title.quarter or in_title.month)) or not uri.startswith(("file:", "upload:")):
        return in_title
    in_name = period_of(file_stem(uri))
    return in_name if in_name.year and (in_name.quarter or not in_title.year) else in_title


def dates_of(document: Document) -> Dates:
    texts = dict.fromkeys([document.title, file_stem(document.uri), *_texts(document)])
    periods = [mention.period for text in texts for mention in find_periods(text)]
    period = named_period(document.title, document.uri)
    if not period.year or not (period.months or period.month):
        period = _opening_period(document, period) or period
    calendar = calendar_of(periods, period, _first_month(document))
    holds = is_standing(f"{document.title} {file_stem(document.uri)}") and period.months not in (1, 3, 6)
    return Dates(
        calendar, period if period.year or period.month or period.quarter or period.nth_month else NO_PERIOD, holds
    )


@lru_cache(maxsize=4096)
def is_standing(title: str) -> bool:
    return not _STANDING.isdisjoint(WORD.findall(title.lower()))


def _texts(document: Document) -> Iterator[str]:
    for passage in document.passages[:_PASSAGES_READ]:
        yield from (passage.heading, passage.text) if not passage.readings else ()
        for reading in passage.readings:
            yield from (*reading.captions, reading.column, *reading.rows)


def _opening_period(document: Document, named: Period) -> Period | None:
    """As a cover gives it: "For the fiscal year ended June 30, 2023", or the line above a sheet's first table."""
    for passage in document.passages[:_OPENING]:
        lines = passage.readings[0].captions if passage.readings else (passage.heading, passage.text)
        for period in (period_of(line) for line in lines if len(line) < 120):
            is_cover = period.months == 12 and period.month and period.year
            if is_cover or (period.year and not named.year and (passage.readings or passage is document.passages[0])):
                return period
        if passage.readings:
            break
    return None


def calendar_of(periods: list[Period], named: Period = NO_PERIOD, first_month: int | None = None) -> Calendar:
    ends = Counter(month for period in periods if (month := _year_end(period)))
    split = sum(period.split for period in periods) > sum(p.fiscal and not p.split and not p.quarter for p in periods)
    split |= named.split
    is_fiscal = any(period.to_date or (period.fiscal and not period.quarter) for period in periods)
    quarters = [p for p in periods if p.months == 3 and p.year and p.day]
    if ends:
        year_end = ends.most_common(1)[0][0]
    elif named.quarter and quarters:  # a release's latest quarter is the one in its title
        last = max(quarters, key=lambda period: (period.year, period.month))
        year_end = (_closing_month(last) + 3 * (4 - named.quarter) - 1) % 12 + 1
    elif first_month and is_fiscal:
        year_end = (first_month - 2) % 12 + 1
    else:
        # "August 2026" beside "FY27" shows that the year does not end in December, but not when it does.
        latest = [
            max((p.year for p in periods if p.year and test(p)), default=0)
            for test in (lambda p: p.month, lambda p: p.fiscal and not p.quarter)
        ]
        is_ahead = any(p.to_date and p.fiscal for p in periods) and 0 < latest[0] < latest[1]
        return Calendar(3 if split or is_ahead else 12, split=split)
    return Calendar(year_end, _lag(periods, year_end), split and year_end != 12, known=True)


def _year_end(period: Period) -> int | None:
    """From "the year ended 30 June" and "Q1 Jul-Sep"."""
    if period.month and period.nth_month:
        return (period.month - period.nth_month - 1) % 12 + 1
    if not period.month or period.trailing or not (period.quarter or period.months == 12):
        return None
    return (_closing_month(period) + 3 * (4 - (period.quarter or 4)) - 1) % 12 + 1


def _closing_month(period: Period) -> int:
    return (locate((period,), Calendar())[0].closes or 0) % 12 + 1


def _lag(periods: list[Period], year_end: int) -> int:
    """Of two retailers whose year ends in January 2024, one calls it fiscal 2024 and the other fiscal 2023."""
    ends = [p.year for p in periods if p.year and p.day and _year_end(p) == year_end and p.months == 12]
    names = Counter(p.year for p in periods if p.year and p.fiscal and not p.split and not p.month)
    return int(year_end < 3 and bool(ends and names) and names.most_common(1)[0][0] == max(ends) - 1)


def _first_month(document: Document) -> int | None:
    """With which a monthly series begins, if that is where a year might."""
    readings = (reading for passage in document.passages[:200] for reading in passage.readings)
    periods = (period_of(label) for reading in readings for label in (reading.column, *reading.rows))
    months = list(islice(dict.fromkeys(period.month for period in periods if period.months == 1 and period.month), 4))
    return months[0] if len(months) == 4 and months[0] in (1, 2, 4, 7, 8, 9, 10) else None
