"""Exports as rows of the database. Each column is one blob, so that a long export loads at once."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from truenib.index.facts.export import Column, Days, Export, Labels, Numbers
from truenib.index.language.words import terms_of

# Blobs come last in their rows, or SQLite would have to walk them to reach the rest.
TABLES = (
    """CREATE TABLE IF NOT EXISTS exports (
    document INTEGER NOT NULL, position INTEGER NOT NULL, records INTEGER NOT NULL, has_readings INTEGER NOT NULL,
    sheet TEXT NOT NULL, captions TEXT NOT NULL, notes TEXT NOT NULL, rows BLOB NOT NULL,
    PRIMARY KEY (document, position))""",
    """CREATE TABLE IF NOT EXISTS export_columns (
    document INTEGER NOT NULL, export INTEGER NOT NULL, position INTEGER NOT NULL, kind TEXT NOT NULL,
    fields TEXT NOT NULL, labels TEXT, cells BLOB NOT NULL, PRIMARY KEY (document, export, position))""",
    """CREATE TABLE IF NOT EXISTS export_terms (
    document INTEGER NOT NULL, export INTEGER NOT NULL, position INTEGER NOT NULL, terms TEXT NOT NULL,
    PRIMARY KEY (document, export, position))""",
)


@dataclass(frozen=True, slots=True)
class PackedExport:
    """Its rows in each table, without their keys."""

    head: tuple[Any, ...]
    columns: list[tuple[Any, ...]]
    terms: dict[int, str]


def packed_export(export: Export) -> PackedExport:
    """Only a long export has terms: the rows of a short one are passages."""
    lines = (json.dumps(export.captions), json.dumps(export.notes))
    head = (len(export.rows), export.has_readings, export.sheet, *lines, export.rows.astype("<i4").tobytes())
    searched = enumerate(() if export.has_readings else export.columns)
    terms = {position: _terms(column.values) for position, column in searched if isinstance(column, Labels)}
    return PackedExport(head, list(map(_packed_column, export.columns)), terms)


def insert_exports(db: sqlite3.Connection, document: int, exports: Iterable[PackedExport]) -> None:
    for number, export in enumerate(exports):
        key = (document, number)
        db.execute(f"INSERT INTO exports VALUES (?{', ?' * 7})", (*key, *export.head))
        columns = ((*key, position, *column) for position, column in enumerate(export.columns))
        db.executemany(f"INSERT INTO export_columns VALUES (?{', ?' * 6})", columns)
        db.executemany("INSERT INTO export_terms VALUES (?, ?, ?, ?)", ((*key, *one) for one in export.terms.items()))


def delete_exports(db: sqlite3.Connection, document: int) -> None:
    for table in ("exports", "export_columns", "export_terms"):
        db.execute(f"DELETE FROM {table} WHERE document = ?", (document,))


def select_exports(db: sqlite3.Connection, document: int) -> list[Export]:
    db.execute("BEGIN")  # another process may remove the document between two queries
    try:
        query = "SELECT sheet, captions, notes, rows, has_readings FROM exports WHERE document = ? ORDER BY position"
        heads = db.execute(query, (document,)).fetchall()
        columns: list[list[Column]] = [[] for _ in heads]
        query = "SELECT export, kind, fields, labels, cells FROM export_columns WHERE document = ? ORDER BY 1, position"
        for export, *column in db.execute(query, (document,)):
            columns[export].append(_column(len(heads[export][3]) // 4, *column))
    finally:
        db.execute("COMMIT")
    return [
        Export(sheet, _lines(captions), _lines(notes), tuple(own), np.frombuffer(rows, "<i4"), bool(has_readings))
        for (sheet, captions, notes, rows, has_readings), own in zip(heads, columns, strict=True)
    ]


def _packed_column(column: Column) -> tuple[Any, ...]:
    names = (column.name, column.letter)
    if isinstance(column, Labels):  # no value holds a line break, since spacing is normalised
        width = np.min_scalar_type(-1 - len(column.values)).itemsize  # most columns need one byte a row
        return "labels", json.dumps(names), "\n".join(column.values), column.codes.astype(f"<i{width}").tobytes()
    if isinstance(column, Days):
        fields = json.dumps([*names, column.unread, column.is_monthly])
        return "days", fields, None, column.days.astype("<M8[D]").tobytes()
    assert isinstance(column, Numbers)
    fields = json.dumps([*names, column.unread, column.unit, column.step])
    return "numbers", fields, None, column.numbers.astype("<f8").tobytes()


def _column(records: int, kind: str, fields: str, labels: str | None, cells: bytes) -> Column:
    name, letter, *rest = json.loads(fields)
    if kind == "labels":
        codes = np.frombuffer(cells, f"<i{len(cells) // records if records else 4}").astype(np.int32, copy=False)
        return Labels(name, letter, tuple(labels.split("\n")) if labels else (), codes)
    if kind == "days":
        return Days(name, letter, np.frombuffer(cells, "<M8[D]"), *rest)
    return Numbers(name, letter, np.frombuffer(cells, "<f8"), *rest)


def _terms(values: Sequence[str]) -> str:
    """A line for each value, with a space on both sides of every term."""
    return "\n".join(f" {' '.join(terms_of(value))} " for value in values)


def _lines(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))
