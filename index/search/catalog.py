"""The documents of one revision of the store, and which of their passages a query may be answered from."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from truenib.index.language.companies import DESCRIPTORS, without_legal_form
from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies
from truenib.index.search.keywords import MOST_POSTINGS, all_of, any_of, postings
from truenib.index.search.query import Query
from truenib.index.search.timing import best_agreement, reported_period, written
from truenib.index.store.records import StoredDocument
from truenib.index.store.store import Store

MOST_NAMED_DOCUMENTS = 200  # in one keyword expression


@dataclass(frozen=True, slots=True)
class Scope:
    size: int
    expression: str | None = None  # confines a keyword query to the scope, or to little more
    mask: np.ndarray | None = None  # over passage ids; None is everything
    favoured: np.ndarray | None = None  # the part of it in the documents of the period asked for


class Catalog:
    documents: dict[int, StoredDocument]

    def __init__(self, store: Store, earlier: Catalog | None = None) -> None:
        self._store = store
        self.revision = store.revision()
        old: dict[int, StoredDocument] = earlier.documents if earlier else {}
        new = {document.id: document for document in store.documents(after=max(old, default=0))}
        alive = store.document_ids()
        self.documents = {number: document for number, document in (old | new).items() if number in alive}
        self.size = sum(len(document.passages) for document in self.documents.values())
        self.end = max((document.passages.stop for document in self.documents.values()), default=0)

    @cached_property
    def companies(self) -> Companies:
        return Companies(self.documents.values())

    @cached_property
    def _by_spelling(self) -> dict[str, StoredDocument]:
        return {_spelling(document.uri): document for document in self.documents.values()}

    def document_at(self, uri: str | None) -> StoredDocument | None:
        return self._by_spelling.get(_spelling(uri)) if uri else None

    def scope(self, query: Query, exclude_uri: str | None) -> Scope:
        """The documents about the query's companies, and the passages elsewhere that mention them."""
        excluded = self.document_at(exclude_uri)
        if not query.companies:
            return Scope(self.size, mask=~self._mask([excluded]) if excluded else None)
        about = [self.documents[n] for company in query.companies for n in company.documents if n in self.documents]
        about = sorted((one for one in about if one is not excluded), key=lambda one: -(written(one) or 0))
        mask = self._mask(about)
        named = any_of(all_of(_name_terms(name)) for company in query.companies for name in company.names)
        mentions = postings(self._store, named, MOST_POSTINGS, self.end)
        mask[mentions] = True
        if excluded:
            mask[excluded.passages.start : excluded.passages.stop] = False
        confined = any_of([named, *(all_of([f"_{document.id}"]) for document in about)])
        favoured = _of_period(about, query)
        return Scope(
            int(np.count_nonzero(mask)),
            confined if len(about) <= MOST_NAMED_DOCUMENTS else None,
            mask,
            self._mask(favoured) if 0 < len(favoured) < len(about) else None,
        )

    def _mask(self, documents: list[StoredDocument]) -> np.ndarray:
        mask = np.zeros(self.end, bool)
        for document in documents:
            mask[document.passages.start : document.passages.stop] = True
        return mask


def _spelling(uri: str) -> str:
    """Editors escape a path's characters, and case its drive letter, each in their own way."""
    return re.sub(r"^file:///[A-Z]:", lambda drive: drive[0].lower(), unquote(uri))


def _name_terms(name: str) -> list[str]:
    first, *rest = without_legal_form(name).split() or [""]
    while rest and rest[-1].lower() in DESCRIPTORS:
        rest.pop()
    return terms_of(" ".join([first, *rest]))


def _of_period(newest_first: list[StoredDocument], query: Query) -> list[StoredDocument]:
    if not query.periods:
        return newest_first[:2]
    dated = [period for period in query.periods if period.year] or query.periods
    fits = [best_agreement(dated, [reported_period(document)]) for document in newest_first]
    best = max(fits, default=0)
    return [document for document, fit in zip(newest_first, fits, strict=True) if fit == best > 0]
