"""How likely each hypothesis is to be meant. Boosted trees, which bench/fit_weighing.py fits, judge its features."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from truenib.index.language.role import Role
from truenib.index.language.tokens import Kind, word_class
from truenib.index.verify.arithmetic.question import COMPARERS, Ask, cue_words, questions_in
from truenib.index.verify.claim import Claim
from truenib.index.verify.direction import claimed_direction
from truenib.index.verify.evidence import Operation
from truenib.index.verify.grids.additivity import is_amount
from truenib.index.verify.hypothesis import Features, Hypothesis

TREES_FILE = Path(__file__).with_name("weighing.npz")
_TOGETHER = cue_words("together") | word_class("totals")


def weighed(claim: Claim, found: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The likeliest first, and one for each value."""
    described = with_context(claim, found)
    return ordered(described, predict([one.features for one in described]))


def ordered(found: Sequence[Hypothesis], chances: Sequence[float]) -> list[Hypothesis]:
    pairs = zip(found, chances, strict=True)
    scored = [
        replace(one, probability=_by_rule(one) if is_judged_by_rule(one) else max(chance, _word_for_word(one)))
        for one, chance in pairs
    ]
    kept: list[Hypothesis] = []
    for one in sorted(scored, key=lambda one: -one.probability):
        if not any(is_same_value(one, other) for other in kept):
            kept.append(one)
    return kept


def is_same_value(one: Hypothesis, other: Hypothesis) -> bool:
    mine, theirs = one.evidence.figure, other.evidence.figure
    slack = max(mine.error + theirs.error, max(mine.step, theirs.step) / 2 * (mine.step != theirs.step))
    return abs(mine.value - theirs.value) <= min(slack, mine.value / 20) + 1e-9


def with_context(claim: Claim, found: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Adds what the sentence says of itself, and how each stands to the others."""
    statement, figure = claim.statement, claim.statement.figure
    asks = {question.ask for question in questions_in(claim)}
    is_per_something = any(
        one.ask is Ask.RATE and one.against and one.against[-1].word != "year" for one in questions_in(claim)
    )
    neighbours = [other for other in statement.others if other.value > 9 * other.step]
    strengths = [one.features.get("subject strength", one.features.get("probability", 0)) for one in found]
    general: Features = {
        "is plain": claim.is_plain,
        "is money": figure.is_money,
        "is a percentage": figure.unit == "%",
        "role": list(Role).index(statement.role),
        "continues": statement.continues,
        "figures": len(statement.others),
        "words": sum(
            token.kind in (Kind.CONTENT, Kind.MEASURE)
            for token in statement.tokens[statement.own.start : statement.own.stop]
        ),
        "periods": sum(token.kind is Kind.PERIOD for token in statement.tokens),
        "says together": bool(statement.own_words & _TOGETHER),
        "says and": "and" in statement.own_words,
        "compares": bool(statement.own_words & COMPARERS),
        "may be a rate": Ask.RATE in asks,
        "is per something": is_per_something,
        "may be a change": Ask.CHANGE in asks,
        "may be a remainder": Ask.REMAINDER in asks,
        "best lookup": max((one.features["probability"] for one in found if one.ranked), default=0),
    }
    described = []
    for one in found:
        value, expression = one.evidence.figure, one.evidence.expression
        rivals = [
            s for other, s in zip(found, strengths, strict=True) if not other.ranked and not is_same_value(one, other)
        ]
        is_a_change = expression and expression.operation in (Operation.DIFFERENCE, Operation.GROWTH) and not one.ranked
        own: Features = {
            "size for its scale": math.log10(max(value.value / figure.scale, 1e-3)),
            "is scaled": math.log10(figure.scale),
            "currency differs": value.is_money != figure.is_money,
            "direction agrees": claimed_direction(claim, one.evidence)
            * np.sign(one.evidence.reading.value)
            * bool(is_a_change),
            "is a neighbour's": any(other.allows(value.value) and other.kind == value.kind for other in neighbours),
            "best calculation": max(rivals, default=0),
            "is an amount": is_amount(one.evidence) and not one.evidence.reading.span and bool(one.ranked),
            "agreeing": sum(is_same_value(one, other) for other in found),
        }
        is_a_total_for_a_rate = own["is an amount"] and is_per_something and one.evidence.reading.key.kind == "flow"
        described.append(
            replace(
                one, features=general | own | one.features, may_overrule=one.may_overrule and not is_a_total_for_a_rate
            )
        )
    return described


def predict(rows: Sequence[Features]) -> list[float]:
    if not rows:
        return []
    trees = _trees()
    values = np.array([[row.get(name, 0) for name in trees["names"].tolist()] for row in rows], np.float32)
    nodes, each = np.tile(trees["roots"], (len(rows), 1)), np.arange(len(rows))[:, None]
    for _ in range(int(trees["depth"])):  # a leaf is its own child
        goes_left = values[each, trees["feature"][nodes]] <= trees["threshold"][nodes]
        nodes = np.where(goes_left, trees["left"][nodes], trees["right"][nodes])
    return list((1 / (1 + np.exp(-trees["value"][nodes].sum(axis=1) - trees["baseline"]))).tolist())


def is_judged_by_rule(hypothesis: Hypothesis) -> bool:
    """Exports, filings and named formulas are matched word for word, and need no model."""
    return bool(hypothesis.features.get("is exact") or hypothesis.features.get("is a formula"))


def _word_for_word(hypothesis: Hypothesis) -> float:
    """Where both operands are named in their labels' own words, a calculation is as sure as its subject."""
    feature = defaultdict(float, hypothesis.features)
    is_named = feature["from its words"] or feature["from the figure after"] or feature["digits agree"] > 2
    is_clear = is_named and not (feature["nouns lacking"] or feature["phrase lacking"] or feature["is vetoed"])
    is_clear = is_clear and (feature["digits agree"] > 2 or not feature["doubts"])
    is_on_one = not feature["from an earlier figure"] and (feature["from its words"] or feature["figures"])
    has_its_base = feature["is explicit"] and feature["bases"] == 1 and not feature["base is labelled otherwise"]
    has_its_base = (
        has_its_base and (feature["base is named"] or feature["plan is named"]) and not feature["plan's period"]
    )
    has_its_base = has_its_base and not (
        feature["base is searched"] or feature["base is stated"] or feature["is of a rate"]
    )
    has_its_partner = (
        feature["phrase has partner"] > 0.99
        and feature["phrase is in partner"] > 0.85
        and feature["partner's lead"] > 0.1
    )
    is_whole = has_its_base or has_its_partner or feature["is per period"]
    return min(feature["subject strength"], 0.95) if is_clear and is_on_one and is_whole else 0


def _by_rule(hypothesis: Hypothesis) -> float:
    features = hypothesis.features
    if "subject strength" not in features:
        return features["probability"]
    is_doubtful = features.get("nouns lacking") and not features.get("from its words")
    is_doubtful = is_doubtful or features.get("phrase lacking") or "partner's score" in features
    return features["subject strength"] / features.get("bases", 1) / (2 if is_doubtful else 1)


@cache
def _trees() -> dict[str, np.ndarray]:
    with np.load(TREES_FILE) as saved:
        return dict(saved)
