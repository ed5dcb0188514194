"""What the search for one claim's calculation has to work with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from truenib.index.facts.cells import timeless
from truenib.index.language.tokens import Token
from truenib.index.search.companies import Companies
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import WHOLES
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.grids.cells import Cells
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.ranking import Ranking
from truenib.index.verify.similarity import Similarity, WordVector
from truenib.index.verify.timing import Periods
from truenib.index.verify.wording import Word, words_of


@dataclass(frozen=True, slots=True, eq=False)
class Search:
    """What was found for a claim, as it is worded."""

    ranking: Ranking
    cells: Cells
    periods: Periods
    others: Sequence[Hypothesis] = ()  # from exports and filings, which the ranker does not see


@dataclass(frozen=True, eq=False)
class Inquiry:
    claim: Claim
    search: Callable[[Claim], Search]
    confirmed: Callable[[Claim], Evidence | None]
    vector_of: WordVector
    companies: Companies

    @property
    def own(self) -> Search:
        return self.search(self.claim)

    def phrase(self, tokens: Iterable[Token]) -> Phrase:
        text = " ".join(self.claim.sentence[token.start : token.end] for token in tokens if token.terms)
        return Phrase(text, self.vector_of)


class Phrase:
    """Some words of the draft, to be held against labels."""

    def __init__(self, text: str, vector_of: WordVector) -> None:
        self.words = _telling(text)
        self._similarity = Similarity(self.words, vector_of)
        self._known: dict[tuple[Word, ...], np.ndarray] = {}

    def has(self, labels: Iterable[str]) -> float:
        """How far it has the labels' words, from 0 to 1. -1 if they have none."""
        matches = self._matches(labels).max(axis=1, initial=0)
        return float((matches.mean() + matches.max()) / 2) if len(matches) else -1

    def is_in(self, labels: Iterable[str]) -> float:
        """How far the labels have its words. -1 if it has none."""
        return float(self._matches(labels).max(axis=0, initial=0).mean()) if self.words else -1

    def lacking(self, labels: Iterable[str]) -> int:
        return int((self._matches(labels).max(axis=0, initial=0) < 0.5).sum())

    def _matches(self, labels: Iterable[str]) -> np.ndarray:
        theirs = tuple(word for label in labels for word in _telling(label))
        if theirs not in self._known:
            self._known[theirs] = self._similarity.overall(theirs)
        return self._known[theirs]


def labels_of(evidence: Evidence) -> list[str]:
    reading = evidence.reading
    if evidence.statement:
        return [" ".join(t.word for t in evidence.statement.tokens if t.terms and set(t.terms) <= evidence.terms)]
    return [label for label in (*reading.rows, *reading.columns) if timeless(label)]


def own_labels(evidence: Evidence, other: Evidence) -> list[str]:
    """Those that tell it from the other."""
    theirs = set(labels_of(other))
    return [label for label in labels_of(evidence) if label not in theirs]


def _telling(text: str) -> tuple[Word, ...]:
    words = words_of(text.replace("_", " "))
    return tuple(word for word in words if word.term not in WHOLES and word.term not in ("all", "%", "each"))
