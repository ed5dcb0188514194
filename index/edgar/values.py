"""One value for each concept and period, out of the many copies that a company's filings hold."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from truenib.index.language.figure import is_currency
from truenib.index.language.measures import Measure, measure_of_concept

ANNUAL_FORMS = ("10-K", "20-F", "40-F")
_PERIODIC_FORMS = (*ANNUAL_FORMS, "10-Q", "6-K")  # proxy statements and 8-Ks repeat figures rounded or recast
QUARTER_DAYS = range(80, 120)  # retailers have quarters of 12 and of 16 weeks


@dataclass(frozen=True, slots=True)
class Filing:
    accession: str
    form: str
    filed: str
    fiscal_year: int | None  # these two describe the filing, not the values in it
    fiscal_period: str | None


@dataclass(frozen=True, slots=True)
class Reported:
    concept: str
    unit: str
    start: date | None
    end: date
    value: float
    filing: Filing
    restated_from: float | None = None
    derived: bool = False
    measure: Measure | None = None  # set on the one concept that stands for a common measure in this period

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1 if self.start else 0


def reported_values(taxonomies: dict[str, Any]) -> Iterator[Reported]:
    """Every copy, as filed."""
    for concepts in taxonomies.values():
        for concept, details in concepts.items():
            for unit, rows in details["units"].items():
                for row in rows:
                    if row["form"].startswith(_PERIODIC_FORMS) and math.isfinite(row["val"]):
                        filing = Filing(row["accn"], row["form"], row["filed"], row.get("fy"), row.get("fp"))
                        start = date.fromisoformat(row["start"]) if row.get("start") else None
                        yield Reported(concept, unit, start, date.fromisoformat(row["end"]), row["val"], filing)


def current_values(copies: list[Reported]) -> list[Reported]:
    by_period: defaultdict[tuple[object, ...], list[Reported]] = defaultdict(list)
    for copy in sorted(copies, key=lambda copy: (copy.filing.filed, copy.filing.accession)):
        by_period[copy.concept, copy.unit, copy.start, copy.end].append(copy)
    values = _with_measures([_latest(history) for history in by_period.values()])
    return [*values, *_derived_quarters(values)]


def precision(value: float) -> float:
    """EDGAR does not pass on how a value was rounded, so its trailing zeros have to tell."""
    if value != int(value):
        return float(10.0 ** -len(f"{value:.6f}".rstrip("0").partition(".")[2]))
    return next((10.0**zeros for zeros in range(6, 0, -1) if value and not value % 10**zeros), 1.0)


def _latest(history: list[Reported]) -> Reported:
    """A restatement wins. A later copy that merely rounds the value is none."""
    current = history[0]
    for copy in history[1:]:
        coarser, finer = sorted((copy.value, current.value), key=precision, reverse=True)
        same = precision(coarser) > max(precision(finer), 1) and abs(coarser - finer) <= precision(coarser) / 2
        if not (same or coarser == finer):
            current = replace(copy, restated_from=None if copy.value == history[0].value else history[0].value)
        elif copy.value == finer:
            current = replace(copy, restated_from=current.restated_from)
    return current


def _with_measures(values: list[Reported]) -> list[Reported]:
    """Companies change the tag under which they report revenue and the like, and use several side by side."""
    last_used: dict[str, str] = {}
    rivals: defaultdict[tuple[object, ...], list[Reported]] = defaultdict(list)
    chosen = []
    for value in values:
        last_used[value.concept] = max(last_used.get(value.concept, ""), value.filing.filed)
        if measure := measure_of_concept(value.concept):
            rivals[measure.name, value.unit, value.start, value.end].append(replace(value, measure=measure))
        else:
            chosen.append(value)
    for group in rivals.values():
        newest = max(value.filing.filed for value in group)
        best = min((value for value in group if last_used[value.concept] >= newest), key=_preference)
        chosen += [best, *(replace(value, measure=None) for value in group if value.value != best.value)]
    return chosen


def _preference(value: Reported) -> int:
    return value.measure.concepts.index(value.concept) if value.measure else 0


def _derived_quarters(values: list[Reported]) -> Iterator[Reported]:
    """Fourth quarters are rarely filed, and cash flows only year to date. Amounts of money can be subtracted."""
    flows = [value for value in values if value.measure and value.start and is_currency(value.unit)]
    filed = {(value.measure, value.unit, value.end) for value in flows if value.days in QUARTER_DAYS}
    to_date: defaultdict[tuple[object, ...], list[Reported]] = defaultdict(list)
    for value in flows:
        to_date[value.concept, value.unit, value.start].append(value)
    for spans in to_date.values():
        for longer in spans:
            shorter = next((span for span in spans if longer.days - span.days in QUARTER_DAYS), None)
            # If only one of the two was restated, the whole correction would land in this quarter.
            alike = shorter and (shorter.restated_from is None) == (longer.restated_from is None)
            if shorter and alike and (longer.measure, longer.unit, longer.end) not in filed:
                start = shorter.end + timedelta(days=1)
                yield replace(longer, start=start, value=longer.value - shorter.value, restated_from=None, derived=True)
