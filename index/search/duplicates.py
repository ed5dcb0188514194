"""Collapses passages that say the same thing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies
from truenib.index.store.records import Hit

SHARED_TERMS = 0.85


def distinct(hits: Iterable[Hit], companies: Companies) -> Iterator[Hit]:
    """The same words with another number, or from another company, are another fact."""
    seen: list[tuple[object, set[str]]] = []
    for hit in hits:
        company, terms = companies.of(hit.document), set(terms_of(hit.passage.text))
        if not any(_alike(terms, other) for of, other in seen if of == company or None in (of, company)):
            seen.append((company, terms))
            yield hit


def _alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= SHARED_TERMS * len(one | other) and all(term.isalpha() for term in one ^ other)
