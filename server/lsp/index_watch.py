"""Notices that the index has changed, whichever client or process changed it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from truenib.server.lsp.connection import Connection

POLL_S = 2  # each look reads one integer


class IndexWatch:
    def __init__(self, connection: Connection, changed: Callable[[], None]) -> None:
        self._connection, self._changed = connection, changed
        self._seen: int | None = None

    async def look(self) -> None:
        """Looks now. The first look also starts the polling, so that a client with no interest costs nothing."""
        revision = await asyncio.to_thread(self._connection.session.library.revision)
        seen, self._seen = self._seen, max(revision, self._seen or 0)
        if seen is None:
            self._connection.spawn(self._poll())
        elif revision > seen:
            self._changed()

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_S)
            await self.look()
