"""Documents with their passages and exports. A document is replaced whole, in one transaction."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from truenib.index.document import Document
from truenib.index.facts.export import Export
from truenib.index.facts.keying import keyed
from truenib.index.store.database import Database
from truenib.index.store.exports import PackedExport, delete_exports, insert_exports, packed_export, select_exports
from truenib.index.store.records import Origin, StoredDocument, StoredPassage, Subject
from truenib.index.store.rows import DOCUMENTS, KEYWORDS, passage_rows, stored_document, stored_passage


class Store:
    def __init__(self, folder: Path, report: Callable[[str], None] = lambda _: None) -> None:
        self._database = Database(folder / "facts.sqlite", report)
        with self._database.read() as db:
            self.identity: str = db.execute("SELECT identity FROM state").fetchone()[0]

    def close(self) -> None:
        self._database.close()

    def verify(self) -> None:
        self._database.verify()

    def revision(self) -> int:
        """Rises whenever any process adds or removes a document."""
        with self._database.read() as db:
            return int(db.execute("SELECT revision FROM state").fetchone()[0])

    def put(
        self, document: Document, subject: Subject, origin: Origin, fingerprint: str, validators: str | None = None
    ) -> None:
        rows, exports = list(passage_rows(keyed(document))), list(map(packed_export, document.exports))
        added = datetime.now(UTC).isoformat(timespec="seconds")
        with self._database.write() as db:
            kept = (origin.kind, origin.location, origin.depth, added, fingerprint, validators)
            _insert(db, document, subject, rows, exports, kept)

    def renew(self, old: StoredDocument, document: Document, subject: Subject) -> None:
        """Replaces an outdated document by a new reading of the same file, unless another process got there first."""
        rows, exports = list(passage_rows(keyed(document))), list(map(packed_export, document.exports))
        with self._database.write() as db:
            query = "SELECT kind, location, depth, added, fingerprint, validators FROM documents WHERE id = ?"
            if kept := db.execute(query, (old.id,)).fetchone():
                _insert(db, document, subject, rows, exports, kept)

    def outdated(self) -> list[StoredDocument]:
        """Those that were converted from an earlier format, and would gain from being read again."""
        with self._database.read() as db:
            rows = db.execute(f"SELECT {DOCUMENTS} WHERE outdated ORDER BY id").fetchall()
        return [stored_document(row) for row in rows]

    def keep_as_converted(self, document: StoredDocument) -> None:
        with self._database.write() as db:
            db.execute("UPDATE documents SET outdated = 0 WHERE id = ?", (document.id,))

    def set_origin(self, uri: str, origin: Origin, validators: str | None = None) -> None:
        """Notes that an unchanged document has been reached again."""
        with self._database.write() as db:
            db.execute(
                "UPDATE documents SET kind = ?, location = ?, depth = ?, validators = coalesce(?, validators) "
                "WHERE uri = ?",
                (origin.kind, origin.location, origin.depth, validators, uri),
            )

    def remove(self, uris: Sequence[str], *, for_good: bool) -> None:
        """Leaves none of the documents' words on disk. `for_good` keeps a refresh from bringing them back."""
        with self._database.write() as db:
            for uri in uris:
                _delete(db, uri)
                if for_good:
                    db.execute("INSERT OR IGNORE INTO removed VALUES (?)", (_hash(uri),))
            db.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")  # until merged, deleted terms linger
            db.execute("UPDATE state SET revision = revision + 1")
        self._database.empty_journal()

    def was_removed(self, uri: str) -> bool:
        with self._database.read() as db:
            return bool(db.execute("SELECT 1 FROM removed WHERE uri_hash = ?", (_hash(uri),)).fetchall())

    def fingerprint(self, uri: str) -> str | None:
        with self._database.read() as db:
            rows = db.execute("SELECT fingerprint FROM documents WHERE uri = ?", (uri,)).fetchall()
        return rows[0][0] if rows else None

    def validators(self) -> dict[str, str]:
        """For each fetched document, what a conditional request needs."""
        with self._database.read() as db:
            return dict(db.execute("SELECT uri, validators FROM documents WHERE validators IS NOT NULL"))

    def document_ids(self) -> set[int]:
        with self._database.read() as db:
            return set(json.loads(db.execute("SELECT json_group_array(id) FROM documents").fetchone()[0]))

    def documents(self, after: int = 0) -> list[StoredDocument]:
        with self._database.read() as db:
            rows = db.execute(f"SELECT {DOCUMENTS} WHERE id > ? ORDER BY id", (after,)).fetchall()
        return [stored_document(row) for row in rows]

    def passages(self, ids: Iterable[int]) -> list[StoredPassage]:
        """Those that still exist, in order of id."""
        return self._select("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def series(self, document: int, label: str) -> list[StoredPassage]:
        return self._select("document = ? AND series = ?", document, label)

    def exports(self, document_id: int) -> list[Export]:
        """In the order of their sheets and rows. The arrays must not be changed."""
        with self._database.read() as db:
            return select_exports(db, document_id)

    def documents_with_exports(self) -> set[int]:
        with self._database.read() as db:
            return {number for (number,) in db.execute("SELECT DISTINCT document FROM exports")}

    def export_terms(self, document_id: int) -> list[tuple[int, int, str]]:
        """For each column of labels in a long export: the export's place, its own, and a line of terms a value."""
        with self._database.read() as db:
            query = "SELECT export, position, terms FROM export_terms WHERE document = ?"
            return db.execute(query, (document_id,)).fetchall()

    def texts_to_embed(self, ids: range) -> list[tuple[int, str]]:
        with self._database.read() as db:
            return db.execute(
                "SELECT id, coalesce(series, text) FROM passages WHERE id >= ? AND id < ? AND terms != ''",
                (ids.start, ids.stop),
            ).fetchall()

    def matching(self, expression: str, limit: int) -> str:
        """The newest ids that match an FTS5 expression, with commas between: far quicker to fetch than rows."""
        with self._database.read() as db:
            (ids,) = db.execute(
                "SELECT group_concat(rowid) FROM "
                "(SELECT rowid FROM keywords WHERE keywords MATCH ? ORDER BY rowid DESC LIMIT ?)",
                (expression, limit),
            ).fetchone()
        return ids or ""

    def texts_with(self, words: str, ids: Iterable[int]) -> list[tuple[int, str]]:
        """Of these passages, those that hold the words in any case, but for a filer's tagged values."""
        with self._database.read() as db:
            return db.execute(
                "SELECT id, text FROM passages WHERE id IN (SELECT value FROM json_each(?)) AND series IS NULL "
                "AND instr(lower(text), lower(?))",
                (json.dumps(list(ids)), words),
            ).fetchall()

    def _select(self, condition: str, *values: object) -> list[StoredPassage]:
        with self._database.read() as db:
            rows = db.execute(f"SELECT * FROM passages WHERE {condition} ORDER BY id", values).fetchall()
        return [stored_passage(row) for row in rows]


def _insert(
    db: sqlite3.Connection,
    document: Document,
    subject: Subject,
    rows: list[tuple[Any, ...]],
    exports: list[PackedExport],
    kept: Sequence[Any],
) -> None:
    """`kept` holds the document's columns from `kind` to `validators`."""
    _delete(db, document.uri)
    about = (document.uri, document.title, document.date, json.dumps(subject.names), json.dumps(subject.tickers))
    (first,) = db.execute("SELECT next_passage FROM state").fetchone()
    span = (first, first + len(rows))
    number = db.execute(f"INSERT INTO documents VALUES (NULL{', ?' * 13}, 0)", (*about, *span, *kept)).lastrowid
    db.executemany(
        f"INSERT INTO passages VALUES (?{', ?' * 14})",
        ((passage, number, *row) for passage, row in enumerate(rows, first)),
    )
    db.execute(f"INSERT INTO keywords (rowid, terms) SELECT {KEYWORDS}", span)
    insert_exports(db, number or 0, exports)
    db.execute("DELETE FROM removed WHERE uri_hash = ?", (_hash(document.uri),))
    db.execute("UPDATE state SET revision = revision + 1, next_passage = ?", span[1:])


def _delete(db: sqlite3.Connection, uri: str) -> None:
    query = "SELECT id, first_passage, end_passage FROM documents WHERE uri = ?"
    for number, *span in db.execute(query, (uri,)).fetchall():
        delete_exports(db, number)
        db.execute(f"INSERT INTO keywords (keywords, rowid, terms) SELECT 'delete', {KEYWORDS}", span)
        db.execute("DELETE FROM passages WHERE id >= ? AND id < ?", span)
        db.execute("DELETE FROM documents WHERE uri = ?", (uri,))


def _hash(uri: str) -> bytes:
    return hashlib.sha256(uri.encode()).digest()
