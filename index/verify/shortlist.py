"""The few readings that the ranker looks at closely: the likeliest that keep the constraints, and some that do not."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from truenib.index.facts.dating import file_stem
from truenib.index.language.attribution import Origin
from truenib.index.language.scenario import Scenario
from truenib.index.verify.claim import Claim
from truenib.index.verify.constraints import Conflict, Constraints
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.similarity import Similarity
from truenib.index.verify.timing import Fit, Timing
from truenib.index.verify.vetoes import Veto
from truenib.index.verify.wording import Sentence, Word, Zone, words_of

MOST_CANDIDATES, MOST_SENTENCES = 36, 10
# The thing that is meant may be there, but only for another period. That makes its neighbours less likely.
MOST_RULED_OUT = 4
_MOST_SCORED = 600
_ZONE_WEIGHTS = {Zone.CAPTION: 0.6, Zone.TITLE: 0.3, Zone.HEADING: 0.5}
_NAMING = (Zone.ROW, Zone.FIRST_ROW, Zone.COLUMN, Zone.UPPER_COLUMN)


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    evidence: Evidence
    fit: Fit | Conflict
    overlap: float  # of its words with the claim's
    doubts: Doubt = Doubt(0)  # noqa: RUF009 (immutable)
    vetoes: Veto = Veto(0)  # noqa: RUF009

    @property
    def period_fit(self) -> Fit:
        """Only of one that keeps the constraints, as all that are ranked do."""
        assert isinstance(self.fit, Fit)
        return self.fit


def labels_of(evidence: Evidence) -> list[tuple[str, Zone]]:
    """All the text that says what a reading is of, but for its own sentence."""
    reading, document = evidence.reading, evidence.hit.document
    title = [(_name_of(document.title, document.uri), Zone.TITLE)]
    if reading.span:
        return [(evidence.hit.passage.heading, Zone.HEADING), *title]
    rows, columns = reading.rows[-4:], reading.columns[-4:]
    return [
        *(
            (label, Zone.ROW if nth == len(rows) else Zone.FIRST_ROW if nth == 1 else Zone.OTHER_ROW)
            for nth, label in enumerate(rows, 1)
        ),
        *((label, Zone.COLUMN if nth == len(columns) else Zone.UPPER_COLUMN) for nth, label in enumerate(columns, 1)),
        *((caption, Zone.CAPTION) for caption in reading.captions[-3:]),
        *title,
    ]


@lru_cache(maxsize=4096)
def _name_of(title: str, uri: str) -> str:
    return " ".join(dict.fromkeys([title, file_stem(uri)] if uri[:4] != "http" else [title]))


def shortlist(
    claim: Claim,
    found: list[Evidence],
    constraints: Constraints,
    similarity: Similarity,
    weights: np.ndarray,
    prior: Callable[[Evidence], float],
) -> list[Candidate]:
    """`weights` are those of the claim's words, in the order that `similarity` has them."""
    kept, ruled_out = _checked(claim, found, constraints)
    overlap = _Overlap(similarity, weights, [evidence for evidence, _ in chain(kept, ruled_out)])
    candidates = _best(
        (Candidate(evidence, fit, overlap.of(evidence) + prior(evidence)) for evidence, fit in kept),
        MOST_CANDIDATES,
        MOST_SENTENCES,
    )
    others = _best(
        (Candidate(evidence, fit, overlap.of(evidence) + prior(evidence)) for evidence, fit in ruled_out),
        MOST_RULED_OUT,
        2,
    )
    return candidates + others if candidates else others


def _checked(
    claim: Claim, found: list[Evidence], constraints: Constraints
) -> tuple[list[tuple[Evidence, Fit]], list[tuple[Evidence, Conflict]]]:
    kept: list[tuple[Evidence, Fit]] = []
    ruled_out: dict[object, tuple[Evidence, Conflict]] = {}
    stranger = claim.stranger
    for evidence in found:
        reading = evidence.reading
        fit = constraints.check(reading)
        if isinstance(fit, Fit) and not (stranger and not _names(evidence, stranger)) and len(kept) < _MOST_SCORED:
            kept.append((evidence, fit))
        elif fit is not Conflict.UNIT and len(ruled_out) < _MOST_SCORED // 4 and not isinstance(fit, Fit):
            ruled_out.setdefault(evidence.series if not reading.span else evidence, (evidence, fit))
    kept = _without_stand_ins(claim, kept)
    # Last quarter's sentence on a thing is no rival to this quarter's cell for it.
    things = {thing for evidence, _ in kept for thing in (evidence.series, evidence.terms)}
    others = [pair for pair in ruled_out.values() if pair[0].series not in things]
    return kept, [pair for pair in others if not (pair[1] is Conflict.PERIOD and pair[0].terms in things)]


