"""Input past each limit of docs/limits.md is refused, by a process that may use little memory and CPU time."""

import gzip
import io
import os
import struct
import subprocess
import sys
import zipfile
import zlib
from itertools import repeat

import pytest

from support.documents import pdf
from support.sites import Reply, serving

pytest.importorskip("resource")

MB = 2**20
CAPS = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from pathlib import Path
given = sys.argv[1]
"""


def capped(code, given=""):
    """The last line that it prints or raises. Passing a cap ends it without one, or with a MemoryError."""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPS + code, str(given)]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode in (0, 1), f"stopped by signal {-done.returncode}"
    return done.stdout.strip().rpartition("\n")[2]


def package(parts, level=1):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        for name, chunks in parts.items():
            with archive.open(name, "w") as part:
                part.writelines(chunks)
    return stream.getvalue()


def png_header(width, height):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT"]
    return b"\x89PNG\r\n\x1a\n" + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


FILES = {  # a number is the size of a file of zeros
    "large.txt": (lambda: 100 * MB + 1, "limit of 100 MB"),
    "large.mbox": (lambda: 4096 * MB + 1, "limit of 4096 MB"),
    "unpacked.docx": (lambda: package({"a.xml": repeat(bytes(MB), 301)}), "limit of 300 MB"),
    "compressed.pptx": (lambda: package({"a.xml": repeat(bytes(MB), 21)}, 9), "over 200 times its size"),
    "parts.xlsx": (lambda: package({f"{n}.xml": [] for n in range(20_001)}), "20,000 parts"),
    "pages.pdf": (lambda: pdf(*[[]] * 5001), "5,000 pages"),
    "pixels.png": (lambda: png_header(9000, 9000), "80 megapixels"),
    "columns.csv": (lambda: b"1," * 1001, "1,000 columns"),
    "cells.csv": (lambda: (b"1," * 99 + b"1\n") * 20_001, "2,000,000 cells"),
    "rows.csv": (lambda: b"A1,x\n" * 1_048_577, "1,048,576 rows"),
    "export.csv": (lambda: b"Ref" + b",Team" * 39 + b"\n" + (b"A" + b",b" * 39 + b"\n") * 250_001, "10,000,000 cells"),
    "rows.xlsx": (
        lambda: package({"xl/worksheets/sheet1.xml": (b"<row>%d</row>" % n for n in range(1_048_600))}),
        "1,048,576 rows",
    ),
    "sheets.xlsx": (lambda: package({"xl/worksheets/sheet1.xml": repeat(bytes(MB), 601)}), "limit of 600 MB"),
    "cells.html": (lambda: b"<table>" + (b"<tr>" + b"<td>1" * 100) * 20_001, "2,000,000 cells"),
    "cells.xlsx": (
        lambda: package({"xl/worksheets/sheet1.xml": (b"<c><v>%d</v></c>" % n * 10 for n in range(200_001))}),
        "2,000,000 cells",
    ),
    "facts.txt": (lambda: b"Sales rose. " * 500_002, "500,000 facts"),
    "nested.html": (lambda: b"<div>" * 100_000, "nested too deeply"),
    "nested.json": (lambda: b'{"cik":' * 100_000, "damaged"),
    "entities.rss": (lambda: b'<!DOCTYPE a [<!ENTITY a "&b;&b;">]><rss/>', "XML entities"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file(name, tmp_path):
    make, cause = FILES[name]
    with (tmp_path / name).open("wb") as file:
        file.truncate(content) if isinstance(content := make(), int) else file.write(content)
    reader = "read_prose" if name.endswith(".mbox") else "read_file"
    said = capped(f"from truenib.index.readers import *; {reader}(Path(given))", tmp_path / name)
    assert "SourceError" in said and cause in said and "MemoryError" not in said


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda: Reply(repeat(bytes(MB), 2000)), "limit of 25 MB"),
        (lambda: Reply(gzip.compress(bytes(100 * MB), 1), headers={"Content-Encoding": "gzip"}), "limit of 25 MB"),
        (lambda: Reply(status=302, headers={"Location": "/"}), "redirect"),
    ],
    ids=["endless", "compressed", "redirects"],
)
def test_a_web_response(reply, cause):
    code = "from truenib.index.web.fetching import *; Fetcher([given], Manners(pause=0, robots=False)).get(given)"
    with serving() as site:
        site.pages["/"] = reply()
        assert cause in capped(code, f"{site.url}/")


ASSISTANT = "from truenib.server.assistant."
BRIEF = f"{ASSISTANT}writing.brief import Brief; "
REQUESTS = {
    "draft": (f"{ASSISTANT}draft import Draft; Draft('a', '\\n' * 16_000_001)", "at most 16,000,000 characters"),
    "points": (f"{BRIEF}Brief(points=['a'] * 10**6)", "1 to 50 key points"),
    "headings": (f"{BRIEF}Brief(outline=['a'] * 21)", "1 to 20 headings"),
    "samples": (f"{BRIEF}Brief(samples=10**9)", "from 1 to 8"),
    "topic": (f"{BRIEF}Brief(topic='a' * 401)", "at most 400 characters"),
    "rewrite": (
        f"{ASSISTANT}writing.tools import *; import asyncio; "
        "asyncio.run(WritingTools(Drafting()).rewrite('a' * 5001, 'shorter'))",
        "at most 5,000 characters",
    ),
    "phrase": (
        f"{ASSISTANT}writing.replacements import replacements; replacements('a ' * 31, 0, 62, None, None)",
        "at most 60 characters",
    ),
    "learned": (
        f"{ASSISTANT}learning import Learning; {ASSISTANT}home import Home; "
        "Learning(Home(), most_characters=20_000_000).keep('a', 'a' * 20_000_001)",
        "20,000,000 characters",
    ),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request(name):
    code, cause = REQUESTS[name]
    said = capped(code)
    assert "TruenibError" in said and cause in said


def test_a_line_of_a_corpus(tmp_path):
    with (tmp_path / "dump.jsonl").open("wb") as file:
        file.truncate(2000 * MB)
    code = "from truenib.index.corpus.lines import lines_of; list(lines_of(Path(given)))"
    assert "limit of 16 MB" in capped(code, tmp_path / "dump.jsonl")


def test_messages_too_deep_and_too_long():
    code = """
