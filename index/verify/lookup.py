"""When the words alone settle a figure, so that it can be completed or put right."""

from __future__ import annotations

from truenib.index.language.attribution import Origin
from truenib.index.language.scenario import Scenario
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.ranking import Ranking
from truenib.index.verify.shortlist import Candidate
from truenib.index.verify.thresholds import Thresholds
from truenib.index.verify.timing import Timing


def is_looked_up(ranking: Ranking, least: float, limits: Thresholds) -> bool:
    best, *others = ranking.ranked
    if not ranking.is_plain or any(one.probability > best.probability / 8 for one in others):
        return False
    exact = [(one.evidence.reading.key, one.period_fit) for one in best.candidates if _is_word_for_word(one)]
    is_named = any(key.measure and max(key.origin, fit.origin) <= Origin.SENTENCE for key, fit in exact)
    return bool(exact) and best.probability >= (limits.plain_named if is_named else least)


def _is_word_for_word(candidate: Candidate) -> bool:
    statement, fit = candidate.evidence.statement, candidate.period_fit
    if statement and sum(other.start < statement.figure.start for other in statement.others) > 1:
        return False  # so far into a sentence, its subject is in doubt
    if statement and not candidate.evidence.reading.key.intervals:  # a price or a term, which may go on "a month"
        return not candidate.doubts & ~Doubt.THEIR_WORD and not statement.previous
    return fit.is_exact and not candidate.doubts


def may_turn(ranking: Ranking, limits: Thresholds) -> bool:
    """Whether the rest of the sentence may yet call for another figure: "over budget", "last year", "before items"."""
    best = ranking.ranked[0]
    evidence, key, fit = best.evidence, best.evidence.reading.key, best.candidates[0].period_fit
    if key.is_prose:
        siblings = (other.reading.key for other in ranking.ruled_out)
        is_bare = key.per_share and not key.adjusted
        return is_bare and any(one.adjusted and one.per_share and one.intervals == key.intervals for one in siblings)
    if fit.origin <= Origin.IMPLIED or not key.intervals:
        return False
    scenarios = (other.reading.key.scenario for other in ranking.ruled_out if other.series == evidence.series)
    has_a_plan = key.scenario is Scenario.ACTUAL and any(Scenario.ACTUAL not in one for one in scenarios)
    is_sure = fit.timing is Timing.CLOSING or not key.in_series or best.probability >= limits.complete
    return has_a_plan or not (is_sure and fit.is_exact and fit.origin is Origin.HEADING)
