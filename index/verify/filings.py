"""Values that a filer tagged. They are totals with exact periods, so a claim either is about one or is not."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from truenib.index.facts.reading import Reading
from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.measures import EARNINGS_PER_SHARE, REVENUE, Measure, measure_named
from truenib.index.language.periods import Period, find_periods, period_between, period_of
from truenib.index.language.role import Role
from truenib.index.language.statement import Statement
from truenib.index.language.tokens import tokenize
from truenib.index.language.words import terms_of
from truenib.index.search.fact_index import FactIndex
from truenib.index.store.records import Hit, StoredDocument
from truenib.index.verify.candidates import figure_of
from truenib.index.verify.claim import Claim

_MARGINS = {"gross profit": "gross profit", "operating margin": "operating income", "net margin": "net income"}
_OTHER_GROWTH = re.compile(r"sequential|compound|CAGR|constant|organic|average|currency|since|years|quarter.o", re.I)
_UNTELLING = frozenset(terms_of("net expense loss total current"))


@dataclass(frozen=True, slots=True)
class Filed:
    """A filed value, or a rate or a difference that follows from two."""

    figure: Figure
    hits: tuple[Hit, ...]
    direction: int = 0  # against the year before
    is_derived: bool = False

    @property
    def reading(self) -> Reading:
        return self.hits[0].passage.readings[0]


@dataclass
class _Tagged:
    by_concept: dict[str, list[Hit]] = field(default_factory=lambda: defaultdict(list))
    by_label: dict[frozenset[str], str] = field(default_factory=dict)


class Filings:
    def __init__(self, index: FactIndex, is_tagged: Callable[[StoredDocument], bool]) -> None:
        self._index = index
        self._tagged = lru_cache(maxsize=8)(self._read)
        self._is_tagged = is_tagged

    def series(self, claim: Claim, measure: Measure | None = None) -> list[list[Hit]]:
        """Every value of the claim's measure: a list for each tag that reports it, the best tag first."""
        statement = claim.statement
        if claim.company is None or statement.forecast or statement.adjusted:
            return []
        found = []
        for document in filter(self._is_tagged, self._index.documents(claim.company)):
            tagged = self._tagged(document)
            concepts = measure.concepts if measure else _concepts(statement, tagged)
            found += [tagged.by_concept[concept] for concept in concepts if concept in tagged.by_concept]
        return found

    def answers(self, claim: Claim) -> list[Filed]:
        """What the filings give for the claim's own period, the best first. Any of them is right."""
        statement, found = claim.statement, list[Filed]()
        for period in self._readings_of_period(claim):
            if statement.figure.unit == PERCENT and statement.role is not Role.CHANGE:
                found += self._margin(claim, period)
            for series in self.series(claim):
                now, before = _value_for(series, period), _value_for(series, _year_before(period))
                if now and statement.role is Role.CHANGE:
                    found += _change(claim, now, before) if before else []
                elif now and (claim.is_open or _fits(statement.figure, now)):
                    rise = _value(now) - _value(before) if before and min(_value(now), _value(before)) > 0 else 0
                    found.append(Filed(figure_of(now.passage.readings[0]), (now,), (rise > 0) - (rise < 0)))
        return found

    def confirmation(self, claim: Claim) -> Filed | None:
        """A value under some other tag that has the figure's digits, its period and some of its words."""
        statement, written = claim.statement, claim.statement.figure
        if claim.company is None or not claim.period.year or statement.forecast or written.value < 100 * written.step:
            return None
        words = {term for term, near in statement.closeness.items() if near > 0.5} - _UNTELLING
        for document in filter(self._is_tagged, self._index.documents(claim.company)):
            tagged = self._tagged(document)
            for label in sorted(filter(words.intersection, tagged.by_label), key=lambda label: -len(label & words)):
                hit = _value_for(tagged.by_concept[tagged.by_label[label]], claim.period)
                is_enough = len(label & words) > 1 or len(label) < 3
                if hit and is_enough and written.agrees_with(figure := figure_of(hit.passage.readings[0])):
                    return Filed(figure, (hit,)) if figure.step <= written.step else None
        return None

    def _readings_of_period(self, claim: Claim) -> list[Period]:
        """For a year that ends in January, "2023" may be the fiscal year of that name or the one that spans it."""
        period = claim.period
        if not period.year:
            return []
        if period == Period(period.year) and (series := self.series(claim)):
            year = _value_for(series[0], period)
            if year and (_dated(year.passage.readings[0]).month or 12) <= 3:
                return [period, Period(period.year + 1)]
        return [period]

    def _margin(self, claim: Claim, period: Period) -> list[Filed]:
        statement = claim.statement
        if statement.measure is None or statement.qualifiers or statement.measure.name not in _MARGINS:
            return []
        profit, revenue = (
            next(filter(None, (_value_for(series, period) for series in self.series(claim, measure))), None)
            for measure in (measure_named(_MARGINS[statement.measure.name]), REVENUE)
        )
        if not profit or not revenue or _value(revenue) <= 0 or "margin" not in claim.sentence.lower():
            return []
        return [Filed(_percent(_value(profit) / _value(revenue)), (profit, revenue), is_derived=True)]

    def _read(self, document: StoredDocument) -> _Tagged:
        tagged = _Tagged()
        for hit in self._index.passages(document):
            for reading in hit.passage.readings[:1]:
                concept = (reading.concept or "").rpartition(":")[2]
                if concept not in tagged.by_concept:
                    words = frozenset(term for token in tokenize(reading.label, ()) for term in token.terms)
                    tagged.by_label.setdefault(words - _UNTELLING, concept)
                tagged.by_concept[concept].append(hit)
        return tagged


