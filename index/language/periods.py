"""Periods as prose and headings write them: "FY23", "Jan-25", "the three months ended July 1, 2023", "a year earlier".

A `Period` holds only what the words say. `intervals` puts it on a calendar.
"""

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
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "final": 4}
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_COUNTS |= {"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14}
_COUNTS |= {"twenty": 26, "thirty": 39, "fifty": 52}  # of weeks
_FEW = r"(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|1[0-2]|[2-9])"
_NO_AMOUNT = r"(?!\w|[.,]\d|\s?(?:%|(?:percent|[mb]illion)\b))"
_WHOLE_YEAR = rf"{YEAR}(?:[AEFB](?!\w)|(?![/–]\d\d(?:\d\d)?\b){_NO_AMOUNT})"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\w%]|[.,]\d{1,3}\b)"
# In small letters, "may" and "march" are verbs unless a date goes with them.
_MONTH_ALONE = (
    rf"(?:(?!may\b|mar(?:ch)?\b){MONTH}|(?-i:(?<=[a-z]\ )May|May(?!\ (?:I|we|you)\b)|MAY|Mar(?:ch)?|MAR(?:CH)?))\b"
)
_SHORT_SPLITS = "|".join(rf"{year}/{year + 1}|\A{year}-{year + 1}\Z" for year in range(19, 45))  # "25/26"
_SEASON = r"(?:spring|summer|autumn|fall|winter|season|christmas)"
_YEAR_WORD = r"(?:(?:fiscal|financial|calendar|academic|school|tax)[-\ ])?(?:year|yr)"
_ATOM = re.compile(
    rf"""(?<![^\W_]|[$€£¥₹])(?<!\d[.,])(?:
      (?P<iso>{YEAR}[-/](?:0[1-9]|1[0-2])[-/](?:[0-2]\d|3[01]))
    | (?P<slashed>\d\d?[/.-]\d\d?[/.-]{YEAR}|\d\d?/\d\d?/\d\d)\b
    | (?P<months>(?:between\ {_MONTH_ALONE}\ and\ |(?:1\ )?{_MONTH_ALONE}(?:\ {YEAR})?
          (?:\ ?[-–]\ ?|[-\ ](?:to|through)[-\ ]))
        (?:(?:28|29|30|31)\ )?{MONTH}\b(?:[-\ ]['’]?\d\d\Z|(?!\ {_DAY})(?:\ {_WHOLE_YEAR})?))
    | (?P<short>{MONTH}(?:[-/]|\ ?['’]|(?=\d))(?:{YEAR}|\d\d)
        | (?<![a-z]\ ){MONTH}(?<![a-z]{{5}})\ [12]\d(?=(?:\ [A-Z][a-z]*)?\Z)
        | (?:0?[1-9]|1[0-2])[/.-]{YEAR}|{YEAR}(?:M(?:0[1-9]|1[0-2])|[-\ ]{MONTH}\b(?=\Z))){_NO_AMOUNT}
    | (?P<date>{_DAY}-{MONTH}(?:-(?:{YEAR}|\d\d))?\b
        | {_DAY}\.?\ (?:of\ )?{_MONTH_ALONE}\.?(?:,?\ {_WHOLE_YEAR})?
        | {_MONTH_ALONE}\.?(?:\s{_DAY}(?:\s?,?\s*{_WHOLE_YEAR})?|,?\s(?:of\ )?{_WHOLE_YEAR})
        | (?:march|may)\ (?:{_DAY},?\ )?{_WHOLE_YEAR})
    | (?P<month>(?:last\ )?{_MONTH_ALONE})
    | (?P<coded>(?:{YEAR}|FY\d\d)?(?:F?Q[1-4]|[1-4]Q|H[12]|[12]H|[369]M(?=\ ?(?:FY|20)))
        (?:(?:\ ?['’]|[-/])\d\d(?!\d)|(?<=\A..)\ [12]\d(?=(?:\ [A-Z][a-z]*)?\Z)
          |\d\d(?:\d\d)?|(?=FY)|(?![^\W_]))(?-i:[AEFB]\b)?)
    | (?P<ordinal>(?:{"|".join(_ORDINALS)})[-\ ](?:fiscal[-\ ])?(?:quarter|qtr|half)|quarter\ [1-4](?![\d.,%]))\b
    | (?P<numbered>(?:period|month)\ (?:1[0-2]|[1-9])|(?-i:[PM](?:1[0-2]|0?[1-9])))(?![\w%]|[.,]\d)
    | (?P<week>(?:week|wk)\ ?\d\d?|(?-i:W\d\d))\b
    | (?P<ago>(?:{_FEW}|a|one|the)[-\ ](?:year|quarter|month|{_SEASON})s?[-\ ](?:ago|earlier|before|previously|prior)
        | (?:year|quarter|month)[-\ ](?:ago|earlier|before))\b(?!\ last)
    | (?P<span>(?:first\ {_FEW}|(?:three|six|nine|twelve|3|6|9|12)(?=[-\ ]months?[-\ ](?:period|end))
        | (?:\A|(?<=the\ ))(?:three|six|nine|twelve|3|6|9|12)|{_FEW}(?=[-\ ]months?\ (?:ended|to\ \w+\ \d)))
           [-\ ]months?(?:\ periods?)?
        | (?:twelve|thirteen|fourteen|twenty-six|thirty-nine|fifty-t(?:wo|hree)|1[2346]|2[46]|3[69]|5[23])
           [-\ ]weeks?(?:\ periods?|(?=\ end|\Z))
        | first\ (?:two|three)\ quarters)\b
    | (?P<trailing>(?:last|past|trailing|rolling)\ (?:twelve|12)[-\ ]months?|(?-i:LTM|TTM))\b
    | (?P<earlier>(?:prior|previous|preceding|last|prev\.?|linked)[-\ ](?:{_YEAR_WORD}|{_SEASON}|quarter|qtr|month)
        | (?-i:[PL]Y))\b
    | (?P<later>(?:next|coming|following)[-\ ](?:{_YEAR_WORD}|{_SEASON}|quarter|month))\b
    | (?P<fiscal>(?:FY|CY|(?:fiscal|financial)[-\ ]year|fiscal)[-\ ]?(?:{YEAR}|['’]?\d\d(?![.,]\d|\ ?%))
        (?:[/–-](?:{YEAR}|\d\d))?(?-i:[AEFB])?)(?![^\W_])
    | (?P<years>(?:between\ {YEAR}\ and\ |{YEAR}[-\ ](?:to|through)[-\ ]){YEAR}(?![/–-]\d)
        | {YEAR}\ ?[/–-]\ ?{YEAR}|{YEAR}[/–-]\d\d|(?<!/)(?:{_SHORT_SPLITS})(?!/)){_NO_AMOUNT}
    | (?P<to_date>year[-\ ]to[-\ ]date|F?YTD|(?:so\ far|to\ date)\ this\ {_YEAR_WORD}
        | (?:this|the)\ {_YEAR_WORD}\ (?:so\ far|to\ date))\b
    | (?P<closing>(?:{_YEAR_WORD}|quarter|month|period)[-\ ]end)\b
    | (?P<yearly>FY|(?-i:TY|CY)|(?:full|whole|this|current)[-\ ]{_YEAR_WORD}|(?:fiscal|financial|calendar)[-\ ]years?
        | annual(?!\ (?:recurring|leave|fee|salary|rate|average))|(?:year|season)s?(?=\ (?:end(?:ed|ing)|to\ \d))
        | (?<=the\ )year(?![-\ ](?:o(?:ve)?r|on)\b|-))\b
    | (?P<quarterly>quarterly|qtrly|(?<!over.)(?<!\ba\ )(?<!on.)(?<!per\ )(?<!one.)(?:quarter|qtr)(?!.o(?:ver|n).q))\b
    | (?P<halfly>half[-\ ]year|(?<=the\ )half(?!\ of))\b
    | (?P<midyear>mid-?year)\b
    | (?P<monthly>(?:this|current)\ month|(?<=the\ )month(?!-|\ of)|\Amonth\Z|MTD)(?!\w)
    | (?P<now>now|currently|today|at\ present)\b
    | (?P<year>{_WHOLE_YEAR})
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_JOINT = re.compile(
    r"(?:['’]s)?[ ,(_/:=-]*(?:(?:of|for|in|ended|ending|that ended|to|on|the|our|fiscal|as|at)\s+){0,3}", re.IGNORECASE
)
_AT_END = re.compile(
    r"\b(?:(?:end|close)[- ](?:of )?|as (?:at|of) |(?:ended|closed|finished) (?=the ))(?:the )?$", re.I
)
_AT_START = re.compile(
    r"\b(?:(?:start|beginning) of |(?:we|it) (?:started|began|opened) |(?:started|began|opened) (?=the )"
    r"|going into )(?:the )?$",
    re.IGNORECASE,
)
_AROUND_A_PERIOD = re.compile(
    r"\b(?:for|the|and|of|at|to|as|fiscal|years?|quarters?|months?|weeks?|periods?|end(?:ed|ing)?|date|w/[ce]|"
    r"three|six|nine|twelve)\b|\d+(?:st|nd|rd|th)?|[\W_]",
    re.IGNORECASE,
)
_PIECE = re.compile(r"\b(?:fiscal|quarters|ended|ending|as (?:of|at))\b|^(?:\w+[ -](?:months|weeks)|years?)$", re.I)


@dataclass(frozen=True, slots=True)
class Period:
    """As much of a period as the text gives. None is "not said"."""

    year: int | None = None  # of "2025-26", the later
    months: int | None = None  # its length
    quarter: int | None = None  # the fiscal quarter in which it ends
    month: int | None = None  # the date on which it ends
    day: int | None = None
    years_back: int = 0  # relative to the period under discussion: 1 for "a year earlier"
    quarters_back: int = 0
    months_back: int = 0
    week: int | None = None
    fiscal: bool = False  # `year` names a fiscal year
    split: bool = False  # by both of the calendar years that it touches
    to_date: bool = False  # from the start of the year
    trailing: bool = False  # up to the end of the period under discussion
    edge: int = 0  # a moment: 1 for its end, -1 for its start
    nth_month: int | None = None  # of the fiscal year: "period 6"
    previous: bool = False  # the one before that under discussion, whatever its length

    def __bool__(self) -> bool:
        return self != NO_PERIOD

    @property
    def is_relative(self) -> bool:
        return bool(self.years_back or self.quarters_back or self.months_back or self.previous)

    @property
    def is_bare(self) -> bool:
        """Only "the quarter", "month end" or "now", with nothing to say which."""
        return bool(self) and self == Period(months=self.months, edge=max(self.edge, 0))

    def conflicts_with(self, other: Period) -> bool:
        """The two cannot be the same period, whatever is left unsaid."""
        return any(a and b and a != b for a, b in zip(self._stated(), other._stated(), strict=True))

    def within(self, outer: Period) -> Period:
        """Takes what is left unsaid from another period, by name alone. Search needs no more than that."""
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
NOW = Period(edge=1)


@dataclass(frozen=True, slots=True)
class PeriodMention:
    start: int
    end: int
    period: Period


@lru_cache(maxsize=16384)
def find_periods(text: str) -> tuple[PeriodMention, ...]:
    found: list[PeriodMention] = []
    for match in _ATOM.finditer(text.translate(FALSE_LETTERS)):
        period = _read(match.lastgroup or "", match[0].lower())
        is_a_comparative = text.endswith("(", 0, match.start()) and text.startswith(":", match.end())  # "(2025: £4m)"
        if found and not is_a_comparative and _JOINT.fullmatch(text, found[-1].end, match.start()):
            joined = join(found[-1].period, period, text[found[-1].end : match.start()])
            if joined:
                found[-1] = PeriodMention(found[-1].start, match.end(), joined)
                continue
        lead = text[max(0, match.start() - 24) : match.start()]
        if edge := bool(_AT_END.search(lead)) - bool(_AT_START.search(lead)):
            period = replace(period, edge=edge)
        if period:
            found.append(PeriodMention(match.start(), match.end(), period))
    return tuple(found)


@lru_cache(maxsize=16384)
def period_of(text: str) -> Period:
    """The first period that a title, a heading or a column names, made more exact by any later one."""
    periods = [mention.period for mention in find_periods(text)]
    if not periods:
        return NO_PERIOD
    first = periods[0]
    if first.year is None and (dated := next((period for period in periods if period.year), None)):
        # In "Annual report, March 2026" the date says when it was written.
        return (None if dated.month and not (first.month or first.quarter) else join(first, dated)) or dated
    return (join(first, periods[1]) if len(periods) == 2 and not periods[1].is_relative else None) or first


def mentions_period(text: str) -> bool:
    """A period, or a piece of one as a header's rows split it: "Years ended"."""
    return any(mention.period != NOW for mention in find_periods(text)) or bool(_PIECE.search(text))


@lru_cache(maxsize=4096)
def is_period(text: str) -> bool:
    """Nothing but a period or a piece of one: "Q3 2023", "Year ended June 30,"."""
    return mentions_period(text) and not _AROUND_A_PERIOD.sub("", without_periods(text))


def without_periods(text: str) -> str:
    """With spaces in their place, so that offsets hold."""
    for mention in find_periods(text):
        text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
    return text


def period_between(start: str | None, end: str) -> Period:
    """The period with these ISO dates. A balance has no start."""
    last = date.fromisoformat(end)
    months = round((last - date.fromisoformat(start)).days / 30.4) if start else None
    return Period(last.year, months, None, last.month, last.day)


def join(first: Period, second: Period, joint: str = "") -> Period | None:
    """ "The third quarter" "of" "fiscal 2023" is one period. "2022" "and" "2023" is two."""
    words, both = joint.lower().split(), (first, second)
    names_its_end = (
        first.fiscal and second.month and not first.month and ("ended" in words or first.months == second.months)
    )
    if (first.year and second.year and not names_its_end) or all(p.month for p in both) or all(p.quarter for p in both):
        return None
    if NOW in both or ("to" in words and not second.month) or ("," in joint and joint.strip(", ")):
        return None
    if first.is_relative and (second.year or second.is_relative or (second.month and words)):
        return None
    if second.is_relative and (first.year or not second.years_back or ("in" in words and not first.month)):
        return None
    # A month says only where a longer period ends: "the December quarter", "the year to June".
    lengths = [p.months for p in both if p.months and not (p.month and p.months == 1)]
    if len(set(lengths)) > 1 and 12 not in lengths:
        return None
    dated = second if second.year else first
    is_month = any(p.month and p.months == 1 for p in both) and not any(p.to_date for p in both)
    whole_year = next((p for p in both if p.months == 12), None)
    if is_month and whole_year and (whole_year is second or (whole_year.year and not words)):
        lengths = []  # "September this year", "FY26 September"
    return Period(
        dated.year,
        None if first.to_date or second.to_date else min(lengths, default=1 if is_month else None),
        first.quarter or second.quarter,
        first.month or second.month,
        first.day or second.day,
        first.years_back or second.years_back,
        first.quarters_back,
        first.months_back,
        first.week or second.week,
        dated.fiscal or bool(dated.year and not dated.month and any(p.quarter for p in both)),
        dated.split,
        first.to_date or second.to_date,
        first.trailing,
        first.edge or (second.edge if not first.months else 0),
        first.nth_month or second.nth_month,
    )


def _read(kind: str, words: str) -> Period:
    numbers = [int(digits) for digits in re.findall(r"\d+", words)]
    names = re.findall(r"[a-z]{3,}", words)
    months = [_MONTH_NUMBERS[name[:3]] for name in names if name[:3] in _MONTH_NUMBERS]
    match kind:
        case "iso":
            return Period(numbers[0], month=numbers[1], day=numbers[2])
        case "slashed":
            return _read_slashed(numbers, "." in words)
        case "months":
            years = [_full_year(int(digits)) for digits in re.findall(r"\d{4}|\d\d$", words)] or [0]
            length = 12 * (years[-1] - years[0]) + months[1] - months[0] if len(years) > 1 else -1
            return Period(
                years[-1] or None, 1 + (length if length > 0 else (months[1] - months[0]) % 12), month=months[1]
            )
        case "short":
            return Period(_full_year(max(numbers)), 1, month=months[0] if months else min(numbers))
        case "date":
            if "-" in words and len(numbers) > 1:
                return Period(_full_year(numbers[1]), month=months[0], day=numbers[0])
            year, day = (next((n for n in numbers if (n > 31) is big), None) for big in (True, False))
            return Period(year, None if day else 1, month=months[0], day=day)
        case "month":
            return Period(months=1, month=months[0], months_back=int(names[0] == "last"))
        case "coded":
            return _read_code(words)
        case "ordinal":
            nth = _ORDINALS.get(re.split(r"[- ]", words)[0]) or numbers[0]
            return Period(months=6, quarter=min(2 * nth, 4)) if "half" in names else Period(months=3, quarter=nth)
        case "numbered":
            return Period(months=1, nth_month=numbers[0])
        case "week":
            return Period(week=numbers[0])
        case "span":
            return _read_span(names, numbers[0] if numbers else next(_COUNTS[n] for n in names if n in _COUNTS))
        case "ago" | "earlier" | "later":
            count = -1 if kind == "later" else next(iter(numbers), _COUNTS.get(words.partition(" ")[0], 1))
            if re.search("quarter|qtr", words):
                return Period(months=3, quarters_back=count)
            return Period(months_back=count) if "month" in words else Period(years_back=count)
        case "fiscal":
            return Period(_full_year(numbers[-1]), 12, fiscal=not words.startswith("cy"), split=len(numbers) > 1)
        case "years":
            return _read_years(numbers[0], numbers[1], spelled=bool(names) or "to" in words)
        case "closing":
            return Period(months={"q": 3, "m": 1, "p": None}.get(words[0], 12), edge=1)
        case "year":
            return Period(numbers[0])
    return _UNNUMBERED[kind]


_UNNUMBERED = {
    "to_date": Period(to_date=True),
    "trailing": Period(months=12, trailing=True),
    "yearly": Period(months=12),
    "halfly": Period(months=6),
    "midyear": Period(months=6, quarter=2),
    "quarterly": Period(months=3),
    "monthly": Period(months=1),
    "now": NOW,
}


def _read_slashed(numbers: list[int], dotted: bool) -> Period:
    """Which of the first two is the month depends on the country, unless one is past twelve."""
    first, second, year = numbers[0], numbers[1], _full_year(numbers[2])
    day, month = (first, second) if dotted or first > 12 or first == second else (second, first)
    if (dotted or max(first, second) > 12 or first == second) and 1 <= month <= 12 and 1 <= day <= 31:
        return Period(year, month=month, day=day)
    return Period(year, day=1)  # some day of that year


def _read_span(names: list[str], count: int) -> Period:
    months = 3 * round(count / 13) if any("week" in name for name in names) else count * (1 + 2 * ("quarters" in names))
    if names[0] == "first":
        return Period(months=months, quarter=None if months % 3 else months // 3, to_date=bool(months % 3))
    return Period(months=months)


def _read_years(first: int, second: int, spelled: bool) -> Period:
    """ "2025-26" is a fiscal year, "2025-03" a month, and "2001 to 2015" fifteen years."""
    first = _full_year(first)
    last = second if second > 99 else first - first % 100 + second + 100 * (second == 0)
    if last == first + 1 and not spelled:
        return Period(last, 12, fiscal=True, split=True)
    if 1 <= second <= 12:
        return Period(first, 1, month=second)
    return Period(last, 12 * (last - first + 1)) if last > first else Period(first)


def _read_code(code: str) -> Period:
    code = code.rstrip("aefb")
    part = re.search(r"q[1-4](?=\d\d(?:\d\d)?$|\D|$)|h[12](?=\d\d(?:\d\d)?$|\D|$)|[1-4]q|[12]h|[369]m", code)
    if leading := re.match(r"(?:fy\d\d|\d{4})(?=f?[qh])", code):
        part = re.compile(r"[qh]\d").search(code, leading.end())
    if part is None:
        return NO_PERIOD
    digits = re.search(r"\d+", code[: part.start()] + " " + code[part.end() :])
    year, nth = _full_year(int(digits[0])) if digits else None, int(part[0].strip("qhm"))
    months, quarter = (3, nth) if "q" in part[0] else (6, 2 * nth) if "h" in part[0] else (nth, nth // 3)
    return Period(year, months, quarter, fiscal=bool(year))


def _full_year(year: int) -> int:
    return year if year > 100 else year + (1900 if year > 69 else 2000)
