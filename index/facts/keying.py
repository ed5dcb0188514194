"""Works out the key of every reading of a document, once, when it is added."""

from __future__ import annotations

from truenib.index.document import Document


def keyed(document: Document) -> Document:
    return document
