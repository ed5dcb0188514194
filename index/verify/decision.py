"""From ranked readings to a proof, or to none. Only here do the written digits count."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from truenib.index.facts.key import Key
from truenib.index.language.attribution import Origin
from truenib.index.language.figure import Figure
from truenib.index.language.scenario import Scenario
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.ranking import Ranked, Ranking
from truenib.index.verify.resolution import Ambiguous, Missing, Proven, Resolution
from truenib.index.verify.shortlist import Candidate
from truenib.index.verify.slips import slip_probability
from truenib.index.verify.timing import Fit, Timing
from truenib.index.verify.vetoes import Veto

MOST_OPTIONS = 3
_CROWD = 20  # cells
# A word that narrows one side and is missing from the other, or says the opposite, leaves no proof.
_FATAL = Doubt.SIDE | Doubt.NEGATION | Doubt.COMPARISON
_UNLESS_THE_DIGITS_AGREE = Veto.WHOLE
_UNACCOUNTED = Doubt.MY_NAME | Doubt.MY_QUALIFIER | Doubt.MY_WORD
_OTHER_LABEL = Doubt.THEIR_NAME | Doubt.THEIR_QUALIFIER | Doubt.THEIR_WORD
_NARROWER = Doubt.THEIR_NAME | Doubt.THEIR_QUALIFIER | Doubt.TOPIC


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Probabilities. bench/fit_ranker.py prints what they cost and gain."""

    support: float = 0.65
    loose: float = 0.8  # to support a reading whose period fits only loosely, or that has a rival
    rival: float = 0.2
    crowded: float = 0.35  # or the clear favourite among many cells of one table
    unrivalled: float = 0.3  # or one that accounts for all the claim's words, and has no rival
    named: float = 0.05  # or a known measure that is the claim's, word for word
    tie: float = 0.8  # of the likeliest reading's: within it two fit equally, and the digits may choose
    contradict: float = 0.88  # that the figure is a slip for the likeliest reading
    sentence: float = 0.8  # and, if that stands in a sentence, that it is meant
    complete: float = 0.965
    # For a plain sentence that is a reading's labels word for word, where nothing else comes close:
    plain_contradict: float = 0.8
    plain_complete: float = 0.85
    plain_named: float = 0.6  # either, for a known measure whose period both sides state
    option: float = 0.02


def decide(
    ranking: Ranking,
    written: Figure | None,
    limits: Thresholds = Thresholds(),
    is_slip: Callable[[Ranking, Figure], float] = slip_probability,
) -> Resolution:
    """`written` is None for a figure that is still to be typed."""
    agreeing, look_alike = (ranking.agreeing(written), ranking.look_alike(written)) if written else (None, None)
    if not ranking.ranked:
        return Missing(look_alike=look_alike)
    best = ranking.ranked[0]
    if rival := _rival(ranking):
        return Ambiguous((best.evidence, rival.evidence), disputed=True)
    if agreeing and _leaves_no_doubt(agreeing, _UNLESS_THE_DIGITS_AGREE) and _is_supported(agreeing, ranking, limits):
        return _proven(agreeing)
    if agreeing is not best and best.probability > 0.5 and _leaves_no_doubt(best) and _is_dated(best):
        is_looked_up = _is_looked_up(ranking, limits.plain_contradict if written else limits.plain_complete, limits)
        if written is None and (is_looked_up or best.probability >= limits.complete) and not _may_turn(ranking, limits):
            return _proven(best)
        is_likely = best.probability >= limits.sentence or not best.evidence.reading.span
        if written and (is_looked_up or (is_likely and is_slip(ranking, written) >= limits.contradict)):
            return _proven(best, look_alike or (agreeing.evidence if agreeing else None))
    likely = [one for one in ranking.ranked if one.probability >= limits.option / (20 if one is agreeing else 1)]
    options = tuple(one.evidence for one in sorted(likely, key=lambda one: one is not agreeing)[:MOST_OPTIONS])
    is_there = agreeing in likely or sum(one.probability for one in likely) > 0.25
    return Ambiguous(options) if is_there else Missing(options, look_alike)


