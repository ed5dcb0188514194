"""Which sentences any retrained model has seen.

A split by document is not enough to keep held-out text unseen: files are renamed and copied, and this year's report
repeats last year's. Only hashes are kept.
"""

from __future__ import annotations

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from truenib.index.language.sentences import sentence_spans
from truenib.server.assistant.errors import TruenibError

VERSION = 1
_WORD = re.compile(r"[^\W\d]+")  # a sentence with new figures is the same sentence


class TrainedOn:
    """Additions are dropped on `close`, unless they were kept."""

    def __init__(self, file: Path) -> None:
        self._db = sqlite3.connect(file)
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version not in (0, VERSION):
            raise TruenibError(f"{file} has format {version}, and truenib reads {VERSION}.")
        self._db.execute("CREATE TABLE IF NOT EXISTS sentences (hash INTEGER PRIMARY KEY)")
        self._db.execute(f"PRAGMA user_version = {VERSION}")

    def close(self) -> None:
        self._db.close()

    def add(self, texts: Iterable[str]) -> None:
        hashes = (
            (_hash(each),) for text in texts for paragraph in text.split("\n\n") for each in _sentences(paragraph)
        )
        self._db.executemany("INSERT OR IGNORE INTO sentences VALUES (?)", hashes)

    def keep_additions(self) -> None:
        self._db.commit()

    def drop_additions(self) -> None:
        self._db.rollback()

    def unseen_part(self, text: str) -> str:
        paragraphs = (" ".join(filter(self._is_unseen, _sentences(paragraph))) for paragraph in text.split("\n\n"))
        return "\n\n".join(filter(None, paragraphs))

    def _is_unseen(self, sentence: str) -> bool:
        return not self._db.execute("SELECT 1 FROM sentences WHERE hash = ?", (_hash(sentence),)).fetchall()


def _sentences(paragraph: str) -> Iterator[str]:
    return (paragraph[start:end] for start, end in sentence_spans(paragraph))


def _hash(sentence: str) -> int:
    words = " ".join(_WORD.findall(sentence.lower()))
    return int.from_bytes(hashlib.blake2b(words.encode(), digest_size=8).digest(), signed=True)
