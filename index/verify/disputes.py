"""Finds two sources that give different values for one thing."""

from __future__ import annotations

from truenib.index.facts.key import Key
from truenib.index.language.scenario import Scenario
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.ranking import Ranked, Ranking
from truenib.index.verify.shortlist import Candidate


def disputing(ranking: Ranking) -> Ranked | None:
    """Another source's value for the very same thing."""
    best, *others = ranking.ranked
    mine = best.evidence
    for other in others:
        theirs = other.evidence
        is_elsewhere = theirs.hit.document is not mine.hit.document
        if is_elsewhere and best.probability > 0.3 and _same_key(mine, theirs):
            is_worded_alike = other.probability > 0.03 and mine.terms == theirs.terms
            is_plausible = other.probability > 0.003 or mine.reading.key.measure == theirs.reading.key.measure != ""
            are_exact = _is_unqualified(best.candidates[0]) and _is_unqualified(other.candidates[0])
            if is_worded_alike or (is_plausible and are_exact):
                return other
    return None


def _same_key(one: Evidence, other: Evidence) -> bool:
    mine, theirs = one.reading.key, other.reading.key
    if (_end_or_span(mine), mine.scenario, mine.is_change) != (_end_or_span(theirs), theirs.scenario, theirs.is_change):
        return False
    is_replaced = mine.scenario is Scenario.FORECAST and mine.issued != theirs.issued  # by the later one
    return one.figure.kind == other.figure.kind and not is_replaced


def _end_or_span(key: Key) -> object:
    """A balance for September is the one at 30 September."""
    return [interval.closes if key.kind == "balance" else interval[:3] for interval in key.intervals[:1]]


def _is_unqualified(candidate: Candidate) -> bool:
    return candidate.period_fit.is_exact and not (candidate.vetoes or candidate.doubts)
