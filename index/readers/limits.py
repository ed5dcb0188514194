"""The limits on what one file may hold. docs/limits.md states them."""

from __future__ import annotations

import io
import re
import zipfile
from itertools import islice

from truenib.index.document import SourceError

MEGABYTE = 1024 * 1024
LARGEST_FILE = 100 * MEGABYTE
LARGEST_MAILBOX = 4096 * MEGABYTE  # read a message at a time
LARGEST_UNPACKED = 300 * MEGABYTE
MOST_ZIP_ENTRIES = 20_000
MOST_PAGES = 5_000
MOST_CELLS = 2_000_000
MOST_COLUMNS = 1_000
MOST_ROWS_WITH_READINGS = 2_000  # a longer export is kept as columns only, and has the next three limits
MOST_ROWS = 1_048_576  # as in Excel
MOST_EXPORT_CELLS = 10_000_000
LARGEST_SHEETS = 600 * MEGABYTE  # unpacked. They are streamed, and do not count towards LARGEST_UNPACKED
MOST_PASSAGES = 500_000
MOST_PIXELS = 80_000_000
OCR_SECONDS_PER_PAGE = 120

ENCRYPTED = "it is encrypted; save a copy without the password"

_SENTENCE_END = re.compile(rb"\.\s(?<=[a-z]{2}..)\s?[A-Z]")
_HIGHEST_COMPRESSION = 200
_OLD_OFFICE_MAGIC = bytes.fromhex("d0cf11e0a1b11ae1")


def check_size(size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise SourceError(f"it is larger than the limit of {limit // MEGABYTE} MB")


def check_pages(pages: int) -> None:
    if pages > MOST_PAGES:
        raise SourceError(f"it has more than the limit of {MOST_PAGES:,} pages")


def check_passages(passages: int) -> None:
    if passages > MOST_PASSAGES:
        raise SourceError(f"it holds more than the limit of {MOST_PASSAGES:,} facts; split it into smaller files")


def check_sentences(data: bytes) -> None:
    """Spares reading a text that plainly has too many."""
    check_passages(sum(1 for _ in islice(_SENTENCE_END.finditer(data), MOST_PASSAGES + 1)))


def check_cells(cells: int, columns: int = 0) -> None:
    if cells > MOST_CELLS or columns > MOST_COLUMNS:
        raise SourceError(f"its tables are over the limit of {MOST_CELLS:,} cells or {MOST_COLUMNS:,} columns")


def check_records(rows: int, columns: int = 0, cells: int = 0) -> None:
    check_cells(0, columns)
    if rows > MOST_ROWS or max(rows * columns, cells) > MOST_EXPORT_CELLS:
        raise SourceError(
            f"it is over the limit of {MOST_ROWS:,} rows or {MOST_EXPORT_CELLS:,} cells; "
            "split it, or leave out some columns"
        )


def office_package(data: bytes, streamed: tuple[str, ...] = ()) -> io.BytesIO:
    """The bytes of a DOCX, XLSX or PPTX file, once they are known to be safe to unpack.

    The parts whose names begin as one of `streamed` are never held whole.
    """
    if data.startswith(_OLD_OFFICE_MAGIC):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise SourceError(ENCRYPTED)
        raise SourceError("it is in the Office 97-2003 format despite its name; save it again in the current format")
    package = io.BytesIO(data)
    entries = zipfile.ZipFile(package).infolist()
    # zipfile never reads more than an entry declares, so the declared sizes bound the work.
    if len(entries) > MOST_ZIP_ENTRIES:
        raise SourceError(f"it has more than the limit of {MOST_ZIP_ENTRIES:,} parts (a zip bomb?)")
    for is_streamed, limit in ((False, LARGEST_UNPACKED), (True, LARGEST_SHEETS)):
        if sum(entry.file_size for entry in entries if entry.filename.startswith(streamed) == is_streamed) > limit:
            raise SourceError(f"it unpacks to more than the limit of {limit // MEGABYTE} MB (a zip bomb?)")
    if any(entry.file_size > max(20 * MEGABYTE, _HIGHEST_COMPRESSION * entry.compress_size) for entry in entries):
        raise SourceError(f"a part of it unpacks to over {_HIGHEST_COMPRESSION} times its size (a zip bomb?)")
    return package
