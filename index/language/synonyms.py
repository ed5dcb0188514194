"""Terms that may stand for one another."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from truenib.index.language.lists import word_lists
from truenib.index.language.words import terms_of


def synonyms_of(term: str) -> frozenset[str]:
    return _synonyms().get(term, frozenset())


@cache
def _synonyms() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for group in word_lists("synonyms")["groups"]:
        terms = [next(iter(terms_of(word)), word) for word in group.split()]
        for term in terms:
            found[term].update(terms)
    return {term: frozenset(others) for term, others in found.items()}