def _without_stand_ins(claim: Claim, kept: list[tuple[Evidence, Fit]]) -> list[tuple[Evidence, Fit]]:
    """Where a row has the very period and scenario, its others are not meant."""
    scenarios = claim.statement.scenarios
    is_exact = [fit.timing.value < Timing.LONGER.value for _, fit in kept]
    exact = {(e.series, e.reading.key.scenario) for (e, _), holds in zip(kept, is_exact, strict=True) if holds}
    as_worded = {evidence.series for evidence, _ in kept if evidence.reading.key.scenarios & scenarios}
    # Where the sources have reached the draft's month, that is what it reports on.
    is_up_to_date = any(
        fit.timing is Timing.SAME and fit.origin is Origin.HEADING and _is_reported(e) for e, fit in kept
    )
    return [
        (evidence, fit)
        for (evidence, fit), holds in zip(kept, is_exact, strict=True)
        if (holds or (evidence.series, evidence.reading.key.scenario) not in exact)
        and (evidence.reading.key.scenarios & scenarios or evidence.series not in as_worded)
        and not (is_up_to_date and fit.timing is Timing.RECENT and evidence.reading.span)
    ]


def _is_reported(evidence: Evidence) -> bool:
    key = evidence.reading.key
    return key.origin is Origin.OWN and key.scenario is Scenario.ACTUAL


def _names(evidence: Evidence, terms: frozenset[str]) -> bool:
    texts = [evidence.hit.passage.text, *(text for text, _ in labels_of(evidence))]
    return any(word.term[:5] == term[:5] for text in texts for word in words_of(text) for term in terms)


def _best(candidates: Iterable[Candidate], most: int, most_sentences: int) -> list[Candidate]:
    best: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.overlap):
        if len(best) < most and (not candidate.evidence.reading.span or (most_sentences := most_sentences - 1) >= 0):
            best.append(candidate)
    return best


class _Overlap:
    """The weighted share of the claim's words that a reading has, less for its own labels' that the claim lacks."""

    def __init__(self, similarity: Similarity, weights: np.ndarray, found: list[Evidence]) -> None:
        self._named = {evidence: tuple(labels_of(evidence)) for evidence in found}
        texts = dict.fromkeys(text for labels in dict.fromkeys(self._named.values()) for text, _ in labels)
        texts |= dict.fromkeys(evidence.hit.passage.text for evidence in found if evidence.reading.span)
        words: dict[tuple[str, str], Word] = {}
        for text in texts:
            words.update(_keyed_words(text))
        self._rows = {key: row for row, key in enumerate(words)}
        self._matches, self._weights = similarity.overall(list(words.values())), weights
        self._total = max(float(weights.sum()), 1)
        # Many readings share a sentence, a label or all of their labels.
        self._texts: dict[str, np.ndarray] = {}
        self._labels: dict[tuple[str, Zone], tuple[np.ndarray, float]] = {}
        self._together: dict[tuple[tuple[str, Zone], ...], tuple[np.ndarray, float]] = {}

    def of(self, evidence: Evidence) -> float:
        if (named := self._named[evidence]) not in self._together:
            labels = [self._label(text, zone) for text, zone in named]
            self._together[named] = np.max([one for one, _ in labels], axis=0), sum(penalty for _, penalty in labels)
        matches, unmatched = self._together[named]
        if statement := evidence.statement:
            text = evidence.hit.passage.text
            nearness = _nearness(Sentence(text, statement.figure, statement))
            matches = np.maximum(matches, (self._of(text) * nearness).max(axis=0, initial=0))
        return float(matches @ self._weights - unmatched) / self._total

    def _of(self, text: str) -> np.ndarray:
        """A row for each of its words."""
        if text not in self._texts:
            self._texts[text] = self._matches[[self._rows[key] for key, _ in _keyed_words(text)]]
        return self._texts[text]

    def _label(self, text: str, zone: Zone) -> tuple[np.ndarray, float]:
        if (text, zone) not in self._labels:
            words = words_of(text)
            matches = self._of(text)
            lacking = [
                1 - best
                for word, best in zip(words, matches.max(axis=1, initial=0), strict=True)
                if word.term.isalpha() and word.term not in ("total", "all", "actual")
            ]
            penalty = 0.15 * float(np.mean(lacking)) if lacking and zone in _NAMING else 0.0
            self._labels[text, zone] = matches.max(axis=0, initial=0) * _ZONE_WEIGHTS.get(zone, 1), penalty
        return self._labels[text, zone]


@lru_cache(maxsize=8192)
def _keyed_words(text: str) -> tuple[tuple[tuple[str, str], Word], ...]:
    return tuple(((word.text, word.measure), word) for word in words_of(text))


@lru_cache(maxsize=8192)
def _nearness(sentence: Sentence) -> np.ndarray:
    """Of each word to the figure, as a column."""
    closeness = sentence.statement.closeness
    return np.array([0.4 + 0.6 * closeness.get(word.term, 0.5) for word in words_of(sentence.text)])[:, None]
