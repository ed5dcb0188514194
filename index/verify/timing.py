"""Whether a reading is for the period that a claim is about.

A period that the sentence itself names must be the reading's. One that it only inherits from a title or a paragraph
says less: a September report also gives the year to date, and an October letter gives September's figures.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from enum import Enum, auto
from functools import cache

from truenib.index.facts.dating import calendar_of
from truenib.index.facts.key import Key
from truenib.index.language.attribution import Dating, Origin
from truenib.index.language.intervals import NO_DATE, Calendar, Interval, Relation, aligned, locate, relation
from truenib.index.language.periods import NOW, Period
from truenib.index.language.scenario import Scenario
from truenib.index.verify.claim import Claim

_RECENT = 2  # months by which the latest figures may trail the month in which a draft is written


class Timing(Enum):
    """How a reading's period fits a claim's, the best first."""

    SAME = auto()
    CLOSING = auto()  # a balance at the end of it
    UNASKED = auto()  # the draft names none
    UNDATED = auto()  # the source names none
    LONGER = auto()  # the year to date, in a month's report
    SHORTER = auto()
    EVENT = auto()  # something that happened on a date, such as a purchase or a launch
    RECENT = auto()  # the latest there is, shortly before the draft


@dataclass(frozen=True, slots=True)
class Fit:
    timing: Timing
    origin: Origin = Origin.HEADING  # of the claim's period
    is_first_choice: bool = True  # of the claim's possible periods
    is_its_first: bool = True  # of the reading's
    is_outdated: bool = False  # an earlier paper says so, and the claim's sentence does not look back to its period

    @property
    def is_exact(self) -> bool:
        return self.timing in (Timing.SAME, Timing.CLOSING) and self.is_first_choice and self.is_its_first

    @property
    def is_loose(self) -> bool:
        return self.timing in (Timing.SHORTER, Timing.RECENT) or not self.is_its_first


class Periods:
    """What one claim's period may be."""

    def __init__(self, claim: Claim, calendar: Calendar, kind: str) -> None:
        """`calendar` is the writer's own. `kind` says whether the claim's words name a flow or a balance."""
        self._claim, self._kind = claim, kind
        self._datings = _anchored(claim.datings)
        named = [period for dating in claim.datings for period in dating.periods]
        self._calendar = calendar if calendar.known else calendar_of(named)
        self._says = next(iter(self._datings[0].periods[::-1]), None)
        self._is_unnamed = self._says is not None and self._says.is_bare
        self._located = cache(self._locate)

    def intervals(self, key: Key) -> list[tuple[Origin, Interval]]:
        """On a reading's calendar, the likeliest first."""
        return self._located(self._calendar_for(key), key.kind == "flow")

    def spans_for(self, latest: Key) -> list[Interval]:
        """Those of several months, as the series that ends with this key would date them."""
        given, found = latest.intervals[0], []
        shift = self._calendar_for(latest).end_of(0) - latest.calendar.end_of(0)
        located = self._located(self._calendar_for(latest), True)
        if located and located[0][0] <= Origin.SENTENCE and located[0][1].months == 1:  # the title no longer counts
            located = [one for one in located if one[0] <= Origin.SENTENCE]
        for _, asked in located:
            if asked.months > 1 and not (asked.day or asked.is_floating or given.is_floating):
                span = aligned(asked.shifted(-shift * given.by_name), given)
                is_behind = span.to_date and 0 < span.last - given.last <= _RECENT
                found.append(span._replace(last=given.last if is_behind else span.last, by_name=False))
        return list(dict.fromkeys(found))[:3]

    def fit(self, key: Key) -> Fit | None:
        if not (asked := self.intervals(key)):
            return Fit(Timing.UNASKED)
        if not key.intervals:
            return Fit(Timing.UNDATED, asked[0][0]) if self._still_holds(key, asked) else None
        shift = self._calendar_for(key).end_of(0) - key.calendar.end_of(0)
        given = [interval.shifted(shift) if interval.by_name else interval for interval in key.intervals]
        is_earlier = self._is_in_an_earlier_paper(key)
        fits = [
            Fit(timing, origin, not nth, not mth, is_earlier and (origin >= Origin.PARAGRAPH or self._is_unnamed))
            for nth, (origin, mine) in enumerate(asked)
            for mth, theirs in enumerate(given)
            if (timing := self._timing(origin, mine, theirs, key))
        ]
        return min(fits, key=lambda fit: fit.timing.value, default=None)

    def _calendar_for(self, key: Key) -> Calendar:
        """A source that does not show its calendar is taken to keep the writer's, unless it counts calendar years."""
        is_free = all(interval.by_name or interval.months < 12 for interval in key.intervals)
        return self._calendar if is_free and not key.calendar.known and self._calendar != Calendar() else key.calendar

    def _locate(self, calendar: Calendar, is_a_flow: bool) -> list[tuple[Origin, Interval]]:
        # A budget is mostly for the period reported on, and a forecast for a later one.
        statement = self._claim.statement
        ahead = statement.scenario is Scenario.FORECAST and not statement.own_words & {"had", "was", "were"}
        found = (
            (origin, interval)
            for origin, periods in self._datings
            for interval in locate(
                tuple(map(_as_span, periods)) if is_a_flow else periods, calendar, ahead and origin <= Origin.SENTENCE
            )
        )
        return list(dict.fromkeys(found))

    def _occasion(self, key: Key) -> Interval | None:
        return next(iter(locate(self._claim.setting.periods[:1], key.calendar)), None)

    def _is_in_an_earlier_paper(self, key: Key) -> bool:
        issued, now = key.issued, self._occasion(key)
        is_earlier = issued and now and issued.has_year and now.has_year and issued.last < now.last
        return bool(is_earlier) and key.is_prose and Scenario.ACTUAL in key.scenario

    def _still_holds(self, key: Key, asked: list[tuple[Origin, Interval]]) -> bool:
        """A policy holds from its date on. Guidance holds only until the next is given."""
        issued, now = key.issued, self._occasion(key)
        if not issued:
            return True
        if now and key.scenario is Scenario.FORECAST and key.measure and issued.last + _RECENT < now.last:
            return False
        latest = max((interval.last for _, interval in asked if interval.has_year), default=None)
        return not (latest and issued.has_year and latest < issued.first - 3) or asked[0][0] is Origin.IMPLIED

    def _timing(self, origin: Origin, asked: Interval, given: Interval, key: Key) -> Timing | None:
        if asked.is_floating != given.is_floating:
            return _floating(asked, given, key)
        how, kind = relation(asked, given), key.kind or self._kind
        is_now = asked.point and self._says == NOW
        if how is Relation.SAME:
            return (
                None if given.to_date and origin <= Origin.SENTENCE and self._means_the_whole_year(key) else Timing.SAME
            )
        is_a_balance = kind == "balance" and bool(key.measure or not key.is_prose or key.origin > Origin.SENTENCE)
        if how is Relation.SAME_END and (asked.point or given.point or is_a_balance):
            is_slice = (given.point and key.in_series) or (asked.point and given.months < 12 and not given.to_date)
            return None if kind == "flow" and is_slice and not is_now else Timing.CLOSING
        if self._is_latest_year_to_date(asked, given, key):
            return Timing.RECENT
        if _is_event(given, key) and (how is Relation.INSIDE or (key.is_prose and origin >= Origin.PARAGRAPH)):
            return Timing.EVENT
        if how is Relation.SAME_END and given.months == asked.months:
            return Timing.SAME
        if origin >= Origin.PARAGRAPH or is_now:
            return self._near(how, asked, given, key, kind)
        return _if_vague(how, asked, given, key, kind)

    def _means_the_whole_year(self, key: Key) -> bool:
        """In mid-year, "revenue for the year" may be that so far. The year's budget never is."""
        occasion, claim = self._occasion(key), self._claim
        is_over = occasion is not None and occasion.last == key.calendar.closing(occasion.last, 12)
        is_a_plan = Scenario.ACTUAL not in key.scenario and not claim.statement.continues
        is_a_year = self._says is not None and self._says.months in (12, None) and not self._says.to_date
        return is_a_year and not is_over and (is_a_plan or "full" in claim.sentence.lower())

    def _is_latest_year_to_date(self, asked: Interval, given: Interval, key: Key) -> bool:
        """ "So far this year", written in a month that the books have not reached."""
        occasion = self._occasion(key)
        is_open_ended = asked.to_date and not (self._says and self._says.month) and (occasion or asked).months == 1
        is_behind = asked.first == given.first and 0 < asked.last - given.last <= _RECENT
        return is_open_ended and is_behind and given.months > 1 and key.is_latest

    def _near(self, how: Relation, asked: Interval, given: Interval, key: Key, kind: str) -> Timing | None:
        """For a period that the sentence only inherits."""
        is_planned = Scenario.ACTUAL not in key.scenario
        if how in (Relation.SAME_END, Relation.AROUND) and given.months > asked.months:
            return Timing.LONGER
        if how in (Relation.SAME_END, Relation.INSIDE):
            is_slice = key.in_series and (kind == "flow" or not key.is_latest)
            return None if is_slice and not (given.to_date or is_planned) else Timing.SHORTER
        if is_planned:
            return Timing.LONGER if given.first <= asked.last + 1 <= given.last else None
        lag = asked.last - aligned(given, asked).last
        if not key.is_latest or lag < 0:
            return None
        if asked.months >= 12 and key.issued and relation(asked, key.issued) is Relation.SAME:
            # The latest that this year's edition has.
            return Timing.RECENT if key.origin is not Origin.HEADING and not key.in_series else None
        is_current = given.months > 1 or self._says == NOW or not self._claim.statement.is_past
        return (
            Timing.RECENT if asked.months == 1 and is_current and lag <= _RECENT * (1 + (given.months >= 12)) else None
        )


