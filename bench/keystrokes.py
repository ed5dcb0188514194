"""Times keystrokes at 60 words a minute through each interface, in a short draft, a long one, and mid-paragraph.

python bench/keystrokes.py DATA
"""

from __future__ import annotations

import argparse
import asyncio
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import cycle
from pathlib import Path

import psutil
from in_process import PythonEditor
from typist import Client, LspEditor, Score, retype, running_server
from writers import passages

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import load_decoder

KEY_INTERVAL_S, READING_S = 0.2, 3
REST_OF_PARAGRAPH = " and so the paragraph goes on.\n\nAnother follows it.\n"


def measure(name: str, editor, texts: list[tuple[list[str], str, str]], above: str = "", after: str = "") -> None:
    scores = []
    for _, before, typed in texts:
        editor.open(above + before, after)
        editor.wait(READING_S)
        scores.append(retype(editor, typed, KEY_INTERVAL_S))
    print(f"{name}: {reduce(Score.add, scores)}", flush=True)


def ready(client: Client) -> LspEditor:
    client.initialize()
    client.request("truenib/ready", {})
    return LspEditor(client)


@contextmanager
def indexing_and_checking(port: int, data: Path) -> Iterator[None]:
    client, stop = Client.over_websocket(port), threading.Event()
    client.initialize()

    def work() -> None:
        for file in cycle(sorted((data / "earnings-releases").glob("*.txt"))):
            if stop.is_set():
                return
            text = file.read_text("utf-8")
            client.request("truenib/addSource", {"name": file.name, "text": text})
            draft = {"textDocument": {"uri": client.open(text[:3000].replace(" the ", " our "), "untitled:checked")}}
            client.request("textDocument/diagnostic", draft)

    client.notify("workspace/didChangeConfiguration", {"settings": {"truenib": {"suggestions": False}}})
    (worker := threading.Thread(target=work)).start()
    yield
    stop.set()
    worker.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passages", type=int, default=2)
    args = parser.parse_args()
    texts = passages(args.data, args.passages)
    news = "".join(file.read_text("utf-8") for file in sorted((args.data / "bbc-business").glob("*.txt")))
    long = "".join(([line for line in news.splitlines(True) if line.strip()] * 10)[:10_000])
    with tempfile.TemporaryDirectory() as home:
        editor = ready(client := Client.over_stdio(home))
        measure("stdio", editor, texts)
        measure("stdio, below 10,000 lines", editor, texts, above=long)
        client.close()
        client.process.wait()
    with tempfile.TemporaryDirectory() as home, running_server(home) as server:
        editor = ready(Client.over_websocket(server.port))
        measure("WebSocket", editor, texts)
        measure("WebSocket, mid-paragraph", editor, texts, after=REST_OF_PARAGRAPH)
        memory = psutil.Process(server.process.pid).memory_info
        with indexing_and_checking(server.port, args.data):
            measure("WebSocket, while another client indexes and checks", editor, texts)
        print(f"The server's memory after that: {memory().rss / 1e9:.1f} GB")
    with asyncio.Runner() as runner:
        measure("Python", PythonEditor(runner, load_decoder(DEFAULT_MODEL, print)), texts)


if __name__ == "__main__":
    main()
