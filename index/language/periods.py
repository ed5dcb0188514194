"""Periods and dates in prose: "FY23", "4q19", "the three months ended July 1, 2023", "a year earlier"."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
MONTH = rf"(?:{'|'.join(MONTHS)}|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)"
YEAR = r"(?:19|20)\d\d"
FALSE_LETTERS = str.maketrans("İıſ\u212a", "éééé")  # a pattern that ignores case takes these for i, s and k

_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "thirteen": 13, "fourteen": 14}
_COUNTS |= {"twenty": 26, "thirty": 39, "fifty": 52}  # of weeks
_WHOLE_YEAR = rf"{YEAR}(?!\w|[.,]\d|\s?(?:%|(?:percent|[mb]illion)\b))"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\w%]|[.,]\d{1,3}\b)"
_ATOM = re.compile(
    rf"""(?<![\w$€£¥])(?<!\d[.,])(?:
      (?P<iso>{YEAR}-(?:0[1-9]|1[0-2])-(?:[0-2]\d|3[01]))
    | (?P<slashed>\d\d?[/.]\d\d?[/.]{YEAR}|\d\d?/\d\d?/\d\d)\b
    | (?P<date>{_DAY}\ (?:of\ )?{MONTH}\b\.?(?:,?\ {YEAR})?
        | (?:(?!may\b){MONTH}|(?-i:May))\b\.?(?:\s{_DAY}(?:\s?,?\s*{_WHOLE_YEAR})?|,?\s(?:of\ )?{_WHOLE_YEAR}))
    | (?P<coded>(?:{YEAR}|FY\d\d)?(?:F?Q[1-4]|[1-4]Q|H[12]|[12]H|9M(?=\ ?(?:FY|20)))
        (?:(?:\ ?['’]|-)\d\d(?!\d)|\d\d(?:\d\d)?|(?=FY)|\b))
    | (?P<ordinal>(?:{"|".join(_ORDINALS)})[-\ ](?:fiscal[-\ ])?(?:quarter|qtr|half))\b
    | (?P<span>(?:first\ )?(?:three|six|nine|twelve|3|6|9|12)[-\ ]months?(?:\ periods?)?
        | (?:twelve|thirteen|fourteen|twenty-six|thirty-nine|fifty-t(?:wo|hree)|1[2346]|2[46]|3[69]|5[23])
           [-\ ]weeks?(?:\ periods?)?)\b
    | (?P<earlier>(?:prior|previous|preceding|last)[-\ ](?:fiscal[-\ ])?year|year[-\ ](?:ago|earlier|before))\b
    | (?P<later>(?:next|coming)[-\ ](?:fiscal[-\ ])?year)\b
    | (?P<sequential>(?:prior|previous|preceding|last|linked)[-\ ]quarter)\b
    | (?P<fiscal>(?:FY|(?:fiscal|financial)[-\ ]year|fiscal)\ ?(?:{YEAR}|['’]?\d\d(?![.,]\d|\ ?%))
        (?:[/–-](?:{YEAR}|\d\d))?)\b
    | (?P<to_date>year[-\ ]to[-\ ]date|YTD)\b
    | (?P<yearly>FY|(?:full|whole)[-\ ](?:fiscal[-\ ])?year|(?:fiscal|financial|calendar)[-\ ]years?|annual
        | years?(?=\ end(?:ed|ing))|(?<=for\ )(?:the\ )?year(?!-)|year[-\ ]end)\b
    | (?P<quarterly>quarterly|(?<!over.)(?:quarter|qtr)s?(?!.over))\b
    | (?P<year>{_WHOLE_YEAR})
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_JOINT = re.compile(
    r"[ ,-]*(?:(?:of|for|in|ended|ending|that ended|to|on|the|our|fiscal|['’]s)\s+){0,3}", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Period:
    """As much of a period as the text gives. None is "not said"."""

    year: int | None = None
    months: int | None = None  # its length
    quarter: int | None = None  # the fiscal quarter in which it ends
    month: int | None = None  # the date on which it ends
    day: int | None = None
    years_back: int = 0  # relative to the period under discussion: 1 for "a year earlier"
    quarters_back: int = 0

    def __bool__(self) -> bool:
        return self != NO_PERIOD

    def conflicts_with(self, other: Period) -> bool:
        """The two cannot be the same period, whatever is left unsaid."""
        return any(a and b and a != b for a, b in zip(self._stated(), other._stated(), strict=True))

    def within(self, outer: Period) -> Period:
        """Takes what is left unsaid from the period that a heading or an earlier sentence set."""
        year = self.year or (outer.year and outer.year - self.years_back)
        if self.quarters_back and outer.quarter:
            return Period(year and year - (outer.quarter == 1), 3, (outer.quarter - 2) % 4 + 1)
        if self.month or (self.year and not self.months):  # "in 2023" is not the quarter under discussion
            return replace(self, year=year)
        years_back = 0 if year else self.years_back
        if self.months in (None, outer.months) and self.quarter in (None, outer.quarter):
            return replace(outer, year=year, years_back=years_back)
        return replace(self, year=year, years_back=years_back)

    def _stated(self) -> tuple[int | None, ...]:
        return self.year, self.months, self.quarter, self.month


NO_PERIOD = Period()


@dataclass(frozen=True, slots=True)
class PeriodMention:
    start: int
    end: int
    period: Period


@lru_cache(maxsize=4096)
def find_periods(text: str) -> tuple[PeriodMention, ...]:
    found: list[PeriodMention] = []
    for match in _ATOM.finditer(text.translate(FALSE_LETTERS)):
        period = _read(match.lastgroup or "", match[0].lower())
        if found and _JOINT.fullmatch(text, found[-1].end, match.start()):
            joined = _join(found[-1].period, period, text[found[-1].end : match.start()])
            if joined:
                found[-1] = PeriodMention(found[-1].start, match.end(), joined)
                continue
        found.append(PeriodMention(match.start(), match.end(), period))
    return tuple(found)


def period_of(text: str) -> Period:
    """The first period that a title, a heading or a column names."""
    mentions = find_periods(text)
    if not mentions:
        return NO_PERIOD
    period = mentions[0].period
    if period.year is None and (dated := next((m.period for m in mentions if m.period.year), None)):
        return _join(period, dated, "") or period
    return period


def period_between(start: str | None, end: str) -> Period:
    """The period with these ISO dates. A balance has no start."""
    last = date.fromisoformat(end)
    months = round((last - date.fromisoformat(start)).days / 30.4) if start else None
    return Period(last.year, months, None, last.month, last.day)


def _join(first: Period, second: Period, joint: str) -> Period | None:
    """ "The third quarter" "of" "fiscal 2023" is one period. "2022" "to" "2023" is two."""
    if (first.year and second.year) or (first.month and second.month) or (first.quarter and second.quarter):
        return None
    if ("to" in joint.split() and not second.month) or ("," in joint and joint.strip(", ")):
        return None
    if (first.year or first.quarter) and second.years_back and (first.year or "in" in joint.split()):
        return None
    if first.months and second.months and first.months != second.months and not (first.year or second.year):
        return None
    return Period(
        first.year or second.year,
        min(filter(None, (first.months, second.months)), default=None),
        first.quarter or second.quarter,
        first.month or second.month,
        first.day or second.day,
        first.years_back or second.years_back,
        first.quarters_back or second.quarters_back,
    )


def _read(kind: str, words: str) -> Period:
    numbers = [int(digits) for digits in re.findall(r"\d+", words)]
    match kind:
        case "iso":
            return Period(numbers[0], month=numbers[1], day=numbers[2])
        case "slashed":  # which of the first two is the month depends on the country
            known = min(numbers[:2]) <= 12 < max(numbers[:2])
            return Period(_full_year(numbers[2]), month=min(numbers[:2]) if known else None)
        case "date":
            month = next(_MONTH_NUMBERS[name[:3]] for name in re.findall(r"[a-z]{3,}", words))
            year, day = (next((n for n in numbers if (n > 31) is big), None) for big in (True, False))
            return Period(year, month=month, day=day)
        case "coded":
            return _read_code(words)
        case "ordinal":
            nth = _ORDINALS[re.split(r"[- ]", words)[0]]
            return Period(months=6, quarter=2 * nth) if words.endswith("half") else Period(months=3, quarter=nth)
        case "span":
            count = (
                numbers[0] if numbers else next(_COUNTS[word] for word in re.split(r"[- ]", words) if word in _COUNTS)
            )
            months = 3 * round(count / 13) if "week" in words else count
            return Period(months=months, quarter=months // 3 if words.startswith("first") and months < 12 else None)
        case "fiscal":
            return Period(_full_year(numbers[-1]), 12)
        case "year":
            return Period(numbers[0])
    return _UNNUMBERED[kind]


_UNNUMBERED = {
    "earlier": Period(years_back=1),
    "later": Period(months=12, years_back=-1),
    "sequential": Period(months=3, quarters_back=1),
    "to_date": Period(months=9),  # stands for any span between a quarter and a year
    "yearly": Period(months=12),
    "quarterly": Period(months=3),
}


def _read_code(code: str) -> Period:
    part = re.search(r"q[1-4](?=\d\d(?:\d\d)?$|\D|$)|h[12](?=\d\d(?:\d\d)?$|\D|$)|[1-4]q|[12]h|9m", code)
    if leading := re.match(r"(?:fy\d\d|\d{4})(?=f?[qh])", code):
        part = re.compile(r"[qh]\d").search(code, leading.end())
    if part is None:
        return NO_PERIOD
    digits = re.search(r"\d+", code[: part.start()] + " " + code[part.end() :])
    year, nth = _full_year(int(digits[0])) if digits else None, int(part[0].strip("qhm"))
    if "q" in part[0]:
        return Period(year, 3, nth)
    return Period(year, 6, 2 * nth) if "h" in part[0] else Period(year, 9, 3)


def _full_year(year: int) -> int:
    return year if year > 100 else year + (1900 if year > 69 else 2000)
