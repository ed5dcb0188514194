"""The keys of values that a filer tagged."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from truenib.index.facts.key import Key
from truenib.index.facts.reading import Reading
from truenib.index.language.attribution import Origin
from truenib.index.language.intervals import Calendar, Interval, locate
from truenib.index.language.measures import measure_of_concept
from truenib.index.language.periods import period_between, period_of


def key_of_filed(reading: Reading) -> Key:
    measure = measure_of_concept(reading.concept or "")
    return _key(reading.start, reading.end or "", reading.column, measure.name if measure else "")


@lru_cache(maxsize=16384)
def _key(start: str | None, end: str, name: str, measure: str) -> Key:
    """The period has both its dates and its fiscal name, which together show the filer's calendar."""
    (interval,) = locate((period_between(start, end),), Calendar())
    named, calendar = period_of(name), Calendar()
    if named.fiscal and named.year and interval.closes is not None:
        year_end = interval.closes + 3 * (4 - (named.quarter or 4))
        calendar = Calendar(year_end % 12 + 1, year_end // 12 - named.year, known=True)
    key = Key((interval if start else Interval(*interval[:3], point=True),), Origin.OWN, calendar, measure=measure)
    return replace(key, kind="flow" if start else "balance", per_share="per share" in measure, in_series=True)
