"""How editors on one machine find the server that already has their home and model loaded.

The server writes a loopback port and two secrets to a file that only its user can read. Each side proves that it
has read the file, so neither another user's program nor one that took over a dead server's port gets any text.
"""

from __future__ import annotations

import hashlib
import json
import socket
from dataclasses import asdict, dataclass
from pathlib import Path

from truenib.server.assistant.home import Home, write_secret

HANDSHAKE_S = 20


@dataclass(frozen=True)
class Address:
    port: int
    greeting: str
    reply: str


def address_file(home: Home, model: str) -> Path:
    return home.folder / f"server-{hashlib.sha256(model.encode()).hexdigest()[:12]}.json"


def publish(file: Path, address: Address) -> None:
    write_secret(file, json.dumps(asdict(address)))


def join(file: Path) -> socket.socket | None:
    """A connection to the running server, ready for LSP; None if there is no such server."""
    try:
        address = Address(**json.loads(file.read_bytes()))
        server = socket.create_connection(("127.0.0.1", address.port), HANDSHAKE_S)
        server.sendall(address.greeting.encode())
        if server.recv(len(address.reply)) != address.reply.encode():
            server.close()
            return None
    except OSError:
        return None
    server.settimeout(None)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return server
