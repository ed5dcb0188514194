"""One thing that a claim may be about, printed or calculated, with the features by which it is weighed."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from truenib.index.language.attribution import Origin
from truenib.index.language.periods import period_of
from truenib.index.language.role import INTENDED
from truenib.index.language.scenario import Scenario, scenario_named
from truenib.index.language.tokens import word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.claim import Claim, name_terms
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.grids.totals import TOTAL
from truenib.index.verify.ranking import Ranked, Ranking
from truenib.index.verify.support import leaves_no_doubt
from truenib.index.verify.timing import Timing

Features = dict[str, float]

_MOST_LOOKUPS = 3
_IN_ALL = word_class("totals") | {"across", "between", "totalled", "totaled", "group", "company"}


@dataclass(frozen=True, slots=True, eq=False)
class Hypothesis:
    evidence: Evidence
    features: Features  # none of them depends on the claim's own digits
    ranked: Ranked | None = None  # of a lookup
    may_overrule: bool = True  # otherwise it can bear a figure out, but neither contradict one nor fill a blank
    probability: float = 0


def lookups(claim: Claim, ranking: Ranking) -> Iterator[Hypothesis]:
    """The likeliest few, and the likeliest one's other periods that the draft may mean."""
    for nth, ranked in enumerate(ranking.ranked):
        is_listed = nth < _MOST_LOOKUPS or ranked.evidence.series == ranking.ranked[0].evidence.series
        if is_listed and leaves_no_doubt(ranked):
            closeness = [near for term, near in claim.statement.closeness.items() if term in ranked.evidence.terms]
            features = {"is a lookup": 1.0, **ranking_features(ranked, ranking)}
            features |= {
                "nearest label word": max(closeness, default=-1),
                "farthest label word": min(closeness, default=-1),
            }
            yield Hypothesis(ranked.evidence, features, ranked, _may_overrule(claim, ranked))


def _may_overrule(claim: Claim, ranked: Ranked) -> bool:
    """Not where its period or its scenario rests on an inference that the sentence's own words do not bear out."""
    statement, reading, fit = claim.statement, ranked.evidence.reading, ranked.candidates[0].period_fit
    if fit.timing is Timing.UNASKED and reading.key.in_series:
        return False
    is_a_new_total = ranked.evidence.expression is not None and (TOTAL,) in (reading.rows, reading.columns[-1:])
    if is_a_new_total and not {token.word for token in statement.tokens} & _IN_ALL:
        return False
    if _is_on_a_namesake(claim, ranked.evidence):
        return False
    is_last_years = any(period_of(label).years_back > 0 for label in reading.columns)
    says_a_plan = scenario_named(statement.own_words) or statement.own_words & (INTENDED | {"will", "should"})
    is_a_plan = Scenario.ACTUAL not in reading.key.scenarios and not reading.span
    is_a_plan_unsaid = is_a_plan and not says_a_plan and not statement.continues
    return not (is_a_plan_unsaid or (is_last_years and fit.origin >= Origin.PARAGRAPH))


def _is_on_a_namesake(claim: Claim, evidence: Evidence) -> bool:
    """Acme's report may speak of "Acme Marine", which is only a part of it."""
    names = evidence.hit.document.names if evidence.reading.span else ()
    longer = (re.search(rf"\b{re.escape(name)} [A-Z]\w+", evidence.hit.passage.text) for name in names)
    return any(found and name_terms((found[0],)) - name_terms(names) - {*terms_of(claim.sentence)} for found in longer)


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
        "rivals in its table": sum(one.evidence.table_id == evidence.table_id for one in others),
        "copies": len(ranked.candidates),
        "is vetoed": not leaves_no_doubt(ranked),
        **{f"doubt {doubt.name}": doubt in candidate.doubts for doubt in Doubt},
        "doubts": len(candidate.doubts),
        "timing": fit.timing.value,
        "origin": fit.origin,
        "is first choice": fit.is_first_choice and fit.is_its_first,
        "own origin": key.origin if key.intervals else Origin.HEADING + 1,
        "is prose": key.is_prose,
        "is in a long text": math.log10(len(evidence.hit.document.passages)) * key.is_prose,
        "is about a company": bool(evidence.hit.document.tickers or evidence.hit.document.names),
        "is a plan": Scenario.ACTUAL not in key.scenario,
        "is latest": key.is_latest,
        "in series": key.in_series,
        "is a record": key.is_record,
        "has a measure": bool(key.measure),
        "is a sum over periods": bool(expression and expression.operands[0].series == expression.operands[-1].series),
        "is calculated": bool(expression),
        "is a rate of sums": bool(expression and expression.operation is Operation.SHARE),
    }
