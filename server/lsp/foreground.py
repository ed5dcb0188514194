"""What `truenib serve` runs until it is stopped."""

from __future__ import annotations

import asyncio
import json
import socket
from collections.abc import Callable
from contextlib import suppress

from truenib.model.prepared import Report
from truenib.server.assistant.assistant import Assistant
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.rendezvous import address_file, join
from truenib.server.lsp.shared import LISTEN, messages, share
from truenib.server.lsp.websocket import listening

Announce = Callable[[list[str]], None]  # hears the addresses served


async def run(assistant: Assistant, port: int, announce: Announce, report: Report) -> None:
    token = assistant.home.token()
    if running := join(address_file(assistant.home, str(assistant.model))):
        report("Sharing the model that an editor has already loaded")
        await _serve_through(running, port, token, announce)
        raise TruenibError("The server that this one was sharing has stopped. Start truenib again.")
    async with listening(assistant, port, token) as urls, share(assistant):
        announce(urls)
        await assistant.ready(report)
        decoder = assistant.predictions.decoder
        report(f"Ready: {decoder.name} on {decoder.engine.name}")
        await asyncio.Event().wait()


async def _serve_through(running: socket.socket, port: int, token: str, announce: Announce) -> None:
    reader, writer = await asyncio.open_connection(sock=running)
    for method, params in [("initialize", {"capabilities": {}}), (LISTEN, {"port": port, "token": token})]:
        body = json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}).encode()
        writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    with suppress(EOFError, ConnectionError):
        async for body in messages(reader):
            match json.loads(body):
                case {"error": {"message": reason}}:
                    raise TruenibError(reason)
                case {"method": method, "params": urls} if method == LISTEN:
                    announce(urls)
