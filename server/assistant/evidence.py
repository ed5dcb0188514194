"""The verifier of a library as it now stands, shared by checking and figure completion."""

from __future__ import annotations

import threading
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from truenib.server.assistant.library import Library

if TYPE_CHECKING:
    from truenib.index.verify.verifier import Verifier


class Evidence:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._current: tuple[int, Verifier, dict[str, str]] | None = None

    def for_draft(self, uri: str | None) -> tuple[Verifier, str | None]:
        """The verifier, and the URI under which the draft is itself a source: it is no evidence for itself."""
        from truenib.index.verify.verifier import Verifier

        with self._lock:
            revision = self._library.revision()
            if self._current is None or self._current[0] != revision:
                index = self._library.index
                self._current = revision, Verifier(index), {_spelling(uri): uri for uri in index.catalog.by_uri}
            _, verifier, uris = self._current
        return verifier, uris.get(_spelling(uri or ""))


@cache
def evidence_of(library: Library) -> Evidence:
    return Evidence(library)


def _spelling(uri: str) -> str:
    """Editors escape a path's characters, and case its drive letter, each in their own way."""
    uri = unquote(uri)
    return uri[:10].lower() + uri[10:] if uri.startswith("file:///") and uri[9:10] == ":" else uri
