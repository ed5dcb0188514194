"""A library that follows the snapshots which `truenib publish` writes."""

from __future__ import annotations

import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from truenib.index.store.snapshot import copy_snapshot, snapshot_stamp
from truenib.model.prepared import Report
from truenib.server.assistant.home import Home
from truenib.server.assistant.library import Library


class Replica(Library):
    """Empty until there is a snapshot."""

    refusal = "This server reads a published copy of the index. Ask whoever runs it to change the sources."

    def __init__(self, home: Home) -> None:
        super().__init__(home.folder / "replica")
        self._snapshot = home.snapshot
        self._following = threading.Lock()
        self._stamp: object = None
        self._taken = 0

    def load(self, report: Report = lambda _: None) -> None:
        self.follow(report)
        super().load(report)

    def revision(self) -> int:
        return self._taken  # the store's own starts again if the index is rebuilt

    def follow(self, report: Report) -> None:
        """Searches go on in the old copy until the new one is loaded."""
        with self._following:
            if (stamp := snapshot_stamp(self._snapshot)) in (None, self._stamp):
                return
            # The copy is deleted once it is open, so that a server that is killed leaves none behind.
            with TemporaryDirectory(prefix="truenib-", ignore_cleanup_errors=True) as folder:
                copy_snapshot(self._snapshot, Path(folder))
                self._stamp = stamp  # one that is damaged is not tried again
                (fresh := Library(Path(folder), reads_files=False)).load(report)
            with self._loading, self._opening:
                self._store, self._index = fresh.store, fresh.index
            self._taken += 1
            report(f"Reading a snapshot of {len(fresh.index.catalog.documents):,} sources")
