"""Finds the readings that a claim could be about, among the sources that may speak for its subject."""

from __future__ import annotations

import math
import threading
from collections import Counter, OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from truenib.index.facts.dating import file_stem
from truenib.index.facts.key import Key
from truenib.index.facts.reading import Reading
from truenib.index.language.companies import name_words
from truenib.index.language.intervals import Calendar
from truenib.index.language.periods import Period
from truenib.index.language.scenario import Scenario
from truenib.index.language.statement import FAR
from truenib.index.language.synonyms import synonyms_of
from truenib.index.language.words import terms_of
from truenib.index.search.catalog import MOST_NAMED_DOCUMENTS
from truenib.index.search.companies import Company
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.keywords import all_of, any_of, postings
from truenib.index.search.query import parse
from truenib.index.search.timing import reported_period
from truenib.index.store.records import Hit, StoredDocument
from truenib.index.verify.claim import Claim
from truenib.index.verify.evidence import Evidence

_READ_WHOLE = 400  # passages; so few need no search, and no paraphrase can be missed
_BY_KEYWORDS, _BY_VECTOR, _RECORDS = 100, 15, 10
_MOST_POSTINGS = 5000  # of one term; a commoner one counts only in the newest passages
_MOST_TERMS = 40
_PASSAGES_KEPT = 8000
_OFFICE_FILES = frozenset({".xlsx", ".xlsm", ".csv", ".tsv", ".docx", ".pptx"})


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    documents: tuple[StoredDocument, ...]
    mask: NDArray[np.bool_]  # over passage ids, without exports and filed values
    records: NDArray[np.bool_]
    expression: str | None  # confines a keyword query to the scope, or to little more
    size: int


class Retriever:
    """Good for one revision of the index."""

    def __init__(self, index: FactIndex) -> None:
        self._index, self._catalog = index, index.catalog
        self._sample = lru_cache(maxsize=None)(self._sample_of)
        self._scope = lru_cache(maxsize=16)(self._new_scope)
        self._holding = lru_cache(maxsize=4096)(self._look_up)
        self.rarity = lru_cache(maxsize=16384)(self._rarity)
        self._named_like = lru_cache(maxsize=16)(self._likeness_of_names)
        self._loaded: OrderedDict[int, tuple[Evidence, ...]] = OrderedDict()
        self._keys: dict[Key, Key] = {}  # one object for equal keys, so that a claim is held against each only once
        self._lock = threading.Lock()

    @cached_property
    def calendar(self) -> Calendar:
        """The writer's own, for the sources that do not show theirs."""
        own = self._scope(None, None, frozenset()).documents[:MOST_NAMED_DOCUMENTS]
        calendars = Counter(sample.key.calendar for document in own if (sample := self._sample(document)))
        return next((calendar for calendar, _ in calendars.most_common() if calendar.known), Calendar())

    def is_filed(self, document: StoredDocument) -> bool:
        return bool(document.names and (sample := self._sample(document)) and sample.concept)

    def scope(self, claim: Claim, excluded: frozenset[int]) -> Scope:
        company = claim.company if claim.company and claim.company.documents else None
        author = claim.setting.author
        return self._scope(company or (author if author and author.documents else None), author, excluded)

    def evidence(self, claim: Claim, excluded: frozenset[int]) -> list[Evidence]:
        """The likeliest passages' first. Values that a filer tagged are left out."""
        scope = self.scope(claim, excluded)
        if not scope.documents and not scope.size:
            return []
        ids, scores = self._by_keywords(claim, scope)
        found = _best(ids, scores * scope.mask[ids], _BY_KEYWORDS) + _best(ids, scores * scope.records[ids], _RECORDS)
        if scope.size <= _READ_WHOLE:
            found += np.flatnonzero(scope.mask).tolist()
        elif words := " ".join(claim.statement.tokens[place].word for place in claim.statement.own):
            found += self._index.nearest(words, _BY_VECTOR, scope.mask)
        return self.read(list(dict.fromkeys(found)))

    def read(self, ids: list[int]) -> list[Evidence]:
        with self._lock:
            for stored in self._index.store.passages([number for number in ids if number not in self._loaded]):
                if document := self._catalog.documents.get(stored.document):
                    hit = Hit(stored.id, stored.passage, document)
                    readings = (replace(r, key=self._keys.setdefault(r.key, r.key)) for r in stored.passage.readings)
                    self._loaded[stored.id] = tuple(Evidence(reading, hit) for reading in readings)
            found = [evidence for number in ids for evidence in self._loaded.get(number, ())]
            while len(self._loaded) > _PASSAGES_KEPT:
                self._loaded.popitem(last=False)
        return found

    def _rarity(self, term: str, scope: Scope) -> float:
        """From 0 for a term that all of the scope has, to 1 for one that none of it has."""
        count = int(np.count_nonzero(scope.mask[self._holding(all_of([term]), scope.expression)]))
        return 1 - math.log1p(count) / math.log1p(max(scope.size, count, 1))

    def likeness(self, claim: Claim, scope: Scope, document: StoredDocument) -> float:
        """How nearly a document is named as the draft is, from 0 to 1."""
        return self._named_like(claim.setting.title, claim.setting.occasion, scope).get(document.id, 0.0)

    def _by_keywords(self, claim: Claim, scope: Scope) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        found = [(self._holding(wanted, scope.expression), weight) for wanted, weight in _wanted(claim).items()]
        if not found:
            return np.zeros(0, np.int64), np.zeros(0)
        ids, places = np.unique(np.concatenate([ids for ids, _ in found]), return_inverse=True)
        weights = [weight * math.log(1 + scope.size / (len(ids) + 1)) for ids, weight in found]
        scores = np.bincount(places, np.repeat(weights, [len(ids) for ids, _ in found])).astype(float)
        for number, likeness in self._named_like(claim.setting.title, claim.setting.occasion, scope).items():
            passages = self._catalog.documents[number].passages
            scores[slice(*np.searchsorted(ids, [passages.start, passages.stop]))] *= 1 + 2 * likeness
        return ids, scores

    def _likeness_of_names(self, title: str, occasion: Period, scope: Scope) -> dict[int, float]:
        said, found = set(terms_of(title)), {}
        for document in scope.documents:
            names = (_name_terms(document.title), _name_terms(file_stem(document.uri)))
            shared = max(len(said & name) / max(len(name), 2) for name in names)
            reported = reported_period(document)
            on_time = occasion.year and reported.year and not occasion.conflicts_with(reported)
            if likeness := max(shared**2, 0.7 * bool(on_time)):
                found[document.id] = likeness
        return found

    def _sample_of(self, document: StoredDocument) -> Reading | None:
        middle = len(document.passages) // 2
        stored = self._index.store.passages([*document.passages[middle : middle + 8], *document.passages[:8]])
        return next((reading for one in reversed(stored) for reading in one.passage.readings), None)

    def _new_scope(self, company: Company | None, author: Company | None, excluded: frozenset[int]) -> Scope:
        catalog = self._catalog
        documents = tuple(
            document
            for document in catalog.documents.values()
            if document.id not in excluded and self._speaks_for(document, company, author)
        )
        mask, records, expression = np.zeros(catalog.end, bool), np.zeros(catalog.end, bool), None
        if company:  # and whatever else mentions it
            about = catalog.scope(parse("", catalog.companies, [company]), None)
            mask |= about.mask if about.mask is not None else False
            expression = about.expression if all(document.id in company.documents for document in documents) else None
        for document in documents:
            mask[document.passages.start : document.passages.stop] = True
        for document in catalog.documents.values():
            passages = slice(document.passages.start, document.passages.stop)
            sample = self._sample(document) if len(document.passages) > 40 and mask[passages].any() else None
            if document.id in excluded or (mask[passages].any() and self.is_filed(document)):
                mask[passages] = False
            elif sample and sample.key.is_record and len(document.passages) > _READ_WHOLE // 4:
                records[passages], mask[passages] = mask[passages], False
        return Scope(documents, mask, records, expression, int(np.count_nonzero(mask)))

    def _speaks_for(self, document: StoredDocument, company: Company | None, author: Company | None) -> bool:
        """Files that name no company are the writer's own, and so is the one firm that their papers name."""
        about = self._catalog.companies.of(document)
        if company:
            is_theirs = company in self._own_firms or "".join(name_words(company.name)) in _squashed_name(document.uri)
            return about == company or (about is None and is_theirs)
        is_another_firms = author and about and name_words(author.name)[:1] != name_words(about.name)[:1]
        return about is None or (about in self._own_firms and not is_another_firms and not self.is_filed(document))

    @cached_property
    def _own_firms(self) -> set[Company]:
        companies = self._catalog.companies
        named = [
            (document, about) for document in self._catalog.documents.values() if (about := companies.of(document))
        ]
        in_office_files = {
            about
            for document, about in named
            if not about.tickers and PurePosixPath(document.uri).suffix.lower() in _OFFICE_FILES
        }
        reported = {about for document, about in named if not self.is_filed(document)}
        return in_office_files or (reported if len({about for _, about in named}) == 1 else set())

    def _look_up(self, expression: str, within: str | None) -> NDArray[np.int64]:
        confined = f"({expression}) AND ({within})" if within else expression
        return postings(self._index.store, confined, _MOST_POSTINGS, self._catalog.end)


