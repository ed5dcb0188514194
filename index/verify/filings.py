"""Values that a filer tagged. They are totals with exact periods, so a claim either is about one or is not."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from truenib.index.language.attribution import Origin
from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.intervals import Interval
from truenib.index.language.periods import find_periods
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.statement import Statement
from truenib.index.language.tokens import tokenize
from truenib.index.language.words import terms_of
from truenib.index.search.fact_index import FactIndex
from truenib.index.store.records import StoredDocument
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.claim import Claim
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.resolution import Proven
from truenib.index.verify.retrieval import Retriever
from truenib.index.verify.timing import Periods, Timing

_OTHER_GROWTH = re.compile(r"sequential|compound|CAGR|constant|organic|average|currency|since|years|quarter.o", re.I)
_UNTELLING = frozenset(terms_of("net expense loss total current"))

Series = list[Evidence]  # one tag's values


@dataclass
class _Tagged:
    by_concept: dict[str, Series] = field(default_factory=lambda: defaultdict(list))
    by_label: dict[frozenset[str], str] = field(default_factory=dict)


class Filings:
    def __init__(self, index: FactIndex, retriever: Retriever) -> None:
        self._index, self._retriever = index, retriever
        self._tagged = lru_cache(maxsize=8)(self._read)

    def series(self, claim: Claim) -> list[Series]:
        """Every value of the claim's measure, under each tag that reports it, the best tag first."""
        statement = claim.statement
        if claim.company is None or statement.scenario is not Scenario.ACTUAL or statement.adjusted:
            return []
        found = []
        for document in filter(self._retriever.is_filed, self._index.documents(claim.company)):
            tagged = self._tagged(document)
            concepts = _concepts(statement, tagged)
            found += [tagged.by_concept[concept] for concept in concepts if concept in tagged.by_concept]
        return found

    def answers(self, claim: Claim) -> list[Proven]:
        """What the filings give for the claim's own period, the best first."""
        statement = claim.statement
        periods = Periods(claim, self._retriever.calendar, "")
        found = []
        for series in self.series(claim):
            for now in _values_for(series, periods):
                before = _year_before(series, now)
                if statement.role is Role.CHANGE:
                    found += _change(claim, now, before) if before else []
                elif claim.is_open or _fits(statement.figure, now.figure):
                    has_moved = before and statement.role is Role.LEVEL and _are_positive(now, before)
                    rise = now.reading.value - before.reading.value if before and has_moved else 0
                    found.append(Proven(now.figure, (now,), direction=(rise > 0) - (rise < 0)))
        return found

    def _read(self, document: StoredDocument) -> _Tagged:
        tagged = _Tagged()
        for evidence in self._retriever.read(list(document.passages)):
            concept = (evidence.reading.concept or "").rpartition(":")[2]
            if concept not in tagged.by_concept:
                words = frozenset(term for token in tokenize(evidence.reading.label, ()) for term in token.terms)
                tagged.by_label.setdefault(words - _UNTELLING, concept)
            tagged.by_concept[concept].append(evidence)
        return tagged


def newer_than(series: Series, evidence: Evidence) -> Evidence | None:
    """The latest value for a period of the same length, if that is a later one."""
    alike = [other for other in series if _interval(other).months == _interval(evidence).months]
    latest = max(alike, key=_interval, default=evidence)
    return latest if _interval(latest).last > _interval(evidence).last else None


def _concepts(statement: Statement, tagged: _Tagged) -> tuple[str, ...]:
    measure = statement.measure
    per_share = bool(measure and "per share" in measure.name)
    if measure and measure.concepts and not statement.qualifiers and statement.per_share == per_share:
        return measure.concepts
    words = frozenset(term for term, near in statement.closeness.items() if near > 0.5) | statement.qualifiers
    concept = tagged.by_label.get(words - _UNTELLING) if len(words - _UNTELLING) > 1 else None
    return (concept,) if concept and not statement.per_share else ()


def _values_for(series: Series, periods: Periods) -> list[Evidence]:
    """For the claim's period, the likeliest reading of it first. There is none where the draft names no year."""
    fitting = [
        (not fit.is_first_choice, nth, evidence)
        for nth, evidence in enumerate(series)
        if (fit := periods.fit(evidence.reading.key))
        and fit.timing in (Timing.SAME, Timing.CLOSING)
        and (fit.is_first_choice or fit.origin in (Origin.OWN, Origin.IMPLIED))
        and periods.intervals(evidence.reading.key)[0][1].has_year
    ]
    return [evidence for *_, evidence in sorted(fitting)]


def _year_before(series: Series, now: Evidence) -> Evidence | None:
    mine = _interval(now)
    earlier = (
        e
        for e in series
        if _interval(e).months == mine.months and mine.closes and _interval(e).closes == mine.closes - 12
    )
    return next(earlier, None)


def _change(claim: Claim, now: Evidence, before: Evidence) -> list[Proven]:
    years = {mention.period.year for mention in find_periods(claim.sentence) if mention.period.year}
    if (
        _OTHER_GROWTH.search(claim.sentence)
        or max(years, default=0) - min(years, default=0) > 1
        or not _are_positive(now, before)
    ):
        return []
    figure = claim.statement.figure
    is_growth = figure.unit == PERCENT != now.reading.unit
    if not (is_growth or claim.is_open or figure.is_money):
        return []
    change = calculate(Operation.GROWTH if is_growth else Operation.DIFFERENCE, [now, before])
    return [Proven(change.figure, (change,), (change.reading.value > 0) - (change.reading.value < 0))] if change else []


def _interval(evidence: Evidence) -> Interval:
    return evidence.reading.key.intervals[0]


def _are_positive(*values: Evidence) -> bool:
    return all(evidence.reading.value > 0 for evidence in values)


def _fits(written: Figure, filed: Figure) -> bool:
    return written.kind == filed.kind or (not written.unit and written.scale > 1 and filed.is_money)
