"""One client: its own language server and session, over any transport."""

from __future__ import annotations

import asyncio
import hmac
import logging
from collections.abc import AsyncIterable, Callable, Coroutine
from contextlib import suppress
from importlib.metadata import version
from typing import Any, Protocol, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from truenib.server.assistant.allowance import OverLimit
from truenib.server.assistant.assistant import Assistant
from truenib.server.assistant.draft import Draft
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.profile import Profile
from truenib.server.assistant.session import Session
from truenib.server.lsp import rpc
from truenib.server.lsp.accounting import OVER_LIMIT, AccountedProtocol
from truenib.server.lsp.positions import Positions

WRONG_TOKEN = -32001
_ADVICE = "The token is wrong. `truenib token` prints the right one; on a team's server, ask whoever runs it."

Gate = Callable[[str], Profile | None]  # whose token is it?

Handler = TypeVar("Handler", bound=Callable[..., Any])

logger = logging.getLogger(__name__)


def owners_gate(assistant: Assistant, token: str) -> Gate:
    return lambda given: (
        assistant.owner if hmac.compare_digest(given.encode(errors="replace"), token.encode()) else None
    )


class Writer(Protocol):
    def write(self, data: bytes) -> Any: ...
    def close(self) -> Any: ...


class Connection:
    session: Session  # once admitted

    def __init__(self, assistant: Assistant, gate: Gate) -> None:
        """The client is served nothing until its `initialize` gives a token that the gate knows."""
        self.assistant = assistant
        self.positions = Positions()
        self.server = LanguageServer(
            "truenib", version("truenib"), protocol_cls=AccountedProtocol, converter_factory=lambda: rpc.CONVERTER
        )
        self.initialized = asyncio.Event()
        self.refused = False
        self.versions: dict[str, int] = {}  # of the open drafts, as the client numbers them
        self.on_change: list[Callable[[Draft], None]] = []  # after a draft is opened or edited
        self.on_close: list[Callable[[Draft], None]] = []
        self._admitted = False
        self._gate = gate
        self._ended = False
        self._deadline: asyncio.Timeout | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        assert isinstance(self.server.protocol, AccountedProtocol)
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

    async def serve(
        self, messages: AsyncIterable[str | bytes], writer: Writer, headers: bool, admission_s: float | None = None
    ) -> None:
        self._protocol.set_writer(writer, include_headers=headers)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(admission_s) as self._deadline:
                    async for message in messages:
                        await self._receive(message)
                        if self._ended:
                            break
        finally:
            self._ended = True
            self._protocol.cancel_all()
            for task in self._tasks:
                task.cancel()
            if self._admitted:
                self._leave()
        await self._protocol.all_answered(1)

    async def finish(self, within_s: float) -> None:
        """Ends the connection at the first moment that no request is under way, or else cancels those that are."""
        await self._protocol.all_answered(within_s)
        self._end()

    def log(self, event: str) -> None:
        if user := self.session.profile.user:
            logger.info("%s %s", user.name, event)

    async def _receive(self, message: str | bytes) -> None:
        # Either lets the last message's handler read its position before this one moves it.
        await (self.session.profile.allowance.pace(len(message)) if self._admitted else asyncio.sleep(0))
        if not self._ended:
            self._protocol.receive(message)

    def _admit(self, message: dict[str, Any]) -> bool:
        method = message.get("method")
        if method == types.EXIT:
            self._ended = True
        elif self._admitted and method != types.INITIALIZE:
            return True
        elif self._admitted:
            self._protocol.refuse(message, types.ErrorCodes.InvalidRequest, "The connection is already initialized.")
        elif method != types.INITIALIZE:
            self._protocol.refuse(message, types.ErrorCodes.ServerNotInitialized, "Send `initialize` first.")
        else:
            try:
                if profile := self._gate(_token_in(message)):
                    self._arrive(profile)
                    return True
                logger.info("Refused a wrong token")
                self._protocol.refuse(message, WRONG_TOKEN, _ADVICE)
                self.refused = True
            except OverLimit as error:
                self._protocol.refuse(message, OVER_LIMIT, str(error))
            except (TruenibError, OSError):  # the log has the reason, which is not a stranger's business
                self._protocol.refuse(message, types.ErrorCodes.InternalError, "The server cannot read its users.")
            self._ended = True
        return False

    def _arrive(self, profile: Profile) -> None:
        profile.arrive(self._end)
        profile.allowance.use_own_threads()
        self.session, self._admitted = self.assistant.session(profile), True
        self._protocol.allowance, self._protocol.tally = profile.allowance, self.assistant.tally
        self.assistant.tally.connections += 1
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(None)
        self.log("connected")

    def _leave(self) -> None:
        self.session.end()
        self.session.profile.leave(self._end)
        self.assistant.tally.connections -= 1
        self.log("was disconnected: the token is revoked" if self.refused else "left")

    def _end(self, revoked: bool = False) -> None:
        self.refused |= revoked
        if not self._ended and self._deadline and not self._deadline.expired():
            self._deadline.reschedule(0)
        self._ended = True

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.server.window_log_message(types.LogMessageParams(types.MessageType.Error, rpc.explain(error)))


def _token_in(message: dict[str, Any]) -> str:
    match message:
        case {"params": {"initializationOptions": {"token": str(token)}}}:
            return token
    return ""
