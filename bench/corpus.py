"""The corpus build's memory and speed, on links to a web server that this script runs on loopback.

    python bench/corpus.py TEXTS [--links 10000 100000] [--pages FOLDER]

TEXTS is a folder of .txt files, from whose sentences small pages are generated. FOLDER holds saved .html pages, which
give the rate to expect on the real web. Rates come from the build's own CPU time, less that of a build of few links,
so they leave out the start-up, the server and all waiting. 100,000 links take about ten minutes.
"""

import argparse
import asyncio
import html
import json
import multiprocessing
import os
import random
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import zstandard

from truenib.index.language.sentences import sentence_spans

HOSTS = 100  # each is a port
DEAD, COPIED = 0.4, 0.05  # shares of the generated links
SENTENCES = 9
PUBLISHED_LINKS = 1_850_000
PAGE = (
    "<html><head><title>Story {number}</title></head><body><nav><a href='/'>Home</a> <a href='/m'>Markets</a></nav>"
    "<article>{text}</article><footer><a href='/terms'>Terms</a></footer></body></html>"
)


class Web:
    def __init__(self, texts: Path, saved: list[Path]) -> None:
        lines = [line for file in sorted(texts.rglob("*.txt")) for line in file.read_text("utf-8").splitlines()]
        found = (line[start:end] for line in lines for start, end in sentence_spans(line))
        self.sentences = [html.escape(sentence) for sentence in found if 60 < len(sentence) < 200]
        self.saved = [file.read_bytes() for file in saved]
        self.listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(HOSTS)]

    def url(self, kind: str, number: int) -> str:
        return f"http://127.0.0.1:{self.listeners[number % HOSTS].getsockname()[1]}/{kind}/{number}"

    def page(self, path: str) -> bytes | None:
        kind, _, number = path[1:].partition("/")
        if kind == "saved":
            return self.saved[int(number) % len(self.saved)]
        draw = random.Random(path).random()
        if kind != "generated" or draw < DEAD:
            return None
        chosen = random.Random(int(number) % 50 if draw > 1 - COPIED else int(number)).sample(self.sentences, SENTENCES)
        text = "".join(f"<p>{' '.join(chosen[start : start + 3])}</p>" for start in range(0, SENTENCES, 3))
        return PAGE.format(number=number, text=text).encode()

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        body = self.page((await reader.readuntil(b"\r\n\r\n")).split()[1].decode()) or b""
        head = f"HTTP/1.1 {'200 OK' if body else '404 Not Found'}\r\nContent-Type: text/html\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    async def serve(self) -> None:
        servers = [await asyncio.start_server(self.answer, sock=listener) for listener in self.listeners]
        await servers[0].serve_forever()


@dataclass
class Run:
    funnel: dict[str, int]
    cpu_seconds: float
    megabytes: float


def build(web: Web, kind: str, links: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        with zstandard.open(Path(folder, "dump.zst"), "wt") as dump:
            for number in range(links):
                post = {"subreddit": "business", "score": 4 + number % 97, "url": web.url(kind, number)}
                print(json.dumps(post), file=dump)
        command = [Path(sys.executable).with_name("truenib"), "corpus", "dump.zst", "--out", "corpus", "--json"]
        command += ["--pause", "0", "--allow-private", "127.0.0.1"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
            assert process.stdout
            funnels = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    funnel = next(funnel for funnel in funnels if funnel["karma"] == 3)
    return Run(funnel, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def measure(web: Web, kind: str, sizes: list[int]) -> None:
    start = build(web, kind, len(web.saved) if kind == "saved" else 20)
    for size in sizes:
        run = build(web, kind, size)
        links, pages = (
            (run.funnel[count] - start.funnel[count]) / (run.cpu_seconds - start.cpu_seconds)
            for count in ("links", "working")
        )
        counts = "".join(f"{run.funnel[count]:>12,}" for count in ("links", "working", "kept", "tokens"))
        rates = f"{links:12.1f}{pages:12.1f}{PUBLISHED_LINKS / links / 3600:12.1f}"
        print(f"{kind:12}{counts}{run.megabytes:12.0f}{run.cpu_seconds:12.1f}{rates}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", type=Path)
    parser.add_argument("--links", type=int, nargs="*", default=[1000, 10_000])
    parser.add_argument("--pages", type=Path, help="a folder of saved pages")
    parser.add_argument("--rounds", type=int, default=10, help="how often each saved page is served")
    options = parser.parse_args()
    web = Web(options.texts, sorted(options.pages.rglob("*.html")) if options.pages else [])
    server = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(web.serve()), daemon=True)
    server.start()
    columns = ("links", "working", "kept", "tokens", "peak MB", "CPU s", "links/s", "pages/s", "1.85M, h")
    print(f"{'Per core':12}{''.join(f'{column:>12}' for column in columns)}", flush=True)
    if options.links:
        measure(web, "generated", options.links)
    if web.saved:
        measure(web, "saved", [options.rounds * len(web.saved)])


if __name__ == "__main__":
    main()
