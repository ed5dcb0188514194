"""The saved FAISS index: a line of JSON that says what it holds, the index, and a checksum of both."""

from __future__ import annotations

import json
import logging
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from filelock import FileLock

FORMAT_VERSION = 1
CHECKSUM_BYTES = 4

log = logging.getLogger(__name__)


def read_vectors(path: Path, made_from: str) -> tuple[Any, dict[int, range]] | None:
    """The index and its documents, or None if the file is missing, damaged, or from another store or model."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    body = memoryview(data)[:-CHECKSUM_BYTES]
    if not body or zlib.crc32(body) != int.from_bytes(data[-CHECKSUM_BYTES:]):  # FAISS trusts what it reads
        return None
    start = data.index(b"\n") + 1
    header = json.loads(data[:start])
    if header["version"] != FORMAT_VERSION or header["made_from"] != made_from:
        return None
    index = faiss.deserialize_index(np.frombuffer(body[start:], np.uint8))
    return index, {number: range(first, end) for number, first, end in header["documents"]}


def write_vectors(path: Path, made_from: str, index: Any, held: dict[int, range]) -> None:
    documents = [(number, ids.start, ids.stop) for number, ids in held.items()]
    header = json.dumps({"version": FORMAT_VERSION, "made_from": made_from, "documents": documents}).encode() + b"\n"
    body = faiss.serialize_index(index).data
    unfinished = path.with_suffix(".partial")
    with FileLock(path.with_suffix(".lock")):
        try:
            with unfinished.open("wb") as file:
                file.writelines([header, body, zlib.crc32(body, zlib.crc32(header)).to_bytes(CHECKSUM_BYTES)])
            unfinished.replace(path)
        except OSError as error:
            log.warning("Cannot save the vectors, so they will be made again: %s", error)
            for leftover in (unfinished, path):  # the old file may hold vectors of removed documents
                with suppress(OSError):
                    leftover.unlink()
