"""Ranks what the sources print, or imply, for one claim. A calculation asks again for each of its operands."""

from __future__ import annotations

import threading
from collections import OrderedDict
from dataclasses import replace
from functools import cache, lru_cache

from truenib.index.search.fact_index import FactIndex
from truenib.index.store.records import StoredDocument
from truenib.index.verify.arithmetic.inquiry import Search
from truenib.index.verify.claim import Claim
from truenib.index.verify.comparison import Comparer
from truenib.index.verify.constraints import Constraints
from truenib.index.verify.exports.queries import POSSIBLE, aggregates, why_no_aggregate
from truenib.index.verify.exports.records import Records
from truenib.index.verify.filings import Filings
from truenib.index.verify.grids.cells import Tables
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.ranker import probabilities
from truenib.index.verify.ranking import ranking_of
from truenib.index.verify.segments import Segments

_MAY_BE_PRINTED, _IS_PRINTED = 0.05, 0.8  # the probability of a cell, beside which an export counts for less
_KEPT = 256  # searches
_MOST_EXPORTS = 40  # files, the latest added


class Searcher:
    """Good for one revision of the index."""

    def __init__(self, index: FactIndex, segments: Segments) -> None:
        self._index, self._comparer = index, Comparer(index, segments)
        self.retriever, self.vector_of = self._comparer.retriever, self._comparer.vector_of
        self.filings, self._tables = Filings(index, self.retriever), Tables(self.retriever)
        self._with_exports = cache(index.store.documents_with_exports)
        self._records = lru_cache(maxsize=_MOST_EXPORTS)(self._read_records)
        self._known: OrderedDict[object, Search] = OrderedDict()
        self._lock = threading.Lock()

    def search(self, excluded: frozenset[int], claim: Claim) -> Search:
        statement = claim.statement
        key = (
            claim.sentence,
            statement.figure,
            statement.datings,
            claim.company,
            claim.setting,
            claim.is_open,
            excluded,
        )
        if (found := self._known.get(key)) is None:
            found = self._search(claim, excluded)
            with self._lock:
                self._known[key] = found
                while len(self._known) > _KEPT:
                    self._known.popitem(last=False)
        return found

    def _search(self, claim: Claim, excluded: frozenset[int]) -> Search:
        found = self.retriever.evidence(claim, excluded)
        cells, periods = self._tables.around(found), Constraints(claim, self.retriever.calendar).periods
        comparison = self._comparer.compare(claim, excluded, [*found, *cells.implied(periods)])
        chances = probabilities(comparison.arrays).tolist() if comparison.candidates else []
        ranking = ranking_of(comparison.candidates, chances, comparison.found, claim.is_plain)
        ranking = replace(ranking, is_unfinished=claim.is_open)
        records = self._exports_for(claim, excluded)
        others = [hypothesis for one in records for hypothesis in aggregates(claim, one, periods, self.vector_of)]
        printed = [one.probability for one in ranking.ranked[:1] if not one.evidence.reading.key.is_record]
        if printed and printed[0] > _MAY_BE_PRINTED:
            others = [_as_possible(one) if one.features["is named only"] else one for one in others]
            others = [one for one in others if one.may_overrule or printed[0] < _IS_PRINTED]
        filed = (one.inputs[0] for one in self.filings.answers(claim)[:1])
        others += (Hypothesis(one, {"probability": 0.99, "is exact": 1}) for one in filed)
        return Search(ranking, cells, periods, others)

    def gap_for(self, claim: Claim, excluded: frozenset[int]) -> str:
        """Why an export that the claim is about gave no answer, if that is known."""
        periods = self.search(excluded, claim).periods
        gaps = (why_no_aggregate(claim, one, periods, self.vector_of) for one in self._exports_for(claim, excluded))
        return next(filter(None, gaps), "")

    def _exports_for(self, claim: Claim, excluded: frozenset[int]) -> list[Records]:
        documents = [one for one in self.retriever.scope(claim, excluded).documents if one.id in self._with_exports()]
        return [one for document in documents[-_MOST_EXPORTS:] for one in self._records(document)]

    def _read_records(self, document: StoredDocument) -> list[Records]:
        return [Records(one, document, self.retriever.calendar) for one in self._index.store.exports(document.id)]


def _as_possible(hypothesis: Hypothesis) -> Hypothesis:
    return replace(hypothesis, features={**hypothesis.features, "probability": POSSIBLE}, may_overrule=False)
