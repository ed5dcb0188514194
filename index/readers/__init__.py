"""Files in, documents out. Every failure is a `SourceError` that gives its cause."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from io import BytesIO
from pathlib import Path, PurePath
from typing import BinaryIO
from urllib.parse import quote

from truenib.index.document import Document, SourceError
from truenib.index.readers.blocks import Block, Paragraph
from truenib.index.readers.folders import walk
from truenib.index.readers.formats import (
    MAIL_SUFFIXES,
    SHEET_SUFFIXES,
    SUFFIXES,
    checked_suffix,
    content_of,
    naming_damage,
)
from truenib.index.readers.limits import LARGEST_FILE, LARGEST_MAILBOX, check_sentences, check_size
from truenib.index.readers.passages import document_of, items_of

__all__ = [
    "LARGEST_FILE",
    "MAIL_SUFFIXES",
    "SUFFIXES",
    "Paragraph",
    "read_bytes",
    "read_draft",
    "read_file",
    "read_prose",
    "read_prose_bytes",
    "walk",
]


def read_file(path: Path, progress: Callable[[int], None] = lambda _: None) -> Document:
    return read_bytes(path.name, _contents(path), path.resolve().as_uri(), progress)


def read_bytes(
    name: str, data: bytes, uri: str | None = None, progress: Callable[[int], None] = lambda _: None
) -> Document:
    """Reads an upload or a download. The name only gives the format and, failing another, the title.

    `progress` is told how many rows of a long export have been read.
    """
    if PurePath(name).suffix.lower() not in SHEET_SUFFIXES:
        check_sentences(data)
    with naming_damage(PurePath(name).suffix):
        return document_of(content_of(name, data, progress), uri or f"upload:{quote(name)}", PurePath(name).stem)


def read_prose(path: Path, tables: bool = False) -> list[Paragraph]:
    """The running text, unwrapped. Of e-mail, only what the owner wrote. With `tables`, each row is a paragraph."""
    if (suffix := path.suffix.lower()) not in MAIL_SUFFIXES:
        return read_prose_bytes(path.name, _contents(path), tables)
    _check_file(path, LARGEST_MAILBOX if suffix == ".mbox" else LARGEST_FILE)
    with naming_damage(suffix), path.open("rb") as stream:
        return _mail(suffix, stream)


def read_prose_bytes(name: str, data: bytes, tables: bool = False) -> list[Paragraph]:
    with naming_damage(suffix := PurePath(name).suffix.lower()):
        if suffix in MAIL_SUFFIXES:
            return _mail(suffix, BytesIO(data))
        return [
            item if isinstance(item, Paragraph) else Paragraph(item.text, item.line, item.page, cell=item.cell)
            for item in items_of((content_of(name, data, None) if tables else content_of(name, data)).blocks)
            if tables or isinstance(item, Paragraph)
        ]


def read_draft(path: Path) -> list[Block]:
    """All that a file shows its reader, with its tables as printed. Page headers and footers come last."""
    if (suffix := path.suffix.lower()) in MAIL_SUFFIXES:
        return [*read_prose(path)]
    blocks = content_of(path.name, data := _contents(path), None).blocks
    if suffix != ".docx":
        return blocks
    from truenib.index.readers.word import read_margins

    with naming_damage(suffix):
        margins = read_margins(data)
    # A heading of their own keeps the last section's subject from them.
    return [*blocks, Paragraph("Notes", heading=True), *margins] if margins else blocks


def _mail(suffix: str, stream: BinaryIO) -> list[Paragraph]:
    from truenib.index.readers.mail import own_words

    return own_words(suffix, stream)


def _contents(path: Path) -> bytes:
    _check_file(path, LARGEST_FILE)
    checked_suffix(path.name)
    try:
        return path.read_bytes()
    except OSError as error:
        raise SourceError(f"it cannot be read ({error.strerror})") from error


def _check_file(path: Path, largest: int) -> None:
    try:
        status = path.stat()
    except FileNotFoundError as error:
        raise SourceError("it does not exist") from error
    except OSError as error:
        raise SourceError(f"it cannot be read ({error.strerror})") from error
    if not os.access(path, os.R_OK):
        raise SourceError("it cannot be read (permission denied)")
    if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
        raise SourceError("it is not a regular file")
    check_size(status.st_size, largest)
