"""One thing that a claim may be about, printed or calculated, with the features by which it is weighed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from truenib.index.language.attribution import Origin
from truenib.index.language.scenario import Scenario
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.ranking import Ranked, Ranking
from truenib.index.verify.support import leaves_no_doubt
from truenib.index.verify.timing import Timing

Features = dict[str, float]

_MOST_LOOKUPS = 3


@dataclass(frozen=True, slots=True, eq=False)
class Hypothesis:
    evidence: Evidence
    features: Features  # none of them depends on the claim's own digits
    ranked: Ranked | None = None  # of a lookup
    may_overrule: bool = True  # otherwise it can bear a figure out, but neither contradict one nor fill a blank
    probability: float = 0


def lookups(ranking: Ranking) -> Iterator[Hypothesis]:
    for ranked in ranking.ranked[:_MOST_LOOKUPS]:
        if leaves_no_doubt(ranked):
            is_one_of_many = (
                ranked.candidates[0].period_fit.timing is Timing.UNASKED and ranked.evidence.reading.key.in_series
            )
            features = {"is a lookup": 1.0, **ranking_features(ranked, ranking)}
            yield Hypothesis(ranked.evidence, features, ranked, not is_one_of_many)


def ranking_features(ranked: Ranked, ranking: Ranking) -> Features:
    candidate, evidence = ranked.candidates[0], ranked.evidence
    fit, key, expression = candidate.period_fit, evidence.reading.key, evidence.expression
    others = [one for one in ranking.ranked if one is not ranked]
    rival = others[0] if others else None
    return {
        "probability": ranked.probability,
        "lead": math.log((ranked.probability + 1e-3) / ((rival.probability if rival else 0) + 1e-3)),
        "probability of any": sum(one.probability for one in ranking.ranked),
        "rival is of its series": bool(rival and rival.evidence.series == evidence.series),
        "overlap": candidate.overlap,
        "lead in overlap": candidate.overlap - max((c.overlap for one in others for c in one.candidates), default=0),
        "lead over misfits": candidate.overlap - ranking.misfit_overlap,
        "copies": len(ranked.candidates),
        "is vetoed": not leaves_no_doubt(ranked),
        **{f"doubt {doubt.name}": doubt in candidate.doubts for doubt in Doubt},
        "doubts": len(candidate.doubts),
        "timing": fit.timing.value,
        "origin": fit.origin,
        "is first choice": fit.is_first_choice and fit.is_its_first,
        "own origin": key.origin if key.intervals else Origin.HEADING + 1,
        "is prose": key.is_prose,
        "is a plan": Scenario.ACTUAL not in key.scenario,
        "is latest": key.is_latest,
        "in series": key.in_series,
        "is a record": key.is_record,
        "has a measure": bool(key.measure),
        "is a sum over periods": bool(expression and expression.operands[0].series == expression.operands[-1].series),
        "is calculated": bool(expression),
        "is a rate of sums": bool(expression and expression.operation is Operation.SHARE),
    }
