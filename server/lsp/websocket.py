"""LSP over WebSocket at /lsp, and the web pages, on one loopback port."""

from __future__ import annotations

import asyncio
import errno
import logging
import re
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from http import HTTPStatus
from ssl import PROTOCOL_TLS_SERVER, SSLContext

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from truenib.server.assistant.assistant import Assistant
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.features import connect
from truenib.server.lsp.pages import page
from truenib.server.lsp.rpc import LARGEST_MESSAGE

LOOPBACK = r"(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?"
# Programs send no Origin. Anyone's Apps Script has an origin like the last, so the token is what admits a client.
ORIGINS = [None, re.compile(rf"https?://{LOOPBACK}"), re.compile(r"https://[\w-]+-script\.googleusercontent\.com")]
WRONG_TOKEN_CLOSE = 4401

logging.getLogger("websockets").setLevel(logging.CRITICAL)  # a browser's idle spare connection is no error


class _TextFrames:
    def __init__(self, socket: ServerConnection) -> None:
        self._socket = socket

    async def write(self, data: bytes) -> None:
        with suppress(ConnectionClosed):
            await self._socket.send(data, text=True)

    def close(self) -> Awaitable[None]:
        return self._socket.close()


@asynccontextmanager
async def listening(assistant: Assistant, port: int, token: str) -> AsyncIterator[list[str]]:
    """Gives the addresses served: the port's and, once Word is set up, that of HTTPS on the next."""
    async with AsyncExitStack() as servers:
        try:
            server = await servers.enter_async_context(await _listen(assistant, port, token))
            port = next(iter(server.sockets)).getsockname()[1]
            urls = [f"http://127.0.0.1:{port}/"]
            if (certificate := assistant.home.word / "certificate.pem").exists():
                tls, port = SSLContext(PROTOCOL_TLS_SERVER), port + 1
                tls.load_cert_chain(certificate, assistant.home.word / "key.pem")
                await servers.enter_async_context(await _listen(assistant, port, token, tls))
                urls.append(f"https://localhost:{port}/")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise TruenibError(f"Port {port} is in use. Is truenib already running? --port chooses another.") from error
        yield urls


async def _listen(assistant: Assistant, port: int, token: str, tls: SSLContext | None = None) -> Server:
    async def serve_client(socket: ServerConnection) -> None:
        connection = connect(assistant, token)
        with suppress(ConnectionClosed):
            await connection.serve(socket, _TextFrames(socket), headers=False)
        if connection.refused:
            await asyncio.sleep(0)  # the refusal goes out first
            await socket.close(WRONG_TOKEN_CLOSE, "wrong token")

    return await serve(
        serve_client,
        "127.0.0.1",
        port,
        ssl=tls,
        origins=ORIGINS,
        process_request=_route,
        max_size=LARGEST_MESSAGE,
        compression=None,
        server_header=None,
        close_timeout=1,
    )


def _route(socket: ServerConnection, request: Request) -> Response | None:
    # A page whose own name has been pointed at 127.0.0.1 still sends that name.
    if not re.fullmatch(LOOPBACK, ",".join(request.headers.get_all("Host")).lower()):
        return socket.respond(HTTPStatus.FORBIDDEN, "truenib answers only at localhost.\n")
    path = request.path.partition("?")[0]
    if path == "/lsp":
        return None
    if not (found := page(path)):
        return socket.respond(HTTPStatus.NOT_FOUND, "No such page.\n")
    headers = Headers({**found.headers, "Content-Length": str(len(found.body)), "Connection": "close"})
    return Response(HTTPStatus.OK, "OK", headers, found.body)
