"""The server that `truenib serve` runs until it is stopped."""

from __future__ import annotations

import asyncio
import errno
import ssl
from collections.abc import Callable

from truenib.server.assistant.assistant import Assistant
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.shared import share
from truenib.server.lsp.websocket import listen


async def run(assistant: Assistant, port: int, listening: Callable[[str], None], report: Callable[[str], None]) -> None:
    try:
        server = await listen(assistant, port)
        port = next(iter(server.sockets)).getsockname()[1]
        # Word loads add-ins over HTTPS only.
        if (certificate := assistant.home.word / "certificate.pem").exists():
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate, assistant.home.word / "key.pem")
            await listen(assistant, port + 1, tls)
            report(f"Serving Word at https://localhost:{port + 1}/")
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise TruenibError(f"Port {port} is in use. Is truenib already running? --port chooses another.") from error
    async with share(assistant):
        listening(f"http://127.0.0.1:{port}/")
        await assistant.ready(report)
        decoder = assistant.predictions.decoder
        report(f"Ready: {decoder.name} on {decoder.engine.name}")
        await asyncio.Event().wait()
