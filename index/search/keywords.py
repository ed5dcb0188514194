"""Keyword retrieval. FTS5 lists the passages that hold each term and NumPy adds up their weights.

FTS5's own ranking visits every passage that holds any term, and weighs terms by the whole index. Here the work has a
bound, and a term is weighed within the query's scope: a product's name is rare in the index but common in its maker's
reports.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from truenib.index.language.words import terms_of
from truenib.index.search.query import Query
from truenib.index.store.rows import SERIES_KEYWORD
from truenib.index.store.store import Store

MOST_POSTINGS = 120_000  # read for one query. Past its share, a common term counts only in the newest passages
COMMON_WORDS_HITS = 200


def all_of(terms: Iterable[str]) -> str:
    """An FTS5 expression. Terms hold no quotation marks, so they cannot become syntax."""
    return " AND ".join(f'"{term}"' for term in terms)


def any_of(expressions: Iterable[str]) -> str:
    return " OR ".join(f"({expression})" for expression in dict.fromkeys(expressions) if expression)


def postings(store: Store, expression: str, limit: int, end: int) -> np.ndarray:
    """Ids below `end`, newest first. Higher ones were added after the search began."""
    ids = np.fromstring(store.matching(expression, limit) if expression else "", np.int64, sep=",")
    return ids[ids < end]


class KeywordMatches:
    def __init__(self, store: Store, query: Query, within: str | None, size: int, end: int) -> None:
        self.weights: dict[str, float] = {}
        self.absent: set[str] = set()
        self._scores = np.zeros(end, np.float32)
        years = [str(period.year) for period in query.periods if period.year]
        terms = list(dict.fromkeys([*query.terms, *years]))
        limit = MOST_POSTINGS // max(len(terms) + len(query.measures), 4)

        def match(expression: str, limit: int) -> tuple[np.ndarray, float]:
            ids = postings(store, f"({expression}) AND ({within})" if within else expression, limit, end)
            count = min(size, len(ids) if len(ids) < limit else limit * end / (end - ids[-1]))
            return ids, math.log(1 + (size - count + 0.5) / (count + 0.5))

        common, named = [], query.whole_names if query.asks_only_measures else set()
        for term in terms:
            ids, self.weights[term] = match(all_of([term]), limit)
            if term not in named:  # or "sale of securities" would outscore "revenue" as an answer to "sales"
                self._scores[ids] += self.weights[term] / (2 if term in years else 1)
            if len(ids) == limit:
                common.append(term)
            elif not len(ids):
                self.absent.add(term)
        for measure in query.measures:
            ids, weight = match(any_of(all_of(terms_of(name)) for name in measure.names), limit)
            self._scores[ids] += weight
        if common and not named:  # an old passage that holds every term must not lose to newer ones that hold some
            ids, _ = match(all_of(terms), COMMON_WORDS_HITS)
            self._scores[ids] = self._scores.max() + 1
        self._matched = np.flatnonzero(self._scores > 0)
        self._series, _ = match(all_of([SERIES_KEYWORD]), limit)

    def best(self, count: int, among: np.ndarray | None) -> list[int]:
        """Prose that repeats a measure's name must not crowd out its reported values, so they get their own places."""
        series = self._series[self._scores[self._series] > 0]
        return self._best_of(self._matched, count, among) + self._best_of(series, count // 4, among)

    def _best_of(self, ids: np.ndarray, count: int, among: np.ndarray | None) -> list[int]:
        if among is not None:
            ids = ids[among[ids]]
        if len(ids) > count:
            ids = ids[np.argpartition(self._scores[ids] + ids * 1e-12, -count)[-count:]]  # the newer wins a tie
        return list(ids.tolist())