def _is_supported(agreeing: Ranked, ranking: Ranking, limits: Thresholds) -> bool:
    """The digits choose among readings that fit about equally. They never outweigh a better one."""
    best = ranking.ranked[0].probability
    tied = [one for one in ranking.ranked if one.probability >= limits.tie * best]
    is_one_thing = all(one.evidence.series == agreeing.evidence.series and _is_unasked(one) for one in tied)
    together = sum(one.probability for one in tied) if is_one_thing else agreeing.probability
    if agreeing not in tied:
        return False
    fit = _fit(agreeing.candidates[0])
    rivals = [one for one in ranking.ranked if one is not agreeing and not (is_one_thing and one in tied)]
    rivals = [one for one in rivals if _leaves_no_doubt(one)]
    is_contested = any(one.probability > limits.rival for one in rivals)
    if together >= (limits.loose if fit.is_loose or is_contested else limits.support):
        return True
    # In a large table the probability is spread over many cells, and a slip is unlikely to hit the likeliest.
    in_table = sum(one.evidence.series[:2] == agreeing.evidence.series[:2] for one in ranking.ranked)
    is_crowded = in_table >= _CROWD and not agreeing.evidence.reading.span and not fit.is_loose
    if is_crowded and together >= limits.crowded and all(one.probability < 0.7 * together for one in rivals):
        return True
    # Many near misses in a long report draw probability from an exact match, without making it less exact.
    exact = [one for one in agreeing.candidates if _fit(one).is_exact and not one.doubts & _UNACCOUNTED]
    exact = [one for one in exact if one.evidence.reading.span or not one.doubts & _OTHER_LABEL]
    is_named = any(one.evidence.reading.key.measure and not one.doubts & _NARROWER for one in exact)
    close = (one for one in rivals if one.probability > best / 4)
    if not exact or any(not (is_named and one.candidates[0].doubts & _OTHER_LABEL) for one in close):
        return False
    return together >= (limits.named if is_named else limits.unrivalled)


def _is_looked_up(ranking: Ranking, least: float, limits: Thresholds) -> bool:
    best, *others = ranking.ranked
    if not ranking.is_plain or any(one.probability > best.probability / 8 for one in others):
        return False
    exact = [(one.evidence.reading.key, _fit(one)) for one in best.candidates if _is_word_for_word(one)]
    is_named = any(key.measure and max(key.origin, fit.origin) <= Origin.SENTENCE for key, fit in exact)
    return bool(exact) and best.probability >= (limits.plain_named if is_named else least)


def _is_word_for_word(candidate: Candidate) -> bool:
    statement, fit = candidate.evidence.statement, _fit(candidate)
    if statement and sum(other.start < statement.figure.start for other in statement.others) > 1:
        return False  # so far into a sentence, its subject is in doubt
    if statement and not candidate.evidence.reading.key.intervals:  # a price or a term, which may go on "a month"
        return not candidate.doubts & ~Doubt.THEIR_WORD and not statement.previous
    return fit.is_exact and not candidate.doubts


def _may_turn(ranking: Ranking, limits: Thresholds) -> bool:
    """Whether the rest of the sentence may yet call for another figure: "over budget", "last year", "before items"."""
    best = ranking.ranked[0]
    evidence, key, fit = best.evidence, best.evidence.reading.key, _fit(best.candidates[0])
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


def _fit(candidate: Candidate) -> Fit:
    assert isinstance(candidate.fit, Fit)  # the others are never ranked
    return candidate.fit


def _leaves_no_doubt(ranked: Ranked, allowed: Veto = Veto(0)) -> bool:  # noqa: B008 (immutable)
    def is_fatal(doubts: Doubt) -> bool:
        is_another_name = Doubt.MY_NAME in doubts and Doubt.THEIR_NAME in doubts
        is_a_part = Doubt.THEIR_QUALIFIER in doubts and Doubt.THEIR_NAME in doubts and Doubt.MY_WORD not in doubts
        is_the_whole = Doubt.MY_QUALIFIER in doubts and Doubt.MY_NAME in doubts and Doubt.THEIR_WORD not in doubts
        return bool(doubts & _FATAL) or is_another_name or is_a_part or is_the_whole

    return not all(is_fatal(one.doubts) or one.vetoes & ~allowed or _fit(one).is_outdated for one in ranked.candidates)


def _rival(ranking: Ranking) -> Ranked | None:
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
    return _fit(candidate).is_exact and not (candidate.vetoes or candidate.doubts)


def _is_dated(ranked: Ranked) -> bool:
    """Where the draft names no period, one period of a series is no more meant than another."""
    candidate = ranked.candidates[0]
    return not (_is_unasked(ranked) and candidate.evidence.reading.key.in_series)


def _is_unasked(ranked: Ranked) -> bool:
    return _fit(ranked.candidates[0]).timing is Timing.UNASKED


def _proven(ranked: Ranked, look_alike: Evidence | None = None) -> Proven:
    inputs = tuple(candidate.evidence for candidate in ranked.candidates[:MOST_OPTIONS])
    return Proven(inputs[0].figure, inputs, look_alike=look_alike)
