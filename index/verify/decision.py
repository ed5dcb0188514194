"""From ranked readings to a proof, or to none. Only here do the written digits count."""

from __future__ import annotations

from collections.abc import Callable

from truenib.index.language.figure import Figure
from truenib.index.verify.disputes import disputing
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.lookup import is_looked_up, may_turn
from truenib.index.verify.ranking import Ranked, Ranking
from truenib.index.verify.resolution import Ambiguous, Missing, Proven, Resolution
from truenib.index.verify.slips import slip_probability
from truenib.index.verify.support import is_supported, is_unasked, leaves_no_doubt
from truenib.index.verify.thresholds import Thresholds
from truenib.index.verify.vetoes import Veto

MOST_OPTIONS = 3
_UNLESS_THE_DIGITS_AGREE = Veto.WHOLE


def decide(
    ranking: Ranking,
    written: Figure | None,
    limits: Thresholds = Thresholds(),  # noqa: B008 (frozen)
    is_slip: Callable[[Ranking, Figure], float] = slip_probability,
) -> Resolution:
    """`written` is None for a figure that is still to be typed."""
    agreeing, look_alike = (ranking.agreeing(written), ranking.look_alike(written)) if written else (None, None)
    if not ranking.ranked:
        return Missing(look_alike=look_alike)
    best = ranking.ranked[0]
    if rival := disputing(ranking):
        return Ambiguous((best.evidence, rival.evidence), disputed=True)
    if agreeing and leaves_no_doubt(agreeing, _UNLESS_THE_DIGITS_AGREE) and is_supported(agreeing, ranking, limits):
        return _proven(agreeing)
    if agreeing is not best and best.probability > 0.5 and leaves_no_doubt(best) and _is_dated(best):
        is_plain = is_looked_up(ranking, limits.plain_contradict if written else limits.plain_complete, limits)
        may_go_on = ranking.is_unfinished or best.evidence.reading.key.is_prose
        is_settled = is_plain or best.probability >= limits.complete
        if written is None and is_settled and not (may_go_on and may_turn(ranking, limits)):
            return _proven(best)
        is_likely = best.probability >= limits.sentence or not best.evidence.reading.span
        if written and (is_plain or (is_likely and is_slip(ranking, written) >= limits.contradict)):
            return _proven(best, look_alike or (agreeing.evidence if agreeing else None))
    likely = [one for one in ranking.ranked if one.probability >= limits.option / (20 if one is agreeing else 1)]
    options = tuple(one.evidence for one in sorted(likely, key=lambda one: one is not agreeing)[:MOST_OPTIONS])
    is_there = agreeing in likely or sum(one.probability for one in likely) > 0.25
    return Ambiguous(options) if is_there else Missing(options, look_alike)


def _is_dated(ranked: Ranked) -> bool:
    """Where the draft names no period, one period of a series is no more meant than another."""
    candidate = ranked.candidates[0]
    return not (is_unasked(ranked) and candidate.evidence.reading.key.in_series)


def _proven(ranked: Ranked, look_alike: Evidence | None = None) -> Proven:
    inputs = tuple(candidate.evidence for candidate in ranked.candidates[:MOST_OPTIONS])
    return Proven(inputs[0].figure, inputs, look_alike=look_alike)
