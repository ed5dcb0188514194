"""A company's fiscal calendar, worked out from the dates of what it reports."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from truenib.index.edgar.values import ANNUAL_FORMS, QUARTER_DAYS, Reported
from truenib.index.language.periods import MONTHS

_YEAR = 365.25
_QUARTER = _YEAR / 4
_YEAR_DAYS = range(350, 381)
_SPANS = {1: "three months", 2: "six months", 3: "nine months", 4: "twelve months"}


@dataclass(frozen=True, slots=True)
class PeriodName:
    short: str  # "Q3 fiscal 2023"
    phrase: str  # "in Q3 fiscal 2023 (three months ended July 1, 2023)"


class FiscalCalendar:
    def __init__(self, copies: list[Reported]) -> None:
        spans = [copy for copy in copies if QUARTER_DAYS.start <= copy.days < _YEAR_DAYS.stop]
        self._period_ends = {span.end for span in spans}
        annual = [span for span in spans if span.days in _YEAR_DAYS and span.filing.form.startswith(ANNUAL_FORMS)]
        # A filing's own period is the latest that it reports on, and only that one bears its `fy` and `fp`.
        own = {
            span.filing: span.end
            for span in sorted(annual or spans, key=lambda span: span.end)
            if span.end.isoformat() <= span.filing.filed
        }
        closes = {
            filing: end + timedelta(_QUARTER * _quarters_left(filing.fiscal_period)) for filing, end in own.items()
        }
        self._year_ends = sorted(set(closes.values()))
        # Of two retailers whose year ends in January 2024, one calls it fiscal 2024 and the other fiscal 2023.
        offsets = Counter(f.fiscal_year - _calendar_year(end) for f, end in reversed(closes.items()) if f.fiscal_year)
        self._offset = next((offset for offset, _ in offsets.most_common() if abs(offset) <= 1), 0)

    def name(self, start: date | None, end: date) -> PeriodName:
        day = _spelled(end)
        year, quarter = self._locate(end) or (0, 0)
        if start is None:
            if not quarter:
                return PeriodName(day, f"as of {day}")
            name = f"end of fiscal {year}" if quarter == 4 else f"end of Q{quarter} fiscal {year}"
            return PeriodName(name, f"at the {name} ({day})")
        days = (end - start).days + 1
        length = round(days / _QUARTER)
        if abs(days - length * _QUARTER) > 25 or length not in _SPANS or (length == 4 and days not in _YEAR_DAYS):
            name = f"{_spelled(start)} to {day}"
            return PeriodName(name, f"from {name}")
        ended = f"{_SPANS[length]} ended {day}"
        if quarter == length == 4:
            return PeriodName(f"fiscal {year}", f"in fiscal {year} (year ended {day})")
        if quarter and length == 1:
            return PeriodName(f"Q{quarter} fiscal {year}", f"in Q{quarter} fiscal {year} ({ended})")
        if quarter == length:
            name = f"first {_SPANS[length]} of fiscal {year}"
            return PeriodName(name, f"in the {name} ({ended})")
        return PeriodName(ended, f"in the {ended}")

    def _locate(self, day: date) -> tuple[int, int] | None:
        """The fiscal year and quarter that end on this day."""
        if not self._year_ends:
            return None
        close = next((end for end in self._year_ends if (day - end).days <= 10), self._year_ends[-1])
        quarters = round((close - day).days / _QUARTER)
        miss = abs((close - day).days - quarters * _QUARTER)
        years, left = divmod(quarters, 4)
        if (day in self._period_ends and miss <= (25 if left else 10)) or (not left and miss <= 7):
            return _calendar_year(close) - years + self._offset, 4 - left
        return None


def _quarters_left(fiscal_period: str | None) -> int:
    return {"Q1": 3, "Q2": 2, "Q3": 1}.get(fiscal_period or "", 0)


def _calendar_year(year_end: date) -> int:
    """A year of 53 weeks may run a few days into January."""
    return (year_end - timedelta(days=14)).year


def _spelled(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"
