"""Finds the passages to compare a claim with. Unlike a search, it weighs each word by its nearness to the figure."""

from __future__ import annotations

import math
import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from truenib.index.language.figure import Figure
from truenib.index.language.periods import Period
from truenib.index.language.statement import FAR
from truenib.index.language.words import terms_of
from truenib.index.search.catalog import Scope
from truenib.index.search.companies import Company
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.keywords import all_of, any_of, postings
from truenib.index.search.query import parse
from truenib.index.store.records import StoredDocument
from truenib.index.verify.claim import Claim

_MOST_POSTINGS = 5000  # of one term; a commoner one counts only in the newest passages
_MOST_TERMS = 40


class Retriever:
    """Good for one revision of the index."""

    def __init__(self, index: FactIndex) -> None:
        self._store, self._catalog = index.store, index.catalog
        self.is_tagged = lru_cache(maxsize=None)(self._has_tags)
        self._scope = lru_cache(maxsize=16)(self._new_scope)
        self._holding = lru_cache(maxsize=4096)(self._look_up)

    def passages(self, claim: Claim, exclude_uri: str | None, limit: int, by_digits: bool = False) -> list[int]:
        """Ids, the best first. Values that a filer tagged are left out."""
        occasion = claim.setting.occasion if claim.setting.occasion.year else claim.period
        documents = claim.company.documents if claim.company else ()
        scope = self._scope(claim.company, documents, Period(occasion.year, quarter=occasion.quarter), exclude_uri)
        if not scope.size:
            return []
        found = [
            (self._holding(wanted, scope.expression), weight) for wanted, weight in _wanted(claim, by_digits).items()
        ]
        if not found:
            return []
        ids, places = np.unique(np.concatenate([ids for ids, _ in found]), return_inverse=True)
        weights = [weight * math.log(1 + scope.size / (len(ids) + 1)) for ids, weight in found]
        scores = np.bincount(places, np.repeat(weights, [len(ids) for ids, _ in found]))
        if scope.favoured is not None:
            scores = scores * (1 + scope.favoured[ids])
        if scope.mask is not None:
            scores = scores * scope.mask[ids]
        best = np.argsort(-scores, kind="stable")[:limit]
        return list(ids[best[scores[best] > 0]].tolist())

    def _has_tags(self, document: StoredDocument) -> bool:
        first = self._store.passages(document.passages[:1])
        return any(reading.concept for stored in first for reading in stored.passage.readings)

    def _new_scope(self, company: Company | None, _: tuple[int, ...], period: Period, exclude_uri: str | None) -> Scope:
        when = f"Q{period.quarter} {period.year}" if period.quarter and period.year else str(period.year or "")
        scope = self._catalog.scope(parse(when, self._catalog.companies, [company] if company else []), exclude_uri)
        mask = np.ones(self._catalog.end, bool) if scope.mask is None else scope.mask
        for document in self._catalog.documents.values():
            if len(document.passages) and mask[document.passages.start] and document.names and self.is_tagged(document):
                mask[document.passages.start : document.passages.stop] = False
        return Scope(int(np.count_nonzero(mask)), scope.expression, mask, scope.favoured if period else None)

    def _look_up(self, expression: str, within: str | None) -> NDArray[np.int64]:
        confined = f"({expression}) AND ({within})" if within else expression
        return postings(self._store, confined, _MOST_POSTINGS, self._catalog.end)


def _wanted(claim: Claim, by_digits: bool) -> dict[str, float]:
    """Keyword expressions, and what each is worth."""
    statement = claim.statement
    nearest = sorted(statement.closeness.items(), key=lambda item: -item[1])[:_MOST_TERMS]
    far = min(
        0.3, 3 / max(len(nearest), 1)
    )  # so that the rest of a long sentence cannot outvote the figure's own words
    wanted = {all_of([term]): near + far if near > FAR else far for term, near in nearest}
    if statement.measure:
        wanted[any_of(all_of(terms_of(name)) for name in statement.measure.names)] = 2
    if statement.per_share:
        wanted['"share" OR "ep"'] = 1
    if statement.adjusted:
        wanted['"adjust" OR "gaap"'] = 0.5
    if statement.forecast:
        wanted[any_of(all_of([term]) for term in terms_of("expect guidance outlook forecast anticipate range"))] = 0.7
    for figure in statement.others[:8]:
        wanted[_digits(figure, claim.sentence)] = 4 if by_digits else 0.5
    if by_digits and not claim.is_open:
        wanted[_digits(statement.figure, claim.sentence)] = 10
    return {expression: weight for expression, weight in wanted.items() if expression}


def _digits(figure: Figure, sentence: str) -> str:
    return all_of(terms_of(" ".join(re.findall(r"\d[\d,.]*", sentence[figure.start : figure.end]))))
