"""Brings an index of format 1 to format 2, within the caller's transaction.

Passages keep their ids and their text, so the saved vectors stay good.
"""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from truenib.index.document import Document, Passage
from truenib.index.facts.keying import keyed
from truenib.index.facts.reading import Reading
from truenib.index.store.rows import KEYWORDS, passage_rows

_BETWEEN_LABELS = re.compile(r", (?=[A-Z])")  # "Costs, Selling, general and administrative" is two


def from_format_1(db: sqlite3.Connection, report: Callable[[str], None]) -> None:
    # With one more column, a truenib of format 1 that still has the index open can add nothing to it.
    db.execute("ALTER TABLE documents ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0")
    db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
    documents = db.execute(
        "SELECT id, uri, title, date, names, tickers, first_passage, end_passage FROM documents ORDER BY id"
    ).fetchall()
    for done, (number, uri, title, date, names, tickers, *span) in enumerate(documents, 1):
        report(f"Upgrading the index ({done} of {len(documents)})")
        rows = db.execute(
            "SELECT text, heading, line, page, cell, ocr, readings, uri, title, date FROM passages "
            "WHERE id >= ? AND id < ? ORDER BY id",
            span,
        )
        passages = tuple(_passages(rows.fetchall()))
        is_filed = any(reading.concept for passage in passages[:1] for reading in passage.readings)
        company = next(iter(json.loads(names)), None) if is_filed else None
        document = keyed(Document(uri, title, passages, date, company, tuple(json.loads(tickers))))
        db.executemany(
            f"REPLACE INTO passages VALUES (?{', ?' * 14})",
            ((passage, number, *row) for passage, row in zip(range(*span), passage_rows(document), strict=True)),
        )
        db.execute(f"INSERT INTO keywords (rowid, terms) SELECT {KEYWORDS}", span)
        if not is_filed:  # without validators, a refresh fetches a page whole
            db.execute("UPDATE documents SET outdated = 1, validators = NULL WHERE id = ?", (number,))
    db.execute("UPDATE state SET revision = revision + 1")  # so that the next `publish` writes a snapshot


def _passages(rows: list[Sequence[Any]]) -> Iterator[Passage]:
    """Format 1 did not number its tables. A run of rows under one heading, on one sheet, is taken for one."""
    runs = groupby(rows, lambda row: (row[1], (row[4] or "").rpartition("!")[0], row[6] is None))
    for table, ((heading, sheet, _), run) in enumerate(runs):
        name = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
        captions = tuple(dict.fromkeys(filter(None, [name, heading])))
        for text, _, line, page, cell, ocr, stored, *cited in run:
            readings = tuple(_reading(old, captions, table) for old in json.loads(stored or "[]"))
            yield Passage(text, heading, line, page, cell, bool(ocr), readings, *cited)


def _reading(old: list[Any], captions: tuple[str, ...], table: int) -> Reading:
    label, column, value, step, unit, start, end, concept, first = old
    if concept:
        return Reading(
            value, step, unit, (label,), (column,), start=start, end=end, concept=concept, restated_from=first
        )
    rows = tuple(filter(None, _BETWEEN_LABELS.split(label)))
    return Reading(value, step, unit, rows, (column,) if column else (), captions, table)
