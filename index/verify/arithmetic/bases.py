"""What a change is measured from: an earlier period, or a plan."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import or_

from truenib.index.language.intervals import Interval, locate
from truenib.index.language.numerals import NUMBER_WORD, NUMBER_WORDS
from truenib.index.language.periods import NOW, Period
from truenib.index.language.scenario import Scenario, scenario_named
from truenib.index.language.tokens import Kind, Token
from truenib.index.verify.arithmetic.question import Question, is_plan
from truenib.index.verify.arithmetic.subjects import Subject
from truenib.index.verify.claim import Claim
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.hypothesis import Features

_PLANS = (Scenario.BUDGET, Scenario.BUDGET | Scenario.TARGET, Scenario.TARGET, Scenario.FORECAST)
_LENGTHS = {"year": 12, "half": 6, "quarter": 3, "month": 1, "yoy": 12, "qoq": 3, "mom": 1}
_LAG = re.compile(
    rf"\b(?:(?P<a>year|quarter|month)[- ](?:on|over)[- ](?P=a)|(?P<b>yoy|qoq|mom)|(?:previous|prior|last) (?P<c>half)"
    rf"|(?:in|over) (?:just |only )?(?:the (?:last|past) )?"
    rf"(?:an?|(?P<count>{NUMBER_WORD}|\d\d?)) (?P<d>year|quarter|month)s?)\b"
)

Base = tuple[Evidence, Features]


def plans_for(subject: Subject, against: tuple[Token, ...]) -> Iterator[Base]:
    """The scenario that the words name. A loose word, such as "allowed", may mean any."""
    cell, wanted = subject.cell, scenario_named(token.word for token in against)
    is_loose = not wanted or any(token.word.startswith(("expect", "plan", "goal", "aim")) for token in against)
    plans = [one for one in _PLANS if one != cell.reading.key.scenario]
    found = [base for plan in plans if plan & wanted for base in _planned(subject, plan)]
    found = found or [base for plan in plans if is_loose for base in _planned(subject, plan)]
    found = found or _plans_beside(subject, reduce(or_, plans) if is_loose else wanted)
    for plan, features in found:
        yield (
            plan,
            {
                **features,
                "is against a plan": 1,
                "plan is named": bool(plan.reading.key.scenario & wanted),
                "bases": len(found),
            },
        )


def _planned(subject: Subject, scenario: Scenario) -> Iterator[Base]:
    cell, cells = subject.cell, subject.cells
    now = cell.reading.key.intervals[:1]
    if now and (plan := cells.at(cell, now[0], scenario)):
        yield plan, {"plan's period": 0}
        return
    # A target beside several periods, or the whole year's budget beside the year to date.
    others = cells.series(cell, scenario)
    is_a_flow = cells.is_flow(cell) is not False
    for plan in others:
        span = plan.reading.key.intervals[:1]
        if not span or not now or (len(others) == 1 and not plan.reading.key.in_series and plan.reading.key.origin > 1):
            is_of_another_length = is_a_flow and span and now and span[0].months != now[0].months
            yield plan, {"plan's period": 3 if is_of_another_length else 1}
        elif span[0].first <= now[0].first and now[0].last <= span[0].last:
            yield plan, {"plan's period": 3 if is_a_flow else 2}


def _plans_beside(subject: Subject, scenarios: Scenario) -> list[Base]:
    """ "Budget" beside "Spend", or "Booking target" beside "Students booked". Here the place tells."""
    cell, key = subject.cell, subject.cell.reading.key
    plans = [
        other
        for other in _in_line(subject)
        if other.reading.key.scenario & scenarios and not other.reading.key.scenario & key.scenario
        if not other.reading.key.intervals or other.reading.key.intervals[:1] == key.intervals[:1]
    ]
    plans = [plan for plan in plans if 0.4 < abs(cell.reading.value) / (abs(plan.reading.value) or 1) < 2.5]
    return [
        (plan, {"plan's period": 0, "base is labelled otherwise": 1})
        for plan in plans
        if _is_nearest(cell, plan, subject)
    ]


def _in_line(subject: Subject) -> list[Evidence]:
    """The other levels of its row and of its column, in its unit."""
    cell, grid = subject.cell, subject.cells.grid_of(subject.cell)
    line = [*grid.rows.get(cell.reading.rows, ()), *grid.columns.get(cell.reading.columns, ())] if grid else []
    return [
        one
        for one in line
        if one.reading.unit == cell.reading.unit and not one.reading.key.is_change and one is not cell
    ]


def _is_nearest(cell: Evidence, base: Evidence, subject: Subject) -> bool:
    """A column such as "Budget" or "Last year" goes with the one that is most like it, in words and in size."""

    def distance(one: Evidence) -> tuple[int, float]:
        return -len(one.terms & base.terms), abs(abs(one.reading.value) - abs(base.reading.value))

    key = cell.reading.key
    rivals = [one for one in _in_line(replace(subject, cell=base)) if one.reading.key.scenario == key.scenario]
    return distance(cell) <= min(
        (distance(one) for one in rivals if one.reading.key.intervals[:1] == key.intervals[:1]), default=distance(cell)
    )


def _earlier_beside(subject: Subject, intervals: list[Interval]) -> list[Evidence]:
    cell = subject.cell
    return [
        other
        for other in _in_line(subject)
        if other.reading.key.scenario is Scenario.ACTUAL
        and other.terms <= cell.terms
        and other.reading.rows == cell.reading.rows
        if any(own[:2] == wanted[:2] for own in other.reading.key.intervals[:1] for wanted in intervals)
        if _is_nearest(cell, other, subject)
    ]


def earlier_than(subject: Subject, question: Question, claim: Claim) -> Iterator[Base]:
    cell, cells = subject.cell, subject.cells
    if not (intervals := cell.reading.key.intervals):
        return
    now, is_a_flow = intervals[0], cells.is_flow(cell) is not False and not intervals[0].point
    named = _named_periods(question, claim, cell, is_a_flow)
    if named is None:  # a year earlier, or the period before
        months = [
            span.last for one in cells.series(cell) for span in one.reading.key.intervals[:1] if span.last < now.last
        ]
        report = next((period.months for period in claim.setting.periods[::-1] if period.months), None)
        steps = [now.months] if is_a_flow else [report, now.last - max(months) if months else None]
        lags = [lag for lag in dict.fromkeys([12, *steps]) if lag]
        found = [base for lag in lags if (base := cells.at(cell, now.shifted(-lag)))]
        found = found or _week_before(subject) or _earlier_beside(subject, [now.shifted(-lag) for lag in lags])
    else:
        found = [base for interval in named if (base := cells.at(cell, interval))][:1] or _earlier_beside(
            subject, named
        )[:1]
    for base in found:
        lag = now.last - base.reading.key.intervals[0].last
        yield base, {"base is named": named is not None, "bases": len(found), "lag": lag, "is against a period": 1}


def _week_before(subject: Subject) -> list[Evidence]:
    now = subject.cell.reading.key.intervals[0]
    dated = {
        one.reading.key.intervals[0][1:3]: one
        for one in subject.cells.series(subject.cell)
        if one.reading.key.intervals
    }
    earlier = [date for date in dated if date < now[1:3] and date[1]]
    return [dated[max(earlier)]] if now.day and earlier else []


def _named_periods(question: Question, claim: Claim, cell: Evidence, is_a_flow: bool) -> list[Interval] | None:
    """None where the sentence names no base. Empty where it names one that this cell cannot be compared with."""
    statement, now = claim.statement, cell.reading.key.intervals[0]
    own = statement.tokens[statement.own.start : statement.own.stop]
    compared = [token.period for token in question.against if token.kind is Kind.PERIOD and token.period != NOW]
    if len(compared) > 1 and compared[-1].years_back:  # "the same quarter last year"
        compared = compared[-1:] if not (compared[0].month or compared[0].quarter) else compared
    if compared:
        return _located(compared[-1] if compared[-1].year else compared[0], cell, is_a_flow)
    if span := next((token.period for token in statement.tokens if (token.period.months or 0) > 12), None):
        return [now.shifted(12 - (span.months or 0))]
    ending = max(token.end for token in (*own, *question.against))
    if found := _LAG.search(claim.sentence.lower(), own[0].start, ending + 24):
        count = NUMBER_WORDS.get(found["count"]) or int(found["count"] or 1)
        return _back(now, count * _LENGTHS[found["a"] or found["b"] or found["c"] or found["d"]], is_a_flow)
    if any(token.word.startswith("sequential") for token in own):
        return [now.shifted(-now.months)]
    # A balance that "rose in the quarter" is compared with where the quarter began.
    during = [t.period for t in own if t.period.months and not t.period.is_relative and not t.period.edge]
    if during and not is_a_flow and not any(map(is_plan, question.against)):
        return [now.shifted(-(during[-1].months or 0))] if cell.reading.key.kind == "balance" else None
    return None


def _located(period: Period, cell: Evidence, is_a_flow: bool) -> list[Interval]:
    key, now = cell.reading.key, cell.reading.key.intervals[0]
    if period.previous:
        return [now.shifted(-now.months)]
    if period.years_back > 0 and not (period.month or period.quarter or period.edge):
        return [now.shifted(-12 * period.years_back)]
    if not (period.month or period.quarter or period.year or period.edge):  # "on the quarter", "than last month"
        lag = 3 * period.quarters_back or period.months_back or period.months or 0
        return _back(now, lag, is_a_flow) if lag > 0 else []
    if now.is_floating:
        return []
    found = []
    for base in locate((Period(now.last // 12, 1, month=now.last % 12 + 1), period), key.calendar):
        base = base.shifted(-12) if base.last >= now.last and not period.year else base
        if base.months == 12 > now.months and not base.point and period.year:  # "than in 2025": the same months of it
            found.append(now.shifted(12 * ((base.last - now.last) // 12)))
        if not is_a_flow:
            found.append(now.shifted(base.last - now.last)._replace(day=base.day))
        elif base.months == now.months:
            found.append(base)
    return [base for base in found if base[:3] != now[:3]]


def _back(now: Interval, lag: int, is_a_flow: bool) -> list[Interval]:
    """A month's flow is not compared with a quarter's."""
    return [now.shifted(-lag)] if not is_a_flow or not lag % 12 or lag == now.months else []
