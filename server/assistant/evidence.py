"""The resolver of a library as it now stands, shared by checking and figure completion."""

from __future__ import annotations

import threading
from functools import cache
from typing import TYPE_CHECKING

from truenib.model.prepared import Report
from truenib.server.assistant.library import Library

if TYPE_CHECKING:
    from truenib.index.search.catalog import Catalog
    from truenib.index.verify.resolver import Resolver
    from truenib.model.encoders.word_encoder import WordEncoder


class Evidence:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._current: tuple[Catalog, Resolver] | None = None

    def resolver(self, report: Report = lambda _: None) -> Resolver:
        from truenib.index.verify.resolver import Resolver
        from truenib.index.verify.segments import Segments

        with self._lock:
            catalog = self._library.index.catalog
            if self._current is None or self._current[0] is not catalog:
                # Its caches hold the sources' words, so they go when the sources change.
                self._current = catalog, Resolver(self._library.index, Segments(word_encoder(report)))
            return self._current[1]


@cache
def evidence_of(library: Library) -> Evidence:
    return Evidence(library)


_encoders: list[WordEncoder] = []
_loading = threading.Lock()


def word_encoder(report: Report) -> WordEncoder:
    """One for the process, whatever the library."""
    from truenib.model.encoders.word_encoder import WordEncoder

    with _loading:
        if not _encoders:
            _encoders.append(WordEncoder(report))
        return _encoders[0]
