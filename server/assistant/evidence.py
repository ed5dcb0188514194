"""The verifier of a library as it now stands, shared by checking and figure completion."""

from __future__ import annotations

import threading
from functools import cache
from typing import TYPE_CHECKING

from truenib.server.assistant.library import Library

if TYPE_CHECKING:
    from truenib.index.search.catalog import Catalog
    from truenib.index.verify.verifier import Verifier


class Evidence:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._current: tuple[Catalog, Verifier] | None = None

    def for_draft(self, uri: str | None) -> tuple[Verifier, str | None]:
        """The verifier, and the URI under which the draft is itself a source: it is no evidence for itself."""
        from truenib.index.verify.verifier import Verifier

        with self._lock:
            catalog = self._library.index.catalog
            if self._current is None or self._current[0] is not catalog:
                self._current = catalog, Verifier(self._library.index)
            itself = catalog.document_at(uri) if uri else None
            return self._current[1], itself.uri if itself else None


@cache
def evidence_of(library: Library) -> Evidence:
    return Evidence(library)
