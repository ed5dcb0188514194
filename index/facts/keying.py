"""Works out the key of every reading of a document, once, when it is added."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from truenib.index.document import Document, Passage
from truenib.index.facts.cells import keys_of_table
from truenib.index.facts.dating import dates_of, file_stem
from truenib.index.facts.filed import key_of_filed
from truenib.index.facts.prose import ProseReader
from truenib.index.facts.reading import Reading


def keyed(document: Document) -> Document:
    """Also gives each sentence the readings of its figures."""
    passages = tuple(p if p.is_tabular else replace(p, readings=()) for p in document.passages)
    if all(reading.concept for passage in passages for reading in passage.readings or [Reading(0, 0, "")]):
        return replace(document, passages=tuple(map(_filed, passages)))
    dates = dates_of(replace(document, passages=passages))
    tables: dict[int | None, list[Reading]] = defaultdict(list)
    for passage in passages:
        for reading in passage.readings:
            tables[reading.table].append(reading)
    keys = {table: iter(keys_of_table(cells, dates, file_stem(document.uri))) for table, cells in tables.items()}
    prose = ProseReader(dates)

    def with_keys(passage: Passage) -> Passage:
        cells = tuple(replace(reading, key=next(keys[reading.table])) for reading in passage.readings)
        return replace(passage, readings=cells or prose.read(passage))

    return replace(document, passages=tuple(map(with_keys, passages)))


def _filed(passage: Passage) -> Passage:
    return replace(passage, readings=tuple(replace(one, key=key_of_filed(one)) for one in passage.readings))
