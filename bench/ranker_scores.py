"""What the product would say of labelled claims, given the ranker's probabilities."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from ranker_examples import Example
from sklearn.linear_model import LogisticRegression

from truenib.index.language.figure import Figure
from truenib.index.verify.agreement import bears_out, rules_out
from truenib.index.verify.decision import decide
from truenib.index.verify.ranking import Ranking, ranking_of
from truenib.index.verify.resolution import Proven
from truenib.index.verify.slips import slip_features, slip_probability
from truenib.index.verify.thresholds import Thresholds

MEASURES = (
    "slips passed", "false alarms", "absent contradicted", "fixes wrong", "offers wrong", "tied", "caught", "completed",
)  # fmt: skip
_NOISY = ("questions", "reports")  # their labels are too often wrong to calibrate on


def rankings(examples: Sequence[Example], probabilities: Sequence[np.ndarray]) -> list[Ranking]:
    pairs = zip(examples, probabilities, strict=True)
    return [ranking_of(e.candidates, p.tolist(), e.look_alikes, e.is_plain) for e, p in pairs]


def fit_slips(examples: Sequence[Example], ranked: Sequence[Ranking]) -> np.ndarray:
    """A logistic regression, on as many slips as true figures. A slip counts only if its fix would be right."""
    rows, labels, chance = [], [], random.Random(0)
    for example, ranking in zip(examples, ranked, strict=True):
        if example.is_open or example.genre in _NOISY or not ranking.ranked or ranking.ranked[0].probability < 0.3:
            continue
        best = ranking.ranked[0].evidence.figure
        for written in filter(None, (example.right, _some_slip(example, chance))):
            if rules_out(best, written):
                rows.append(slip_features(ranking, written))
                labels.append(written is not example.right and (example.is_absent or _agree(best, example.right)))
    return LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(np.array(rows, float), labels).coef_[0]


def _some_slip(example: Example, chance: random.Random) -> Figure | None:
    """Those that were written are nearly all another cell's value. People also misremember."""
    right = example.right
    if right is None or (example.slip and chance.random() < 0.65):
        return example.slip
    value = round(right.value * chance.uniform(1.03, 1.45) ** chance.choice((-1, 1)) / right.step) * right.step
    return replace(right, value=value)


def outcomes(example: Example, ranking: Ranking, limits: Thresholds, slips: np.ndarray) -> dict[str, bool]:
    def verdict_on(written: Figure | None) -> tuple[str, bool]:
        """And whether the value that was proven is the right one."""
        proven = decide(ranking, written, limits, partial(slip_probability, weights=slips))
        if not isinstance(proven, Proven):
            return "open", False
        is_right = not example.is_absent and _agree(proven.value, example.right)
        if written is None or bears_out(proven.value, written):
            return "supported", is_right
        return "contradicted" if rules_out(proven.value, written) else "open", is_right

    found = {}
    if example.right is None:
        found = {"tied": False, "caught": False}
    elif example.is_open:
        verdict, is_right = verdict_on(None)
        found = {"completed": is_right} | ({"offers wrong": not is_right} if verdict != "open" else {})
    else:
        verdict, _ = verdict_on(example.right)
        found["absent contradicted" if example.is_absent else "false alarms"] = verdict == "contradicted"
        found["tied"] = verdict == "supported"
        if example.slip:
            verdict, is_right = verdict_on(example.slip)
            found |= {"slips passed": verdict == "supported", "caught": verdict == "contradicted"}
            if verdict == "contradicted" and not example.is_absent:
                found["fixes wrong"] = not is_right
    return {name: found[name] for name in found if example.kind == "stated" or name not in MEASURES[-3:]}


def table(
    examples: Sequence[Example], ranked: Sequence[Ranking], limits: Thresholds, slips: np.ndarray
) -> dict[str, dict[str, float]]:
    """Percentages by genre. Withheld sources count only for the genres that have no absent figures of their own."""
    has_absent = {example.genre for example in examples if example.kind == "absent"}
    found = defaultdict(lambda: defaultdict(list))
    for example, ranking in zip(examples, ranked, strict=True):
        if example.kind != "withheld" or example.genre not in has_absent:
            for measure, outcome in outcomes(example, ranking, limits, slips).items():
                found[example.genre][measure].append(outcome)
    return {genre: {m: 100 * np.mean(by[m] or [0]) for m in MEASURES} for genre, by in sorted(found.items())}


def _agree(one: Figure, other: Figure) -> bool:
    return bears_out(one, other) or one.same_size(other)
