"""Search over a store, by keywords and vectors together. It sees what any process changes."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from truenib.index.document import Passage
from truenib.index.fact import Fact
from truenib.index.language.measures import find_measures
from truenib.index.language.quantities import find_figures
from truenib.index.language.words import terms_of
from truenib.index.search.catalog import Catalog
from truenib.index.search.companies import Companies, Company
from truenib.index.search.duplicates import distinct
from truenib.index.search.keywords import KeywordMatches, all_of, postings
from truenib.index.search.measures import is_unnarrowed
from truenib.index.search.query import Query, parse
from truenib.index.search.ranking import Candidate, is_relevant, rank, resemblance
from truenib.index.search.records import RecordSearch
from truenib.index.search.timing import values_for
from truenib.index.store.records import Hit, StoredDocument, StoredPassage
from truenib.index.store.store import Store
from truenib.index.store.vectors import Embedder, Vectors

BY_KEYWORDS, BY_VECTOR = 40, 20  # candidates
BY_MEASURE = 160  # keyword matches that are read to find a measure among its namesakes
SCORE_SPREAD = 1.8  # a passage this far below the best is not worth showing beside it
FAINTEST = 0.45  # nor is one with less resemblance than this
MOST_USES = 1000  # of a word's stem, the newest first
EXAMPLE_LENGTH = 90  # characters
HEADLINE_MEASURES = ("revenue", "net income", "earnings per share", "operating income", "operating cash flow")


class FactIndex:
    def __init__(self, folder: Path, store: Store, embedder: Embedder) -> None:
        self.store, self.embedder = store, embedder
        self.vectors = Vectors(folder / "vectors.faiss", store, embedder)
        self._records = RecordSearch(store)
        self._lock = threading.Lock()  # guards the vectors and the catalog that they match
        self._catalog: Catalog | None = None

    @property
    def catalog(self) -> Catalog:
        with self._lock:
            return self._current(lambda _: None)

    @property
    def companies(self) -> Companies:
        return self.catalog.companies

    def save(self, report: Callable[[str], None] = lambda _: None) -> None:
        """Brings the FAISS file up to date with the store, unless it lacks only a few new passages."""
        with self._lock:
            self._current(report)
            self.vectors.save()

    def search(
        self,
        text: str,
        limit: int,
        *,
        companies: Sequence[Company] | None = None,
        exclude_uri: str | None = None,
        strict: bool = True,
    ) -> list[Hit]:
        """Best first. Without `strict`, weak matches and near-duplicates stay in."""
        catalog = self.catalog
        query = parse(text, catalog.companies, companies)
        if query.terms:
            hits = self._hits(query, self._ranked(query, catalog, exclude_uri, limit), strict)
        else:
            hits = self._headlines(query, catalog, exclude_uri)
        return list(islice(distinct(hits, catalog.companies) if strict else hits, limit))

    def facts(self, text: str, limit: int, exclude_uri: str | None = None) -> list[Fact]:
        """What `search` finds, with the rows of long exports. Rows that merely share a word take few places."""
        facts = [hit.fact for hit in self.search(text, limit, exclude_uri=exclude_uri)]
        catalog = self.catalog
        excluded = catalog.document_at(exclude_uri)
        rows = self._records.search(text, limit, (one for one in catalog.documents.values() if one is not excluded))
        if rows.is_exact:
            return [*rows.facts, *facts][:limit]
        return [*facts[: limit - min(len(rows.facts), limit // 3)], *rows.facts][:limit]

    def nearest(self, text: str, count: int, among: np.ndarray) -> list[int]:
        """Passage ids by their vectors alone. `among` is a mask over ids."""
        (vector,) = self.embedder.embed([text])
        with self._lock:
            return self.vectors.nearest(vector, count, among)

    def usage(self, phrase: str) -> tuple[int, Fact | None]:
        """How many passages have this very word or phrase, and a short sentence that does. Stop words have none."""
        catalog, whole = self.catalog, re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
        ids = postings(self.store, all_of(terms_of(phrase)), MOST_USES, catalog.end).tolist()
        uses = [(number, text) for number, text in self.store.texts_with(phrase, ids) if whole.search(text)]
        best = min(uses, key=lambda use: (not use[1].endswith("."), abs(len(use[1]) - EXAMPLE_LENGTH)), default=None)
        for stored in self.store.passages(best[:1] if best else ()):
            if stored.document in catalog.documents and not stored.passage.is_tabular:
                return len(uses), Hit(stored.id, stored.passage, catalog.documents[stored.document]).fact
        return len(uses), None

    def company_of(self, document: StoredDocument) -> Company | None:
        return self.companies.of(document)

    def documents(self, company: Company) -> list[StoredDocument]:
        documents = self.catalog.documents
        return [documents[number] for number in company.documents if number in documents]

    def passages(self, document: StoredDocument) -> list[Hit]:
        return self._read(document, document.passages)

    def _current(self, report: Callable[[str], None]) -> Catalog:
        if self._catalog is None or self._catalog.revision != self.store.revision():
            catalog = Catalog(self.store, self._catalog)
            self.vectors.follow(catalog.documents.values(), report)
            self._catalog = catalog
        return self._catalog

    def _read(self, document: StoredDocument, ids: Iterable[int]) -> list[Hit]:
        return [Hit(stored.id, stored.passage, document) for stored in self.store.passages(ids)]

    def _ranked(self, query: Query, catalog: Catalog, exclude_uri: str | None, limit: int = 1) -> list[Candidate]:
        scope = catalog.scope(query, exclude_uri)
        if not scope.size:
            return []
        matches = KeywordMatches(self.store, query, scope.expression, scope.size, catalog.end)
        (vector,) = self.embedder.embed([query.topic])
        ids: set[int] = set()
        further: set[int] = set()
        for among in [scope.mask] if scope.favoured is None else [scope.mask, scope.favoured]:
            ids.update(matches.best(max(BY_KEYWORDS, limit), among))
            further.update(matches.best(BY_MEASURE, among) if query.asks_only_measures else ())
            with self._lock:
                ids.update(self.vectors.nearest(vector, BY_VECTOR, among))
        found = [
            stored
            for stored in self.store.passages(ids | further)
            if stored.document in catalog.documents and (stored.id in ids or is_unnarrowed(query, stored))
        ]
        if names := query.possible_names if query.measures else query.possible_names & matches.absent:
            found = _about(names, found, catalog)
        cosines = self.embedder.embed([stored.series or stored.passage.text for stored in found]) @ vector
        candidates = [
            Candidate(stored, catalog.documents[stored.document], cosine)
            for stored, cosine in zip(found, cosines.tolist(), strict=True)
        ]
        return rank(query, matches.weights, candidates)

    def _hits(self, query: Query, ranked: list[Candidate], strict: bool) -> Iterator[Hit]:
        if strict and not any(map(is_relevant, ranked)):
            return
        for candidate in ranked:
            if strict and (candidate.score < ranked[0].score - SCORE_SPREAD or resemblance(candidate) < FAINTEST):
                continue
            values = [candidate.stored]
            if label := candidate.stored.series:
                series = self.store.series(candidate.document.id, label)
                values = values_for(series, query.periods) if series else []
            for value in values:
                yield Hit(value.id, value.passage, candidate.document, candidate.score)

    def _headlines(self, query: Query, catalog: Catalog, exclude_uri: str | None) -> Iterator[Hit]:
        """For a company alone: its main figures, and then what its sources say about it."""
        if not query.companies:
            return
        later: list[Hit] = []
        for name in HEADLINE_MEASURES:
            terms = tuple(terms_of(name))
            asked = replace(query, topic=name, terms=terms, measures={find_measures(name)[0].measure: terms})
            ranked = self._ranked(asked, catalog, exclude_uri)
            stating = [one for one in ranked if one.signals["measure"] and _gives_an_amount(one.stored.passage)]
            hits = list(self._hits(asked, stating[:1], strict=False))
            yield from hits[:1]
            later += hits[1:]
        yield from later
        names = " ".join(company.name for company in query.companies)
        asked = replace(query, topic=names, terms=tuple(terms_of(names)))
        yield from self._hits(asked, [one for one in self._ranked(asked, catalog, exclude_uri) if one.coverage], False)


def _gives_an_amount(passage: Passage) -> bool:
    return passage.is_tabular or any(figure.unit.isupper() for figure in find_figures(passage.text))


def _about(names: set[str], found: list[StoredPassage], catalog: Catalog) -> list[StoredPassage]:
    """ "Zephyr revenue" is answered by passages that say Zephyr, or else by documents about no other company."""
    naming = [stored for stored in found if names.intersection(f"{stored.terms} {stored.context}".split())]
    return naming or [stored for stored in found if not catalog.companies.of(catalog.documents[stored.document])]
