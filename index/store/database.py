"""The SQLite file: its format, its transactions, and its errors in plain words."""

from __future__ import annotations

import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from truenib.index.store.exports import TABLES
from truenib.index.store.migration import from_format_1
from truenib.index.store.records import StoreError

FORMAT_VERSION = 2
WAIT_FOR_WRITER_S = 300

_SCHEMA = """
CREATE TABLE state (identity TEXT NOT NULL, revision INTEGER NOT NULL, next_passage INTEGER NOT NULL);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, uri TEXT NOT NULL UNIQUE, title TEXT NOT NULL, date TEXT,
    names TEXT NOT NULL, tickers TEXT NOT NULL, first_passage INTEGER NOT NULL, end_passage INTEGER NOT NULL,
    kind TEXT NOT NULL, location TEXT NOT NULL, depth INTEGER NOT NULL, added TEXT NOT NULL,
    fingerprint TEXT NOT NULL, validators TEXT, outdated INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, document INTEGER NOT NULL, terms TEXT NOT NULL, context TEXT NOT NULL, series TEXT,
    text TEXT NOT NULL, heading TEXT NOT NULL, line INTEGER, page INTEGER, cell TEXT, ocr INTEGER NOT NULL,
    readings TEXT, uri TEXT, title TEXT, date TEXT
);
CREATE INDEX passages_by_series ON passages (document, series) WHERE series IS NOT NULL;
CREATE VIRTUAL TABLE keywords USING fts5(
    terms, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '.&_'"
);
CREATE TABLE removed (uri_hash BLOB PRIMARY KEY) WITHOUT ROWID;
"""


class Database:
    """One connection reads while the other writes. Other processes may do the same."""

    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        self._path = path
        self._reading, self._writing = threading.RLock(), threading.Lock()
        with self._explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{path}.lock"):  # SQLite does not wait its turn to change the journal mode
                self._writer = self._connect()
                self._check_format(report)
            self._reader = self._connect()

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        with self._reading, self._explained():
            yield self._reader

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all of it is kept, or none."""
        with self._writing, self._explained(), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    def verify(self) -> None:
        """Reads the whole file, and raises if any of it is damaged."""
        with self.read() as db:
            if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise self._damaged()

    def empty_journal(self) -> None:
        with self._writing, self._explained():
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._reading, self._writing:
            self._reader.close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, WAIT_FOR_WRITER_S, isolation_level=None, check_same_thread=False)
        connection.executescript("PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; PRAGMA cache_size=-32768")
        return connection

    def _check_format(self, report: Callable[[str], None]) -> None:
        (version,) = self._writer.execute("PRAGMA user_version").fetchone()
        if version == 0:
            self._writer.executescript(
                f"PRAGMA journal_mode=WAL; BEGIN; {_SCHEMA} INSERT INTO state VALUES ('{uuid.uuid4()}', 0, 1);"
                f"PRAGMA user_version={FORMAT_VERSION}; COMMIT"
            )
        elif version == 1:
            with self.write() as db:
                from_format_1(db, report)
                db.execute(f"PRAGMA user_version={FORMAT_VERSION}")
            self.empty_journal()
        elif version != FORMAT_VERSION:
            raise StoreError(
                f"The index {self._path} has format {version} and this truenib reads format {FORMAT_VERSION}",
                "Upgrade truenib",
            )
        for table in TABLES:  # takes no lock where the table exists
            self._writer.execute(table)

    def _damaged(self) -> StoreError:
        advice = "Restore it from a backup, or delete it and add your sources again"
        return StoreError(f"The index {self._path} is damaged", advice)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged() from error
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                advice = "Nothing that it held is lost: free some space and run the command again"
                raise StoreError(f"Cannot write to {self._path}: the disk is full or failing", advice) from error
            raise StoreError(f"Cannot use the index {self._path}: {error}", "Check who may write there") from error
