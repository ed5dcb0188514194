"""Sets a claim beside its shortlist, as the arrays that the ranker reads. The claim's own digits play no part."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from truenib.index.search.fact_index import FactIndex
from truenib.index.verify import features
from truenib.index.verify.anchors import Anchors
from truenib.index.verify.claim import Claim, name_terms
from truenib.index.verify.constraints import Constraints
from truenib.index.verify.doubts import Doubt, Doubts
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.retrieval import Retriever, Scope
from truenib.index.verify.segments import Segment, Segments
from truenib.index.verify.shortlist import Candidate, labels_of, shortlist
from truenib.index.verify.similarity import Similarity
from truenib.index.verify.surroundings import Surroundings
from truenib.index.verify.timing import Fit
from truenib.index.verify.vetoes import Veto, Vetoes
from truenib.index.verify.wording import Label, Sentence, Zone

_CONTEXT_WEIGHTS = {Zone.PREVIOUS: 0.3, Zone.EARLIER: 0.15, Zone.HEADING: 0.35, Zone.TITLE: 0.25}


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    found: list[Evidence]  # all that was looked at
    candidates: list[Candidate]
    arrays: dict[str, np.ndarray]


class Comparer:
    """Good for one revision of the index."""

    def __init__(self, index: FactIndex, segments: Segments) -> None:
        self.retriever, self._segments, self._surroundings = Retriever(index), segments, Surroundings(index)
        self.vector_of = lru_cache(maxsize=16384)(lambda word: index.embedder.embed([word])[0])

    def compare(self, claim: Claim, excluded: frozenset[int], found: list[Evidence] | None = None) -> Comparison:
        found = self.retriever.evidence(claim, excluded) if found is None else found
        mine = self._claim_segments(claim) if found else []
        if not any(segment.words for segment in mine):
            return Comparison(found, [], {})
        scope, constraints = self.retriever.scope(claim, excluded), Constraints(claim, self.retriever.calendar)
        similarity = Similarity([word for segment in mine for word in segment.words], self.vector_of)
        my_rows, anchors = self._rows(mine, scope), Anchors(claim, found)

        def named_alike(evidence: Evidence) -> float:
            return self.retriever.likeness(claim, scope, evidence.hit.document)

        def prior(evidence: Evidence) -> float:
            return 0.1 * (evidence.hit.id in anchors.passages) + 0.2 * named_alike(evidence)

        weights = _weights(claim, mine, rarity=my_rows["features"][:, -1])
        if not (candidates := shortlist(claim, found, constraints, similarity, weights, prior)):
            return Comparison(found, [], {})
        members = self._segments.of([self._texts_of(candidate.evidence) for candidate in candidates])
        theirs = list(dict.fromkeys(segment for segments in members for segment in segments))
        ends = np.cumsum([len(segment.words) for segment in theirs])
        rows_of = {segment: range(end - len(segment.words), end) for segment, end in zip(theirs, ends, strict=True)}
        their_rows = self._rows(theirs, scope)
        channels = similarity.channels([word for segment in theirs for word in segment.words])
        doubts, totals = Doubts(claim, mine), features.Totals(found)
        vetoes = Vetoes(claim, mine[0].words, [one.evidence for one in candidates])
        general, best = features.claim_features(claim, constraints), max(one.overlap for one in candidates)
        membership, pairs = np.zeros((len(candidates), ends[-1]), np.float32), []
        for nth, segments in enumerate(members):
            rows, evidence = [row for segment in segments for row in rows_of[segment]], candidates[nth].evidence
            membership[nth, rows] = 1
            compared = evidence, segments, channels[rows]
            vetoed = vetoes.of(*compared) if isinstance(candidates[nth].fit, Fit) else Veto(0)
            candidate = replace(candidates[nth], doubts=doubts.of(*compared), vetoes=vetoed)
            candidates[nth] = candidate
            pairs.append(
                [
                    *general,
                    *features.fit_features(candidate.fit),
                    *features.key_features(claim, evidence, constraints),
                    *features.sentence_features(claim.statement, evidence.statement),
                    *features.source_features(claim, evidence),
                    *totals.features(evidence),
                    *anchors.features(evidence),
                    *self._surroundings.of(evidence).features,
                    *(doubt in candidate.doubts for doubt in Doubt),
                    not candidate.doubts,
                    named_alike(evidence),
                    candidate.overlap,
                    best - candidate.overlap,
                ]
            )
        in_context = their_rows["vectors"] @ my_rows["vectors"].T
        arrays = {
            **{f"my_{name}": rows for name, rows in my_rows.items()},
            **{f"their_{name}": rows for name, rows in their_rows.items()},
            "figure": mine[0].focus.astype(np.float32),
            "channels": np.concatenate([channels, in_context[:, :, None]], axis=2),
            "members": membership,
            "pairs": np.hstack([pairs, features.meaning_features(mine, claim.statement, members)], dtype=np.float32),
        }
        return Comparison(found, candidates if ends[-1] else [], arrays)

    def _claim_segments(self, claim: Claim) -> list[Segment]:
        setting = claim.setting
        context = [
            *zip(setting.previous, (Zone.PREVIOUS, Zone.EARLIER), strict=False),
            *((heading, Zone.HEADING) for _, heading in setting.headings[-2:]),
            (setting.title, Zone.TITLE),
        ]
        own = Sentence(claim.sentence, claim.statement.figure, claim.statement, hidden=True)
        return self._segments.of([[own, *(Label(text, zone) for text, zone in context if text)]])[0]

    def _texts_of(self, evidence: Evidence) -> list[Label | Sentence]:
        around = self._surroundings.of(evidence)
        labels = [*labels_of(evidence), (around.previous, Zone.PREVIOUS), (around.topic, Zone.TOPIC)]
        texts: list[Label | Sentence] = [Label(text, zone) for text, zone in labels if text]
        if statement := evidence.statement:
            firm = name_terms(evidence.hit.document.names)  # a claim has a pronoun in its place
            texts.append(Sentence(evidence.hit.passage.text, statement.figure, statement, firm=firm))
        return texts

    def _rows(self, segments: list[Segment], scope: Scope) -> dict[str, np.ndarray]:
        """A row for each word. Its last feature is its rarity."""
        rarity = np.array([self.retriever.rarity(word.term, scope) for one in segments for word in one.words])
        described = np.concatenate([segment.features for segment in segments])
        return {
            "features": np.column_stack([described, rarity > 0.999, rarity]).astype(np.float32),
            "vectors": np.concatenate([segment.vectors for segment in segments], dtype=np.float32),
            "attention": np.concatenate([segment.attention for segment in segments], dtype=np.float32),
        }


def _weights(claim: Claim, mine: list[Segment], rarity: np.ndarray) -> np.ndarray:
    """What each of the claim's words counts for in drawing up the shortlist."""
    closeness = claim.statement.closeness
    by_place = [
        _CONTEXT_WEIGHTS.get(segment.zone) or 0.25 + 0.75 * closeness.get(word.term, 0.2)
        for segment in mine
        for word in segment.words
    ]
    return np.asarray(by_place * (0.3 + np.minimum(rarity, 0.8)))
