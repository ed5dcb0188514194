"""A real `truenib serve` process, and a small blocking LSP client for both of its transports."""

import itertools
import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

TRUENIB = str(Path(sys.executable).with_name("truenib"))
TOKEN = "token-for-tests"
PATIENCE_S = 900  # the first start downloads and converts the models
INVOKED, AUTOMATIC = 1, 2


def environment(home):
    return {**os.environ, "TRUENIB_HOME": str(home), "TRUENIB_TOKEN": TOKEN}


def truenib(home, *arguments):
    return subprocess.run([TRUENIB, *map(str, arguments)], env=environment(home), capture_output=True, text=True)


@dataclass
class Server:
    home: Path
    port: int
    process: subprocess.Popen
    log: Path
    token: str = TOKEN


@contextmanager
def running_server(home, *arguments, port=0):
    log = Path(home) / "output.log"
    with log.open("w") as output:
        command = [TRUENIB, "serve", "--port", str(port), *arguments]
        process = subprocess.Popen(command, env=environment(home), stdout=output, stderr=output)
    try:
        while not (address := re.search(r"http://127.0.0.1:(\d+)/", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        yield Server(Path(home), int(address[1]), process, log)
    finally:
        process.kill()
        process.wait()


class RequestFailed(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def position_at(text, offset=None):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class Client:
    """`received` queues all that the server sends unasked; the server's requests are answered with success."""

    def __init__(self, write, incoming, close):
        self.write, self.close = write, close
        self.received = queue.Queue()
        self.texts = {}
        self._numbers, self._waiting = itertools.count(1), {}
        self.reader = threading.Thread(target=self._listen, args=[incoming], daemon=True)
        self.reader.start()

    @classmethod
    def over_websocket(cls, port):
        socket = connect(f"ws://127.0.0.1:{port}/lsp", max_size=None, proxy=None, compression=None).__enter__()
        client = cls(socket.send, socket, socket.close)
        client.socket = socket
        return client

    @classmethod
    def over_stdio(cls, home, *arguments):
        command = [TRUENIB, "serve", "--stdio", *arguments]
        process = subprocess.Popen(command, env=environment(home), stdin=subprocess.PIPE, stdout=subprocess.PIPE)

        def write(body):
            process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body.encode()), body.encode()))
            process.stdin.flush()

        def incoming():
            for header in process.stdout:
                if header.startswith(b"Content-Length:"):
                    length = int(header.partition(b":")[2])
                elif not header.strip():
                    yield process.stdout.read(length)

        client = cls(write, incoming(), process.stdin.close)
        client.process = process
        return client

    def initialize(self, capabilities=None, **options):
        capabilities = capabilities or {"textDocument": {"inlineCompletion": {}, "diagnostic": {}}}
        params = {"processId": None, "rootUri": None, "capabilities": capabilities}
        result = self.request("initialize", {**params, "initializationOptions": {"token": TOKEN, **options}})
        self.notify("initialized", {})
        return result

    def start(self, method, params):
        """Sends a request without waiting. The future has the request's `id`."""
        reply = Future()
        reply.id = next(self._numbers)
        self._waiting[reply.id] = reply
        self._send(id=reply.id, method=method, params=params)
        return reply

    def request(self, method, params):
        return self.start(method, params).result(PATIENCE_S)

    def notify(self, method, params):
        self._send(method=method, params=params)

    def wait_for(self, method, within=120):
        while (message := self.received.get(timeout=within)).get("method") != method:
            pass
        return message.get("params")

    def open(self, text, uri=None, language="markdown"):
        uri = uri or f"untitled:draft-{next(self._numbers)}.md"
        self.texts[uri] = text
        item = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return uri

    def edit(self, uri, start, end, text):
        old = self.texts[uri]
        self.texts[uri] = old[:start] + text + old[end:]
        change = {"range": {"start": position_at(old, start), "end": position_at(old, end)}, "text": text}
        document = {"uri": uri, "version": next(self._numbers)}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def type(self, uri, text):
        self.edit(uri, len(self.texts[uri]), len(self.texts[uri]), text)

    def cursor(self, uri, offset=None):
        return {"textDocument": {"uri": uri}, "position": position_at(self.texts[uri], offset)}

    def complete(self, uri, offset=None, trigger=AUTOMATIC):
        params = {**self.cursor(uri, offset), "context": {"triggerKind": trigger}}
        return self.request("textDocument/inlineCompletion", params)["items"]

    def _send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **{k: v for k, v in message.items() if v is not None}}))

    def _listen(self, incoming):
        with suppress(ConnectionClosed):
            for message in map(json.loads, incoming):
                if "method" in message or message["id"] not in self._waiting:
                    self.received.put(message)
                    if "method" in message and "id" in message:
                        result = {"applied": True} if message["method"] == "workspace/applyEdit" else None
                        self.write(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}))
                elif "error" in message:
                    self._waiting.pop(message["id"]).set_exception(RequestFailed(message["error"]))
                else:
                    self._waiting.pop(message["id"]).set_result(message["result"])
        for reply in list(self._waiting.values()):
            reply.set_exception(ConnectionError("the server closed the connection"))
