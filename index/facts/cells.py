"""The keys of a table's cells, from their labels and from how the table is laid out."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from truenib.index.facts.dating import Dates, is_standing
from truenib.index.facts.key import Key
from truenib.index.facts.kinds import kind_of, may_measure
from truenib.index.facts.reading import Reading
from truenib.index.language.attribution import Origin
from truenib.index.language.intervals import Interval, locate
from truenib.index.language.measures import EARNINGS_PER_SHARE, Measure
from truenib.index.language.periods import NO_PERIOD, NOW, Period, find_periods, is_period, join, period_of
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import AGAINST_PLAN, CHANGES
from truenib.index.language.scenario import NO_SCENARIO, Scenario, scenario_named
from truenib.index.language.tokens import Kind, Token, tokenize

_LONGEST_LIST = 40  # rows; a longer table whose labels repeat, or that has a date on each row, is an export
_UNTELLING = frozenset({"net", "diluted", "expense", "expenses", "loss", "common", "actual"})
_VERSUS = frozenset({"vs", "v", "versus"})
_SCENARIO_SUFFIX = re.compile(r"(?<=\d\d) ?\(?([BEF])\)?$")
_FORMER = re.compile(r"(?:prev(?:ious)?|prior)\b(?:\.? \w+)?\W*$", re.IGNORECASE)
_COMPARED_WITH = re.compile(r"\b(?:from|since|on|over|vs?\.?|versus) (?:the )?$", re.IGNORECASE)


def keys_of_table(readings: list[Reading], dates: Dates, name: str) -> list[Key]:
    """`name` is the document's, which may say that all of it is a budget."""
    labels = {label for reading in readings for label in (*reading.rows, *reading.columns)}
    captions = readings[0].captions
    by_labels = any(_scenario(label) for label in {label for reading in readings for label in reading.columns})
    scenario = Scenario.ACTUAL if by_labels else _sole_scenario((name, *captions))
    is_export = _is_export(readings)
    known: dict[object, Key] = {}
    for reading in readings:
        rows = tuple(filter(is_period, reading.rows)) if is_export else reading.rows
        if (place := (rows, reading.columns, reading.captions, reading.unit)) not in known:
            dated = _dates_of_quarter(dates, readings) if any(map(_is_some_quarter, reading.columns)) else dates
            known[place] = _key(replace(reading, rows=rows), dated, scenario, len(labels) < 3 * _LONGEST_LIST)
    keys = [
        known[tuple(filter(is_period, r.rows)) if is_export else r.rows, r.columns, r.captions, r.unit]
        for r in readings
    ]
    if is_export:
        as_record = {id(key): replace(key, is_record=True) for key in known.values()}
        return [as_record[id(key)] for key in keys]
    return _in_series(readings, _as_spans(keys))


def _is_some_quarter(label: str) -> bool:
    period = period_of(label)
    return period.months == 3 and not (period.quarter or period.month or period.year)


