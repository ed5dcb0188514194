"""A web server on loopback that serves what a test gives it, and notes what it was asked."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object = ""  # text, bytes, or an iterable of bytes that is sent without a length
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: Message
    time: float


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}  # path: a Reply, its body alone, or a list of replies to give in turn
        self.requests = []

    @property
    def paths(self):
        return [request.path for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(Request(self.path, self.headers, time.monotonic()))
        reply = self.server.pages.get(self.path, Reply(status=404))
        if isinstance(reply, list):
            reply = reply.pop(0)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if self.headers.get("If-None-Match", "no tag") == reply.headers.get("ETag"):
            reply = Reply(status=304)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html"} | length | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in [body] if length else body:
                self.wfile.write(chunk)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(context=None):
    with Site() as site:
        if context:
            site.socket = context.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