def _if_vague(how: Relation, asked: Interval, given: Interval, key: Key, kind: str) -> Timing | None:
    """The sentence names its period, so only a source that does not name its own may differ."""
    is_vague = key.origin > Origin.SENTENCE and not key.in_series and not key.measure
    if how in (Relation.SAME_END, Relation.AROUND) and given.months > asked.months:
        is_a_goal = asked.point and Scenario.ACTUAL not in key.scenario
        return Timing.LONGER if (is_vague and kind != "flow") or is_a_goal else None
    if how is Relation.SAME_END:
        return Timing.SHORTER if is_vague and kind != "flow" else None
    return Timing.SHORTER if how is Relation.INSIDE and is_vague and key.issued != given else None


def _is_event(given: Interval, key: Key) -> bool:
    if key.in_series or key.is_record:
        return False
    if not key.is_prose:
        return bool(given.day)
    is_dated_apart = key.origin < Origin.IMPLIED and key.issued is not None and key.issued.closes != given.closes
    return is_dated_apart and given.months == 1 and not key.measure


def _as_span(period: Period) -> Period:
    """A region that "finished the quarter" with some revenue had it over the quarter."""
    return replace(period, edge=0) if period.edge > 0 and (period.months or 0) > 1 else period


def _anchored(datings: list[Dating]) -> list[Dating]:
    """In a draft without a date, "last month" counts from today."""
    today = date.today()
    return datings + [
        Dating(origin, (Period(today.year, 1, month=today.month), *periods))
        for origin, periods in datings
        if periods and periods[0].is_relative and origin is not Origin.IMPLIED
    ]


def _floating(asked: Interval, given: Interval, key: Key) -> Timing | None:
    """One of the two says only "the quarter" or "a year earlier", so that all they can share is a length."""
    is_current = (asked if asked.is_floating else given).last >= 12 * NO_DATE + key.calendar.year_end - 1
    is_a_balance = asked.point or given.point or key.kind == "balance"
    if not (is_a_balance or asked.months == given.months or (asked.to_date and given.to_date)):
        return None
    if given.is_floating:
        return Timing.UNDATED if is_current else None
    return Timing.UNASKED if is_current == key.is_latest else None
