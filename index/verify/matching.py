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

from truenib.index.language.figure import Figure
from truenib.index.search.fact_index import FactIndex
from truenib.index.verify.candidates import Candidate, CandidateFinder
from truenib.index.verify.claim import Claim
from truenib.index.verify.features import Comparison, Features
from truenib.index.verify.retrieval import Retriever
from truenib.index.verify.rules import bears_out, can_confirm, is_comparable, is_on_occasion, is_same_thing

WEIGHTS_FILE = "match_weights.json"
# bench/fit_figure_match.py prints what each of these costs and gains.
SURE_TO_COMPLETE = 0.35
CLEAR_LEAD = 2  # times the probability of the next likeliest figure
SURE_TO_CONTRADICT = 0.3  # after the inference model's second opinion
WORTH_A_SECOND_OPINION = 0.18
SURE_TO_OVERRULE = 0.45  # another source
_SURE_TO_SUPPORT = {0: 0.15, 1: 0.15, 2: 0.08, 3: 0.02}  # by the figure's significant digits
BENEFIT_OF_DOUBT = 0.05  # a source that agrees prevails at this share of the probability of one that does not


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
        """A figure that seems to be of something else stays in only where it agrees: the reading may be at fault."""
        passages = [kept for passage in passages if (kept := [c for c in passage if is_on_occasion(claim, c)])]
        comparison = Comparison(claim, [candidate for passage in passages for candidate in passage], self._embed)
        compared, written = [], claim.statement.figure
        for rank, passage in enumerate(passages):
            for candidate in passage:
                if claim.is_open or is_comparable(written, candidate):
                    is_same = is_same_thing(claim, candidate)
                    if is_same or (not claim.is_open and bears_out(candidate, written)):
                        compared.append((candidate, comparison.features(candidate, rank) | {"ruled_out": not is_same}))
        return compared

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


def likeliest(matches: list[Match], lead: float = CLEAR_LEAD) -> Match | None:
    """The best match, with the probability of all that give the same figure. None if another runs it close."""
    groups: list[Match] = []
    for match in matches[:20]:
        same = next((n for n, g in enumerate(groups) if _same_value(g.candidate.figure, match.candidate.figure)), None)
        if same is None:
            groups.append(match)
        else:
            groups[same] = replace(groups[same], probability=groups[same].probability + match.probability)
    groups.sort(key=lambda group: -group.probability)
    return (
        groups[0] if groups and all(groups[0].probability >= lead * other.probability for other in groups[1:]) else None
    )


def weigh(claim: Claim, matches: list[Match], sure: float) -> tuple[Match | None, Match | None]:
    """The source that bears a figure out, or else the one that surely gives another."""
    written = claim.statement.figure
    agreeing = [match for match in matches if bears_out(match.candidate, written)]
    others = [m for m in matches if not bears_out(m.candidate, written) and is_same_thing(claim, m.candidate)]
    for_it, against = sum(match.probability for match in agreeing), likeliest(others, lead=1)
    fitting = [match for match in agreeing if is_same_thing(claim, match.candidate)]
    doubt = max(sum(match.probability for match in fitting), for_it / 4)
    if against and against.probability > sure and doubt < against.probability * BENEFIT_OF_DOUBT:
        return None, against
    # The more digits agree, the less the words have to.
    digits = len(f"{round(written.value / written.step)}".rstrip("0"))
    telling = [match for match in fitting or agreeing if can_confirm(claim, match.candidate)]
    if telling and for_it > _SURE_TO_SUPPORT.get(digits, 0.001):
        return replace(telling[0], probability=for_it), None
    return None, None


def _same_value(one: Figure, other: Figure) -> bool:
    return one.agrees_with(other) and (one.step == other.step or max(one.step, other.step) <= one.value / 10)


@lru_cache(maxsize=1)
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8"))
    return weights
