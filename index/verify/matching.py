"""Which figure in the sources a claim is about, and how surely."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from truenib.index.figures.figure import PERCENT, POINTS, Figure
from truenib.index.figures.statement import Role
from truenib.index.search.fact_index import FactIndex
from truenib.index.verify.candidates import Candidate, CandidateFinder, report_period
from truenib.index.verify.claim import Claim
from truenib.index.verify.features import Comparison, Features
from truenib.index.verify.retrieval import Retriever

WEIGHTS_FILE = "match_weights.json"
# bench/fit_figure_match.py prints what each of these costs and gains.
SURE_TO_COMPLETE = 0.5
SURE_TO_CONTRADICT = 0.5
BENEFIT_OF_DOUBT = 0.05  # a source that agrees prevails at this share of the probability of one that does not
WORTH_SHOWING = 0.02
_WIDEST_SLIP = 12  # a figure further off than this many times is of something else, unless only its scale is wrong


@dataclass(frozen=True, slots=True)
class Match:
    candidate: Candidate
    score: float  # the log odds against no source giving the figure at all
    probability: float


class Matcher:
    def __init__(self, index: FactIndex) -> None:
        self._index = index
        self.retriever = Retriever(index)
        self.finder = CandidateFinder(index, self.retriever)
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def matches(self, claim: Claim, exclude_uri: str | None) -> list[Match]:
        """The likeliest first. What their probabilities leave is the chance that none is the claim's figure."""
        compared = self.compare(claim, self.finder.find(claim, exclude_uri))
        return scored(compared, _weights()["open" if claim.is_open else "written"])

    def compare(self, claim: Claim, passages: Sequence[Sequence[Candidate]]) -> list[tuple[Candidate, Features]]:
        passages = [kept for passage in passages if (kept := [c for c in passage if _is_on_occasion(claim, c)])]
        comparison = Comparison(claim, [candidate for passage in passages for candidate in passage], self._embed)
        return [
            (candidate, comparison.features(candidate, rank))
            for rank, passage in enumerate(passages)
            for candidate in passage
            if claim.is_open or _is_comparable(claim.statement.figure, candidate)
        ]

    def _embed(self, terms: Sequence[str]) -> NDArray[np.float32]:
        vectors = self._vectors = self._vectors if len(self._vectors) < 30_000 else {}
        if new := [term for term in terms if term not in vectors]:
            vectors.update(zip(new, self._index.embedder.embed(new), strict=True))
        return np.stack([vectors[term] for term in terms])


def scored(compared: Sequence[tuple[Candidate, Features]], weights: dict[str, float]) -> list[Match]:
    scores = [
        sum(weights.get(name, 0) * value for name, value in features.items() if value) for _, features in compared
    ]
    total = 1 + sum(map(math.exp, scores))
    found = [Match(pair[0], score, math.exp(score) / total) for pair, score in zip(compared, scores, strict=True)]
    return sorted(found, key=lambda match: -match.score)


def likeliest(matches: list[Match]) -> Match | None:
    """The best match, with the probability of all that give the same figure."""
    groups: list[Match] = []
    for match in matches[:20]:
        same = next((n for n, g in enumerate(groups) if _same_value(g.candidate.figure, match.candidate.figure)), None)
        if same is None:
            groups.append(match)
        else:
            groups[same] = replace(groups[same], probability=groups[same].probability + match.probability)
    return max(groups, key=lambda group: group.probability, default=None)


def weigh(claim: Claim, matches: list[Match], sure: float = SURE_TO_CONTRADICT) -> tuple[Match | None, Match | None]:
    """The source that bears a figure out, or else the one that surely gives another."""
    written = claim.statement.figure
    agreeing = [match for match in matches if bears_out(match.candidate, written)]
    others = [m for m in matches if not bears_out(m.candidate, written) and is_same_thing(claim, m.candidate)]
    for_it, against = sum(match.probability for match in agreeing), likeliest(others)
    if against and against.probability > sure and for_it < against.probability * BENEFIT_OF_DOUBT:
        return None, against
    # The more digits agree, the less the words have to.
    coincidence = min(0.1, written.step / (written.value or written.step))
    fitting = [
        m for m in agreeing if not claim.period.conflicts_with(replace(m.candidate.statement.period, months=None))
    ]
    if fitting and for_it > coincidence * WORTH_SHOWING * 10:
        return replace(fitting[0], probability=for_it), None
    return None, None


def _same_value(one: Figure, other: Figure) -> bool:
    return one.agrees_with(other) and (one.step == other.step or max(one.step, other.step) <= one.value / 10)


def bears_out(candidate: Candidate, written: Figure) -> bool:
    """Whether the draft's figure is a fair way to write the source's."""
    source = candidate.figure
    if source.is_money and written.is_money and source.unit != written.unit:
        return False
    values = [source.value]
    if candidate.in_table and source.step <= 1 and source.unit != PERCENT and not candidate.statement.per_share:
        values += [source.value * 1e3, source.value * 1e6]  # a table's scale may be stated pages away
    finer = source.step > written.step and source.step <= source.value / 10 and source.same_size(written)
    return finer or any(map(written.allows, values))


def is_same_thing(claim: Claim, candidate: Candidate) -> bool:
    """Rules out what no likeness of words can make up for: another period, or another kind of figure."""
    mine, theirs = claim.statement, candidate.statement
    period, stated = claim.period, theirs.period
    implied = candidate.period if stated.months else replace(candidate.period, months=None)
    if period.conflicts_with(implied):
        return False
    if mine.forecast != theirs.forecast and not (mine.forecast and (candidate.in_outlook or theirs.figure.range_end)):
        return False
    if mine.qualifiers and mine.measure and not mine.qualifiers & (theirs.closeness.keys() | candidate.context):
        return False
    return (mine.role is Role.CHANGE) == (theirs.role is Role.CHANGE)


def _is_on_occasion(claim: Claim, candidate: Candidate) -> bool:
    """A report on one quarter speaks of another only where it names it."""
    occasion = claim.period if claim.period.year and not claim.statement.forecast else claim.setting.occasion
    if claim.setting.occasion.quarter and claim.statement.role is Role.BASE:
        occasion = claim.setting.occasion
    report = replace(report_period(candidate.hit.document), months=None)
    if (
        not report.conflicts_with(occasion)
        or (not report.conflicts_with(claim.setting.occasion)
        and claim.setting.occasion.year)
    ):
        return True
    stated = candidate.statement
    if claim.statement.forecast or stated.forecast or not stated.period:
        return False
    return bool(candidate.period.year) and not candidate.period.conflicts_with(claim.period)


def _is_comparable(written: Figure, candidate: Candidate) -> bool:
    source = candidate.figure
    kinds = {written.kind, source.kind}
    if (
        len(kinds) > 1
        and kinds != {PERCENT, POINTS}
        and not (kinds == {"money", ""} and _lacks_sign(written, candidate))
    ):
        return False
    if not written.value or not source.value or bears_out(candidate, written):
        return True
    ratio = written.value / source.value
    rescaled = any(written.allows(source.value * factor) for factor in (1e-6, 1e-3, 1e3, 1e6))
    return 1 / _WIDEST_SLIP <= ratio <= _WIDEST_SLIP or rescaled


def _lacks_sign(written: Figure, candidate: Candidate) -> bool:
    """Tables and transcripts often leave the currency out."""
    return candidate.in_table or bears_out(candidate, written)


@lru_cache(maxsize=1)
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8"))
    return weights
