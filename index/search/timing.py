"""How a passage's or a document's period stands to the periods that a query names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from truenib.index.facts.dating import named_period
from truenib.index.facts.reading import Reading
from truenib.index.language.periods import Period, period_between, period_of
from truenib.index.store.records import StoredDocument, StoredPassage


def agreement(asked: Period, stated: Period) -> float:
    """1 for the same period, -1 for another, and less where one of the two says less."""
    if asked.conflicts_with(stated):
        overlaps = asked.year == stated.year and 12 in (asked.months, stated.months)
        return 0.0 if overlaps else -1.0
    parts = [(asked.year, stated.year), (asked.months, stated.months), (asked.quarter, stated.quarter)]
    parts = [(wanted, given) for wanted, given in [*parts, (asked.month, stated.month)] if wanted]
    return sum(wanted == given for wanted, given in parts) / max(len(parts), 1)


def best_agreement(asked: Sequence[Period], stated: Sequence[Period]) -> float:
    return max((agreement(one, other) for one in asked for other in stated), default=0.0)


def reported_period(document: StoredDocument) -> Period:
    """The period that a document reports on. A day in its title only says when it was written."""
    period = named_period(document.title, document.uri)
    return Period() if period.month and not period.months else period


def moment(period: Period) -> float | None:
    """When a period ends, in years."""
    if period.year is None:
        return None
    return period.year + (period.month or 3 * (period.quarter or 4)) / 12


def written(document: StoredDocument) -> float | None:
    return moment(named_period(document.title, document.uri)) or moment(period_of(document.date or ""))


def values_for(series: list[StoredPassage], asked: Sequence[Period]) -> list[StoredPassage]:
    """The values of one measure that answer a query, best first. With no period named, those are the latest."""
    series = sorted(series, key=lambda value: _order(value.passage.readings[0]), reverse=True)
    periods = [_periods_of(value.passage.readings[0]) for value in series]
    if not asked:
        last_year = next((value for value, (named, _) in zip(series, periods, strict=True) if named.months == 12), None)
        return series[:1] if last_year in (None, series[0]) else [series[0], last_year]
    chosen: dict[int, StoredPassage] = {}
    for period in [period for period in asked if period.year] or asked:
        if not period.months and not period.month:
            period = replace(period, months=12)
        fits = [agreement(period, dated if period.month else named) for named, dated in periods]
        if (best := max(fits)) >= 0.5:
            value = series[fits.index(best)]
            chosen[value.id] = value
    return list(chosen.values())


def _order(reading: Reading) -> tuple[str, bool, str]:
    """By end, and then a year before its last quarter, but a quarter before the year to date."""
    return reading.end or "", period_of(reading.column).months == 12, reading.start or ""


def _periods_of(reading: Reading) -> tuple[Period, Period]:
    """By its fiscal name, and by its dates."""
    named = period_of(reading.column)
    return named, period_between(reading.start, reading.end) if reading.end else named
