"""Documents and passages as rows of the database, and back."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from truenib.index.document import Document, Passage
from truenib.index.language.words import terms_of
from truenib.index.store.packing import packed, unpacked
from truenib.index.store.records import Origin, StoredDocument, StoredPassage

SERIES_KEYWORD = "_series"
# The document is a keyword of each of its passages, so that the keyword index can confine a query to it.
KEYWORDS = "id, terms || ' ' || context || ' _' || document FROM passages WHERE id >= ? AND id < ? AND terms != ''"
DOCUMENTS = """*, (SELECT coalesce(sum(records), 0) FROM exports WHERE document = id AND NOT has_readings)
FROM documents"""


def passage_rows(document: Document) -> Iterator[tuple[Any, ...]]:
    """Each passage's columns from `terms` on.

    Only one value of a series has terms, those of its label. Search finds the measure by them and then picks the
    period, so that a measure's hundred values neither cost a hundred vectors nor crowd out other measures.
    """

    @cache
    def context(heading: str) -> str:
        return " ".join(dict.fromkeys(terms_of(f"{document.title} {heading}")))

    seen: set[str] = set()
    for p in document.passages:
        series = p.readings[0].label if len(p.readings) == 1 and p.readings[0].concept else None
        terms = "" if series in seen else " ".join(terms_of(series or p.text))
        if series:
            seen.add(series)
        place = (p.line, p.page, p.cell, p.ocr)
        around = f"{context(p.heading)} {SERIES_KEYWORD}" if series else context(p.heading)
        yield terms, around, series, p.text, p.heading, *place, packed(p.readings), p.uri, p.title, p.date


def stored_passage(row: Sequence[Any]) -> StoredPassage:
    number, document, terms, context, series, text, heading, line, page, cell, ocr, readings, *cited = row
    passage = Passage(text, heading, line, page, cell, bool(ocr), unpacked(readings), *cited)
    return StoredPassage(number, document, passage, terms, context, series)


def stored_document(row: Sequence[Any]) -> StoredDocument:
    number, uri, title, date, names, tickers, first, end, kind, location, depth, added, *_, records = row
    names, tickers = tuple(json.loads(names)), tuple(json.loads(tickers))
    return StoredDocument(
        number, uri, title, date, names, tickers, range(first, end), Origin(kind, location, depth), added, records
    )