@lru_cache(maxsize=1 << 16)
def _name_terms(name: str) -> frozenset[str]:
    return frozenset(terms_of(name))


@lru_cache(maxsize=1 << 16)
def _squashed_name(uri: str) -> tuple[str, ...]:
    """A file's name often runs a company's words together: "bestbuy_2019"."""
    return tuple(file_stem(uri).lower().split()[:1])


def _best(ids: NDArray[np.int64], scores: NDArray[np.float64], count: int) -> list[int]:
    best = np.argsort(-scores, kind="stable")[:count]
    return list(ids[best[scores[best] > 0]].tolist())


def _wanted(claim: Claim) -> dict[str, float]:
    """Keyword expressions, and what each is worth. The figure's own digits are not among them."""
    statement, setting = claim.statement, claim.setting
    around = " ".join([*setting.previous[:1], *(heading for _, heading in setting.headings), setting.title])
    wanted = {all_of([term]): 0.15 for term in terms_of(around)[:_MOST_TERMS]}
    figure = statement.figure
    rest = f"{claim.sentence[: figure.start]} {claim.sentence[figure.end :]}"
    wanted |= {all_of([term]): 0.5 if term[0].isdigit() else 0.2 for term in terms_of(rest)[: 2 * _MOST_TERMS]}
    for term, near in sorted(statement.closeness.items(), key=lambda item: -item[1])[:_MOST_TERMS]:
        if near > FAR:
            wanted[all_of([term])] = near + 0.2
            wanted[any_of(all_of([other]) for other in sorted(synonyms_of(term)))] = near / 2
    if statement.measure:
        wanted[any_of(all_of(terms_of(name)) for name in statement.measure.names)] = 2
    if statement.per_share:
        wanted['"share" OR "ep"'] = 1
    if statement.adjusted:
        wanted['"adjust" OR "gaap"'] = 0.5
    if statement.scenario is Scenario.FORECAST:
        wanted[any_of(all_of([term]) for term in terms_of("expect guidance outlook forecast anticipate range"))] = 0.7
    return {expression: weight for expression, weight in wanted.items() if expression}
