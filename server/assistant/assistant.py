"""The models and the index of one home, loaded once and shared by every writer."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from truenib.model import DEFAULT_MODEL
from truenib.server.assistant.home import Home
from truenib.server.assistant.library import Library
from truenib.server.assistant.session import Session


class Assistant:
    def __init__(self, home: Home | None = None, model: str = DEFAULT_MODEL) -> None:
        self.home = home or Home()
        self.model = model
        self.engine = "none"
        self.library = Library(self.home.index)
        self._loading: asyncio.Task[None] | None = None
        self._watchers: list[Callable[[str], None]] = []

    def session(self, sample: bool = False) -> Session:
        return Session(self, self.library)

    @property
    def loaded(self) -> bool:
        return bool(self._loading and self._loading.done() and not self._loading.exception())

    async def ready(self, report: Callable[[str], None] = lambda _: None) -> None:
        """Loads the models and the index, or waits for the load under way."""
        self._loading = self._loading or asyncio.create_task(self._load())
        self._watchers.append(report)
        try:
            await asyncio.shield(self._loading)
        finally:
            self._watchers.remove(report)

    async def _load(self) -> None:
        await asyncio.to_thread(self.library.load, print)
