"""Finds the sources that are the draft itself, a copy of it or an earlier version. They are no evidence for it."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from truenib.index.facts.dating import file_stem
from truenib.index.language.periods import Period
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.words import terms_of
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.keywords import all_of, postings
from truenib.index.search.timing import reported_period
from truenib.index.store.records import StoredDocument

_PROBES = 10  # sentences of the draft that are looked up
_LONGEST_COPY = 5000  # passages
_FEWEST_TERMS = 3
_VERSION_MARK = re.compile(r"\b(?:copy(?: of)?|draft|final|old|new|rev|v)\b ?\d*|v\d+|\(\d+\)|\W", re.IGNORECASE)

Wording = tuple[str, ...]  # a sentence's terms, without its numbers


class Copies:
    def __init__(self, index: FactIndex) -> None:
        self._index, self._catalog = index, index.catalog
        self._holding = lru_cache(maxsize=1024)(self._documents_with)
        self._sentences = lru_cache(maxsize=16)(self._sentences_of)

    def of(self, text: str, uri: str | None, title: str, occasion: Period) -> frozenset[int]:
        itself = self._catalog.document_at(uri)
        mine = _wordings(text)
        probes = list(mine)[:: max(1, len(mine) // _PROBES)][:_PROBES]
        counts = Counter(number for probe in probes for number in self._holding(probe))
        suspects = (
            self._catalog.documents[number] for number, count in counts.most_common(8) if count > len(probes) / 6
        )
        copies = [one for one in suspects if self._is_copy(one, set(mine), uri, title, occasion)]
        return frozenset(document.id for document in (itself, *copies) if document)

    def _is_copy(
        self, document: StoredDocument, mine: set[Wording], uri: str | None, title: str, occasion: Period
    ) -> bool:
        reported = reported_period(document)
        if len(document.passages) > _LONGEST_COPY or occasion.conflicts_with(reported):  # last quarter's is evidence
            return False
        theirs = self._sentences(document)
        shared = len(mine & theirs)
        if (uri and _name(uri) == _name(document.uri)) or (title and terms_of(title) == terms_of(document.title)):
            return shared >= max(2, 0.3 * min(len(mine), len(theirs))) and shared >= 0.15 * len(theirs)
        return shared >= max(3, 0.6 * len(theirs), 0.3 * len(mine))

    def _documents_with(self, wording: Wording) -> set[int]:
        ids = postings(self._index.store, all_of(wording[:12]), 20, self._catalog.end).tolist()
        return {stored.document for stored in self._index.store.passages(ids)} & self._catalog.documents.keys()

    def _sentences_of(self, document: StoredDocument) -> set[Wording]:
        passages = (hit.passage for hit in self._index.passages(document))
        return {wording for passage in passages if not passage.is_tabular for wording in _wordings(passage.text)}


def _wordings(text: str) -> dict[Wording, None]:
    sentences = (text[start:end] for start, end in sentence_spans(text) if text[start] not in "#|")
    return dict.fromkeys(wording for wording in map(_wording, sentences) if len(wording) >= _FEWEST_TERMS)


@lru_cache(maxsize=32768)
def _wording(sentence: str) -> Wording:
    return tuple(term for term in terms_of(sentence) if not term[0].isdigit())


def _name(uri: str) -> str:
    return _VERSION_MARK.sub("", file_stem(uri)).lower()
