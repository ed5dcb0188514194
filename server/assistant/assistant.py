"""The models and the index of one home, loaded once and shared by every writer."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import Decoder, load_decoder
from truenib.model.prepared import Report
from truenib.model.priority import tune_interpreter
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.figure_completion import FigureCompleter
from truenib.server.assistant.home import Home
from truenib.server.assistant.learning import Learning
from truenib.server.assistant.library import Library
from truenib.server.assistant.predictions import Predictions
from truenib.server.assistant.session import Session
from truenib.server.assistant.voice import Voice

LEARNED_WRITING_S = 4  # indexing more than this takes goes on while the writer types


class Knowledge:
    """An index, and the features that draw on it."""

    def __init__(self, index: Path) -> None:
        self.library = Library(index)
        self.figures = FigureCompleter(self.library)


class Assistant:
    predictions: Predictions  # once loaded

    def __init__(self, home: Home | None = None, model: str | Decoder = DEFAULT_MODEL) -> None:
        """`model` is a name on the hub, a folder, or a decoder that is already loaded."""
        self.home = home or Home()
        self.model = model
        self.learning = Learning(self.home)
        self.knowledge = Knowledge(self.home.index)
        self._sample = Knowledge(self.home.sample_index)
        self._loading: asyncio.Task[None] | None = None
        self._watchers: list[Report] = []

    @property
    def loaded(self) -> bool:
        return hasattr(self, "predictions")

    def session(self) -> Session:
        return Session(self, self.knowledge)

    async def sample_session(self) -> Session:
        """A session whose sources are those about a fictional company, kept apart from the user's own."""
        await asyncio.to_thread(self._sample.library.add, [str(files("truenib.clients.editor") / "sample" / "sources")])
        return Session(self, self._sample)

    async def ready(self, report: Report = lambda _: None) -> None:
        """Loads the models and the index, or waits for the load under way. A load that failed is tried again."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.create_task(self._load())
        self._watchers.append(report)
        try:
            await asyncio.shield(self._loading)
        finally:
            self._watchers.remove(report)

    async def load_decoder(self, report: Report = lambda _: None) -> None:
        """All that ghost text needs. It works from here on, whatever becomes of loading the index."""
        model = self.model
        decoder = await asyncio.to_thread(load_decoder, model, report) if isinstance(model, str) else model
        tune_interpreter()
        voice = Voice(self.learning.writing, decoder.vocabulary)
        self.predictions = Predictions(decoder, voice)
        await voice.refresh(LEARNED_WRITING_S)

    async def _load(self) -> None:
        report = self._reporter(asyncio.get_running_loop())
        if not self.loaded:
            await self.load_decoder(report)
        await asyncio.to_thread(self.knowledge.library.load, report)
        await asyncio.to_thread(Checker.prepare, report)

    def _reporter(self, loop: asyncio.AbstractEventLoop) -> Callable[[str], None]:
        def tell_watchers(message: str) -> None:
            for watcher in self._watchers:
                watcher(message)

        def report(message: str) -> None:
            loop.call_soon_threadsafe(tell_watchers, message)

        return report
