"""How likely it is that a figure is a slip for a reading, and not a true figure for something else.

The ranker cannot tell, for it never sees the digits. Last month's value or two swapped digits speak for a slip, and a
number of quite another size speaks against one. This can only withhold a contradiction: it never chooses the reading.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from truenib.index.language.attribution import Origin
from truenib.index.language.figure import Figure
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.ranker import WEIGHTS_FILE
from truenib.index.verify.ranking import Ranking
from truenib.index.verify.timing import Timing

SLIP_WEIGHTS_FILE = WEIGHTS_FILE.with_name("slips.npy")


def slip_probability(ranking: Ranking, written: Figure, weights: np.ndarray | None = None) -> float:
    logit = float(np.dot(_weights() if weights is None else weights, slip_features(ranking, written)))
    return 0.5 + 0.5 * math.tanh(logit / 2)


def slip_features(ranking: Ranking, written: Figure) -> list[float]:
    best, agreeing, look_alike = ranking.ranked[0], ranking.agreeing(written), ranking.look_alike(written)
    candidate, evidence, theirs = best.candidates[0], best.evidence, best.evidence.figure
    fit = candidate.period_fit
    total = sum(one.probability for one in ranking.ranked)
    mistyped = is_mistyped(theirs.value, written)
    distance = 0 if mistyped else abs(math.log((written.value + 1e-9) / (theirs.value + 1e-9)))
    return [
        1,
        *(_logit(chance) for chance in (best.probability, total, best.probability / total)),
        candidate.overlap,
        bool(evidence.reading.span),
        *(doubt in candidate.doubts for doubt in Doubt),
        fit.timing not in (Timing.SAME, Timing.CLOSING),
        fit.origin <= Origin.SENTENCE,
        not (fit.is_first_choice and fit.is_its_first),
        mistyped,
        min(distance, 3),
        distance > 0.7,
        distance < 0.25,
        look_alike is not None,
        bool(look_alike and look_alike.series[2:] == evidence.series[2:]),
        agreeing is not None,
        math.log(1 + 1000 * agreeing.probability) if agreeing else 0,
        bool(agreeing and agreeing.evidence.hit.id == evidence.hit.id),
        bool(agreeing and agreeing.evidence.reading.columns == evidence.reading.columns),
        min(4, math.log10(max(written.value / (written.step or 1), 1))),
        written.scale == 1 and (written.step < 1) != (theirs.step < 1),
        written.is_money != theirs.is_money,
        theirs.kind == "%",
        theirs.is_money,
    ]


def is_mistyped(value: float, written: Figure) -> bool:
    """The same digits in another order or at another scale."""
    if written.value > 10 * written.step and any(
        written.allows(value * 1000.0**power) for power in (-3, -2, -1, 1, 2, 3)
    ):
        return True
    mine, theirs = (f"{round(size / (written.step or 1))}" for size in (written.value, value))
    return (
        len(mine) > 2 and sorted(mine) == sorted(theirs) and sum(a != b for a, b in zip(mine, theirs, strict=True)) == 2
    )


def _logit(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - min(chance, 1) + 1e-3))


@cache
def _weights() -> np.ndarray:
    return np.asarray(np.load(SLIP_WEIGHTS_FILE))
