"""One client: its own language server and session, over any transport."""

from __future__ import annotations

import asyncio
import hmac
from collections.abc import AsyncIterable, Callable, Coroutine
from importlib.metadata import version
from typing import Any, Protocol, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from truenib.server.assistant.assistant import Assistant
from truenib.server.assistant.draft import Draft
from truenib.server.lsp import rpc
from truenib.server.lsp.positions import Positions

WRONG_TOKEN = -32001

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Writer(Protocol):
    def write(self, data: bytes) -> Any: ...
    def close(self) -> Any: ...


class Connection:
    def __init__(self, assistant: Assistant, token: str | None) -> None:
        """With a `token`, the client is served nothing until its `initialize` gives it."""
        self.assistant = assistant
        self.session = assistant.session()
        self.positions = Positions()
        self.server = LanguageServer(
            "truenib", version("truenib"), protocol_cls=rpc.Protocol, converter_factory=lambda: rpc.CONVERTER
        )
        self.initialized = asyncio.Event()
        self.refused = False
        self.on_change: list[Callable[[Draft], None]] = []  # after a draft is opened or edited
        self.on_close: list[Callable[[Draft], None]] = []
        self._token = token
        self._admitted = self._exited = False
        self._tasks: set[asyncio.Task[Any]] = set()
        assert isinstance(self.server.protocol, rpc.Protocol)
        self._protocol = self.server.protocol
        self._protocol.admit = self._admit

    def feature(self, method: str, options: Any = None, params: type | None = None) -> Callable[[Handler], Handler]:
        """Registers a handler. A custom method names the attrs class of its `params`."""
        if params:
            self._protocol.custom_params[method] = params
        return self.server.feature(method, options)

    def notify(self, method: str, params: Any) -> None:
        self._protocol.notify(method, params)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Runs background work that ends with the connection."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def cursor(self, document: types.TextDocumentIdentifier, position: types.Position) -> tuple[Draft, int]:
        draft = self.session.draft(document.uri)
        return draft, self.positions.offset(draft, position)

    async def serve(self, messages: AsyncIterable[str | bytes], writer: Writer, headers: bool) -> None:
        self._protocol.set_writer(writer, include_headers=headers)
        try:
            async for message in messages:
                self._protocol.receive(message)
                if self._exited or self.refused:
                    break
                await asyncio.sleep(0)  # lets a handler read its position before the next edit moves it
        finally:
            self._protocol.cancel_all()
            for task in self._tasks:
                task.cancel()
            self.session.end()

    def _admit(self, message: dict[str, Any]) -> bool:
        method = message.get("method")
        if method == types.EXIT:
            self._exited = True
        elif self._admitted and method != types.INITIALIZE:
            return True
        elif self._admitted:
            self._protocol.refuse(message, types.ErrorCodes.InvalidRequest, "The connection is already initialized.")
        elif method != types.INITIALIZE:
            self._protocol.refuse(message, types.ErrorCodes.ServerNotInitialized, "Send `initialize` first.")
        elif self._token is None or hmac.compare_digest(_token_in(message), self._token.encode()):
            self._admitted = True
            return True
        else:
            self._protocol.refuse(message, WRONG_TOKEN, "The token is wrong. `truenib token` prints the right one.")
            self.refused = True
        return False

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.server.window_log_message(types.LogMessageParams(types.MessageType.Error, rpc.explain(error)))


def _token_in(message: dict[str, Any]) -> bytes:
    match message:
        case {"params": {"initializationOptions": {"token": str(token)}}}:
            return token.encode(errors="replace")
    return b""