def length_of(hit: Hit) -> int | None:
    """In months. None for a balance."""
    return _dated(hit.passage.readings[0]).months


def newer_than(series: list[Hit], hit: Hit) -> Hit | None:
    """The latest value for a period of the same length, if that is a later one."""
    alike = [other for other in series if length_of(other) == length_of(hit)]
    latest = max(alike, key=lambda other: other.passage.readings[0].end or "", default=hit)
    return latest if (latest.passage.readings[0].end or "") > (hit.passage.readings[0].end or "") else None


def _concepts(statement: Statement, tagged: _Tagged) -> tuple[str, ...]:
    measure = statement.measure
    per_share = measure is EARNINGS_PER_SHARE or bool(measure and "per share" in measure.name)
    if measure and measure.concepts and not statement.qualifiers and statement.per_share == per_share:
        return measure.concepts
    words = frozenset(term for term, near in statement.closeness.items() if near > 0.5) | statement.qualifiers
    concept = tagged.by_label.get(words - _UNTELLING) if len(words - _UNTELLING) > 1 else None
    return (concept,) if concept and not statement.per_share else ()


def _value_for(series: list[Hit], period: Period) -> Hit | None:
    fitting = [hit for hit in series if _is_for(hit.passage.readings[0], period)]
    return fitting[0] if len({_value(hit) for hit in fitting}) == 1 else None


def _is_for(reading: Reading, period: Period) -> bool:
    named, dated = _named(reading), _dated(reading)
    is_balance = reading.start is None
    if period.month:
        same_day = (dated.year, dated.month) == (period.year, period.month)
        return same_day and (is_balance or dated.months == period.months)
    if named.year != period.year:
        return False
    if is_balance:
        return (named.quarter or 4) == (period.quarter or 4) and (period.months in (None, 12) or bool(period.quarter))
    if period.months in (None, 12):
        return dated.months == 12 and named.months == 12
    ends_in = named.quarter or (dated.months or 0) // 3
    return dated.months == period.months and ends_in == (period.quarter or (period.months > 3 and period.months // 3))


def _change(claim: Claim, now: Hit, before: Hit) -> list[Filed]:
    years = {mention.period.year for mention in find_periods(claim.sentence)} - {None}
    year = claim.period.year or 0
    if _OTHER_GROWTH.search(claim.sentence) or not years <= {year, year - 1} or min(_value(now), _value(before)) <= 0:
        return []
    rise, reading = _value(now) - _value(before), now.passage.readings[0]
    if claim.statement.figure.unit == PERCENT and reading.unit != PERCENT:
        figure = _percent(rise / _value(before))
    elif claim.is_open or claim.statement.figure.is_money:
        figure = figure_of(replace(reading, value=rise))
    else:
        return []
    return [Filed(figure, (now, before), (rise > 0) - (rise < 0), is_derived=True)]


def _fits(written: Figure, hit: Hit) -> bool:
    kind = figure_of(hit.passage.readings[0]).kind
    return written.kind == kind or (not written.unit and written.scale > 1 and kind == "money")


def _percent(share: float) -> Figure:
    return Figure(abs(share) * 100, 0.01, PERCENT, negative=share < 0)


def _value(hit: Hit) -> float:
    return hit.passage.readings[0].value


def _year_before(period: Period) -> Period:
    return replace(period, year=(period.year or 0) - 1)


def _named(reading: Reading) -> Period:
    return _column_period(reading.column)


def _dated(reading: Reading) -> Period:
    return _dates_period(reading.start, reading.end) if reading.end else _named(reading)


_column_period, _dates_period = lru_cache(maxsize=4096)(period_of), lru_cache(maxsize=4096)(period_between)
