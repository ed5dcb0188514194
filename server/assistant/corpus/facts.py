"""A corpus into the fact index, and the fact index into a corpus."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.request import url2pathname

from truenib.index.corpus.records import Prose, Source
from truenib.index.document import Document, SourceError
from truenib.index.readers import SUFFIXES
from truenib.index.readers.blocks import Content, Paragraph
from truenib.index.readers.passages import document_of
from truenib.index.store.records import StoredDocument
from truenib.index.store.store import Store
from truenib.model.prepared import Report
from truenib.model.training.corpus import Corpus, Text
from truenib.server.assistant.library import Library
from truenib.server.assistant.library_intake import Outcome


def index_corpus(folder: Path, library: Library, report: Report) -> list[Outcome]:
    """Files are added as `truenib add` does it, with their tables and lines. The rest is added from its text."""
    files: list[Path] = []

    def documents() -> Iterator[Document]:
        for text in Corpus(folder).texts():
            if not text.source.startswith("file:") or "#" in text.source:
                yield from _document(text)
            elif (file := Path(url2pathname(text.source.removeprefix("file:")))).suffix.lower() in SUFFIXES:
                files.append(file)  # which leaves out e-mail, as no source of facts

    return [library.add_documents(documents(), str(folder.resolve()), report), library.add(files, report)]


def _document(text: Text) -> Iterator[Document]:
    content = Content([Paragraph(paragraph) for paragraph in text.text.split("\n\n")], text.title, text.date)
    try:
        yield document_of(content, text.source, text.source)
    except SourceError:
        return  # no sentence of it stands alone


def indexed_sources(library: Library) -> Iterator[Source]:
    """The running text of what the fact index holds. Uploads have no other copy."""
    for document in library.sources():
        stamp = f"{library.store.identity} {document.id}"
        yield Source(document.uri, stamp, partial(_prose, library.store, document), named=False)


def _prose(store: Store, document: StoredDocument) -> list[Prose]:
    pieces: list[str] = []
    heading, line = "", 0
    for passage in (stored.passage for stored in store.passages(document.passages)):
        if not (passage.is_tabular or passage.cell or passage.ocr):
            follows = passage.heading == heading and (passage.line or 0) - line <= 1
            pieces += (" " if follows else "\n\n", passage.text)
            heading, line = passage.heading, passage.line or 0
    return [Prose(document.uri, "".join(pieces[1:]), document.title, document.date)] if pieces else []