def _dates_of_quarter(dates: Dates, readings: list[Reading]) -> Dates:
    """In a file that names only its year, "Qtr" is that of the months beside it, and otherwise unknown."""
    if not dates.period.year or dates.period.month or dates.period.quarter:
        return dates
    named = (period_of(label) for reading in readings[:_LONGEST_LIST] for label in reading.columns)
    months = [period for period in named if period.month]
    last = locate((dates.period, months[-1]), dates.calendar)[0].last if months else None
    return replace(dates, period=Period(last // 12, 1, month=last % 12 + 1) if last else NO_PERIOD)


def _key(reading: Reading, dates: Dates, scenario: Scenario, is_short: bool) -> Key:
    labels = (*reading.rows, *reading.columns)
    words = [token.word for label in labels for token in _tokens(label)]
    heading = [token.word for label in reading.columns for token in _tokens(label)]
    compares = not _VERSUS.isdisjoint(heading)
    is_change = compares or not CHANGES.isdisjoint(words)
    named = next(filter(None, map(_scenario, (*reading.columns[::-1], *reading.rows[::-1]))), NO_SCENARIO)
    is_sure = any(
        _scenario(label)
        for label in (*reading.columns, *(row for row in reading.rows if not timeless(row) and not row.endswith("ed")))
    )
    against_plan = is_change and (
        Scenario.ACTUAL not in (named or Scenario.ACTUAL) or not AGAINST_PLAN.isdisjoint(words)
    )
    said = Scenario.ACTUAL if against_plan else named or scenario
    intervals, origin = _intervals(reading, dates, said, is_change, is_short)
    is_opening = any(label.lower().startswith("opening") for label in (*reading.rows[-1:], *reading.columns[:1]))
    if is_opening and intervals and not intervals[0].point:  # the period before's closing balance
        intervals = (Interval(intervals[0].first - 1, intervals[0].first - 1, point=True),)
    measure, narrowed = _measure(reading)
    tokens = [token for label in labels for token in _tokens(label)]
    innermost = [token.word for label in (*reading.rows[-1:], *reading.columns) for token in _tokens(label)]
    return Key(
        intervals,
        origin,
        dates.calendar,
        dates.issued,
        measure.name if measure else "",
        narrowed,
        kind_of(measure, reading.unit, innermost) or kind_of(None, "", words, any(one.point for one in intervals[:1])),
        said,
        said
        | (named | Scenario.FORECAST if against_plan else NO_SCENARIO if is_sure else Scenario.ACTUAL * bool(named)),
        is_change,
        not (compares or (not CHANGES.isdisjoint(heading) and len(heading) < 4) or _is_a_movement(reading)),
        against_plan,
        any(token.kind is Kind.ADJUSTED for token in tokens),
        any(token.kind is Kind.PER_SHARE or (token.measure and "per share" in token.measure.name) for token in tokens),
    )


def _is_a_movement(reading: Reading) -> bool:
    """Under "Changes in working capital", the row "Inventories" is not the inventories."""
    return any(token.word in CHANGES for label in reading.rows[:-1] for token in _tokens(label)[:2])


@lru_cache(maxsize=16384)
def _tokens(label: str) -> tuple[Token, ...]:
    return tuple(tokenize(label.replace("_", " "), ()))


@lru_cache(maxsize=16384)
def _scenario(label: str) -> Scenario:
    if (suffix := _SCENARIO_SUFFIX.search(label)) and period_of(label):
        return Scenario.BUDGET if suffix[1] == "B" else Scenario.FORECAST
    return scenario_named(token.word for token in _tokens(label))


def _sole_scenario(captions: tuple[str, ...]) -> Scenario:
    """Of "Budget 2026", and not of "Spend against budget"."""
    for caption in reversed(captions):
        if named := _scenario(caption):
            compares = any(token.word in _VERSUS | {"against", "and"} for token in _tokens(caption))
            return Scenario.ACTUAL if compares or Scenario.ACTUAL in named else named
    return Scenario.ACTUAL


def _measure(reading: Reading) -> tuple[Measure | None, bool]:
    """The one that ends a label, and whether other words narrow it."""
    labels = [_tokens(label) for label in (*reading.rows[::-1], *reading.columns[::-1])]
    for tokens in labels:
        nouns = [token for token in tokens if token.terms and token.word not in _UNTELLING]
        if nouns and (measure := nouns[-1].measure) and may_measure(measure, reading.unit):
            others = [t for label in labels for t in label if t.terms and t.word not in _UNTELLING]
            narrowed = any(token.measure is not measure for token in others)
            return measure, narrowed and measure is not EARNINGS_PER_SHARE
    return None, False


def _intervals(
    reading: Reading, dates: Dates, scenario: Scenario, is_change: bool, is_short: bool
) -> tuple[tuple[Interval, ...], Origin]:
    captions = [
        period
        for caption in reading.captions
        if (period := period_of(caption)) and period != NOW and not any(f.unit for f in find_figures(caption))
    ]
    dated = [period for period in captions if period.year or period.month or period.quarter]
    spelled_out = {period.months for period in dated if period.year and period.month}
    dated = [period for period in dated if period.month or period.months not in spelled_out]  # "H1" beside its months
    # The most exact caption wins: "Q3 2026" over a file's "2026", and a sheet's own year over the file's.
    outer = (dates.period, *_ordered(dated)) if dated else (dates.period,)
    outer += tuple(period for period in captions if period.to_date and period not in dated)
    heading = _heading_periods(reading.columns, is_change)
    own = list(heading)
    for label in reading.rows:
        period = period_of(label)
        is_dated = period.year or period.month or period.quarter or period.to_date or period.is_relative
        if period and (is_period(label) or period.edge or (is_dated and not any(p.year or p.month for p in heading))):
            own.append(period)
    if len(own) > 1:  # "This year" beside a month only tells it from last year's
        own = [period for period in own if period != Period(months=12)] or own
    ahead = Scenario.ACTUAL not in scenario and any(period.month and not period.year for period in own)
    ahead &= dates.period.months != 1  # beside a month's actuals, a budget is for the same months
    if ahead and (issued := dates.issued) and issued.months < 12:  # and so it is beside a half year's
        ahead = locate((*outer, *_ordered(own)), dates.calendar)[0].last not in range(issued.first, issued.last + 1)
    if not own:
        holds = dates.is_standing or (
            not any(period.months for period in dated) and is_standing(" ".join(reading.captions))
        )
        return () if holds else locate(outer, dates.calendar)[:1], Origin.PARAGRAPH if dated else Origin.HEADING
    found = locate((*outer, *_ordered(own)), dates.calendar, ahead)
    is_event = is_short and not heading and len(reading.rows) > 1 and found and found[0].day
    return (*found[: 1 + own[-1].is_relative], *(locate(outer, dates.calendar)[:1] if is_event else ())), Origin.OWN


@lru_cache(maxsize=4096)
def _heading_periods(labels: tuple[str, ...], is_change: bool) -> tuple[Period, ...]:
    """A header may spread one period over its rows. "2023 vs 2022" and "Change on 2022" are changes in 2023."""
    periods: list[Period] = []
    for label in labels:
        if not is_change and _FORMER.match(label) and not find_periods(label):
            periods.append(Period(previous=True))
        for mention in find_periods(label):
            period = mention.period
            if is_change and (period.is_relative or _COMPARED_WITH.search(label, 0, mention.start)):
                continue
            is_piece = periods and not periods[-1].year and not period.is_relative
            joined = join(periods[-1], period, "ended") if is_piece else None
            periods[len(periods) - bool(joined) :] = [joined or period]
    return tuple(periods)


def _ordered(periods: list[Period]) -> tuple[Period, ...]:
    """From the outermost to the innermost, as one period where they are pieces of one."""
    ordered = sorted(
        periods, key=lambda p: (p.is_relative, not (p.year or p.month or p.quarter), -(p.months or 12 * (not p.day)))
    )
    if len(ordered) == 2 and not ordered[1].is_relative and not (ordered[0].year and ordered[1].months == 1):
        return (joined,) if (joined := join(ordered[0], ordered[1])) else tuple(ordered)
    return tuple(ordered)


def _is_export(readings: list[Reading]) -> bool:
    rows = Counter(reading.rows for reading in readings if reading.columns == readings[0].columns)
    if rows.total() <= _LONGEST_LIST:
        return False
    sample = list(rows)[:_LONGEST_LIST]
    by_day = sum(any(period_of(label).day for label in row) and len(row) > 1 for row in sample) > len(sample) / 2
    by_code = sum(bool(row and re.fullmatch(r"[A-Z]*-?\d{3,}", row[0])) and not is_period(row[0]) for row in sample)
    return by_day or by_code > len(sample) / 2 or len(rows) < 0.7 * rows.total()


def _as_spans(keys: list[Key]) -> list[Key]:
    """Dates a month, a quarter or a year apart stand for those periods, unless the row is a balance."""
    points = sorted(
        {key.intervals[0] for key in keys if key.intervals and key.intervals[0].day and key.origin is Origin.OWN}
    )
    steps = {later.last - earlier.last for earlier, later in pairwise(points)}
    firsts = all(point.day == 1 for point in points)
    if len(steps) != 1 or not steps <= {1, 3, 12} or not (firsts or all(p.closes is not None for p in points)):
        return keys
    length = steps.pop()
    if length > 1 and firsts:
        return keys
    spans = {point: Interval(point.last - length + 1, point.last) for point in points}
    return [
        replace(key, intervals=(spans[key.intervals[0]],), kind=key.kind.replace("balance", ""))
        if key.intervals and key.intervals[0] in spans and (key.kind == "flow" or firsts)
        else key
        for key in keys
    ]


def _in_series(readings: list[Reading], keys: list[Key]) -> list[Key]:
    series: dict[object, set[Interval]] = defaultdict(set)
    for reading, key in zip(readings, keys, strict=True):
        series[series_of(reading), key.scenario, key.is_change].update(key.intervals[:1])
    found = []
    for reading, key in zip(readings, keys, strict=True):
        others = series[series_of(reading), key.scenario, key.is_change]
        is_latest = not key.intervals or key.intervals[0].last == max(interval.last for interval in others)
        found.append(replace(key, in_series=True, is_latest=is_latest) if len(others) > 1 else key)
    return found


def series_of(reading: Reading) -> tuple[str, ...]:
    """Its labels without their periods and scenarios: what it shares with the rest of its series."""
    return tuple(filter(None, map(timeless, (*reading.rows, reading.column))))


@lru_cache(maxsize=16384)
def timeless(label: str) -> str:
    """Its words, without those for a period or a scenario."""
    periods = find_periods(label)
    for mention in reversed(periods):
        label = f"{label[: mention.start]} {label[mention.end :]}"
    words = re.findall(r"[^\W_]+|%", label.lower())
    words = [word for word in words if not (periods and word in ("a", "b", "e", "f", "same"))]
    words = [] if words in (["month"], ["period"], ["quarter"], ["this", "period"]) else words
    return " ".join(
        word for word in words if not scenario_named([word]) and not (periods and is_period(f"{word} 2000"))
    )
