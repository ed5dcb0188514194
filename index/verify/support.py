"""Whether a reading that agrees with the digits is also the one that the words mean."""

from __future__ import annotations

from truenib.index.verify.doubts import Doubt
from truenib.index.verify.ranking import Ranked, Ranking
from truenib.index.verify.thresholds import Thresholds
from truenib.index.verify.timing import Timing
from truenib.index.verify.vetoes import Veto

_CROWD = 20  # cells
# A word that narrows one side and is missing from the other, or says the opposite, leaves no proof.
_FATAL = Doubt.SIDE | Doubt.NEGATION | Doubt.COMPARISON
_UNACCOUNTED = Doubt.MY_NAME | Doubt.MY_QUALIFIER | Doubt.MY_WORD
_OTHER_LABEL = Doubt.THEIR_NAME | Doubt.THEIR_QUALIFIER | Doubt.THEIR_WORD
_NARROWER = Doubt.THEIR_NAME | Doubt.THEIR_QUALIFIER | Doubt.TOPIC


def is_supported(agreeing: Ranked, ranking: Ranking, limits: Thresholds) -> bool:
    """The digits choose among readings that fit about equally. They never outweigh a better one."""
    best = ranking.ranked[0].probability
    tied = [one for one in ranking.ranked if one.probability >= limits.tie * best]
    is_one_thing = all(one.evidence.series == agreeing.evidence.series and is_unasked(one) for one in tied)
    together = sum(one.probability for one in tied) if is_one_thing else agreeing.probability
    if agreeing not in tied:
        return False
    fit = agreeing.candidates[0].period_fit
    rivals = [one for one in ranking.ranked if one is not agreeing and not (is_one_thing and one in tied)]
    rivals = [one for one in rivals if leaves_no_doubt(one)]
    is_contested = any(one.probability > limits.rival for one in rivals)
    if together >= (limits.loose if fit.is_loose or is_contested else limits.support):
        return True
    # In a large table the probability is spread over many cells, and a slip is unlikely to hit the likeliest.
    in_table = sum(one.evidence.series[:2] == agreeing.evidence.series[:2] for one in ranking.ranked)
    is_crowded = in_table >= _CROWD and not agreeing.evidence.reading.span and not fit.is_loose
    if is_crowded and together >= limits.crowded and all(one.probability < 0.7 * together for one in rivals):
        return True
    # Many near misses in a long report draw probability from an exact match, without making it less exact.
    exact = [one for one in agreeing.candidates if one.period_fit.is_exact and not one.doubts & _UNACCOUNTED]
    exact = [one for one in exact if one.evidence.reading.span or not one.doubts & _OTHER_LABEL]
    is_named = any(one.evidence.reading.key.measure and not one.doubts & _NARROWER for one in exact)
    close = (one for one in rivals if one.probability > best / 4)
    if not exact or any(not (is_named and one.candidates[0].doubts & _OTHER_LABEL) for one in close):
        return False
    return together >= (limits.named if is_named else limits.unrivalled)


def leaves_no_doubt(ranked: Ranked, allowed: Veto = Veto(0)) -> bool:  # noqa: B008 (immutable)
    def is_fatal(doubts: Doubt) -> bool:
        is_another_name = Doubt.MY_NAME in doubts and Doubt.THEIR_NAME in doubts
        is_a_part = Doubt.THEIR_QUALIFIER in doubts and Doubt.THEIR_NAME in doubts and Doubt.MY_WORD not in doubts
        is_the_whole = Doubt.MY_QUALIFIER in doubts and Doubt.MY_NAME in doubts and Doubt.THEIR_WORD not in doubts
        return bool(doubts & _FATAL) or is_another_name or is_a_part or is_the_whole

    return not all(
        is_fatal(one.doubts) or one.vetoes & ~allowed or one.period_fit.is_outdated for one in ranked.candidates
    )


def is_unasked(ranked: Ranked) -> bool:
    return ranked.candidates[0].period_fit.timing is Timing.UNASKED