import asyncio
from truenib.server.assistant.assistant import Assistant
from truenib.server.lsp.features import connect
from truenib.server.lsp.shared import messages

async def main():
    reader, assistant = asyncio.StreamReader(), Assistant()
    reader.feed_data(b"Content-Length: 1000000\\r\\n\\r\\n" + b"[" * 10**6 + b"Content-Length: 50331649\\r\\n\\r\\n")
    await connect(assistant, lambda _: assistant.owner).serve(messages(reader), sys.stdout.buffer, headers=False)

asyncio.run(main())
"""
    said = capped(code)
    assert "The message is not valid JSON." in said and "over the limit" in said


def test_what_is_only_cut_short_costs_little():
    code = """
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library

library = Library(Path(given))
library.add_upload("a.txt", b"Lantern sales were $5 million.")
unchecked = "Sales were " + "$5, " * 41 + "in all.\\n\\n" + "Sales were $5 million and " * 100_000
found = Checker(library).check(unchecked, None)
print(len(library.search("lantern sales " * 10**6, 10**9)), len(found) < 250, *{finding.reason for finding in found})
"""
    assert capped(code, os.environ["TRUENIB_HOME"]) == "1 True unread"


def test_repetitive_text_takes_no_more_than_linear_time():
    """Each of these once took quadratic time, which at this length is minutes."""
    code = """
from truenib.index.readers import read_prose_bytes
from truenib.server.assistant.figure_completion import FigureCompleter
from truenib.server.assistant.library import Library

library = Library(Path(given))
library.add_upload("a.txt", b"Lantern sales were $5 million.")
offers = {FigureCompleter(library).complete("1 " * n + "lantern sales were ", None) for n in range(1400, 1450)}
print(offers, len(read_prose_bytes("a.eml", b"From: a@example.com\\n\\n" + b"Thanks\\n" * 40_000)))
"""
    assert capped(code, os.environ["TRUENIB_HOME"]) == "{None} 39990"
