"""Search in a large index of generated passages: latency, recall against exact search, memory and time to open.

    python bench/large_index.py FOLDER [--passages 1000000] [--keep INDEX_FOLDER]

Each passage joins the halves of two sentences from the documents in FOLDER, and is stored and embedded as `add` would.
The queries are other sentences of those documents, every second one with a company and a year.
"""

import argparse
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from truenib.index.document import Document, Passage, SourceError
from truenib.index.readers import read_file, walk
from truenib.index.search.fact_index import FactIndex
from truenib.index.store.records import Origin, Subject
from truenib.index.store.store import Store
from truenib.model.encoders.embedder import EMBEDDER, StaticEmbedder
from truenib.server.assistant.library import Library

QUERIES = 200
PER_DOCUMENT = 500
YEARS = range(2020, 2025)
TOP = 10


def sentences_in(folder):
    sentences = []
    for file in walk(folder):
        with suppress(SourceError):
            sentences += [passage.text for passage in read_file(file).passages if passage.text.count(" ") > 6]
    return list(dict.fromkeys(sentences))


def company(number):
    return "Zy" + "".join("bcdfgklmnp"[int(digit)] + "a" for digit in str(number))


def generated(sentences, count):
    words, rng = [sentence.split() for sentence in sentences], random.Random(0)
    for number in range(count // PER_DOCUMENT):
        texts = []
        for _ in range(PER_DOCUMENT):
            one, other = rng.choices(words, k=2)
            texts.append(" ".join(one[: len(one) // 2] + other[len(other) // 2 :]))
        name, year = company(number // len(YEARS)), YEARS[number % len(YEARS)]
        passages = tuple(Passage(text, line=line) for line, text in enumerate(texts, 1))
        yield Document(f"generated:{number}", f"{name} annual report {year}", passages, company=name)


class ExactSearch(StaticEmbedder):
    """Keeps each query's ten best cosines as the passages go by, which spares embedding them twice."""

    def __init__(self, queries):
        super().__init__(EMBEDDER, print)
        self.asked, self.seen = super().embed(queries), set()
        self.best = np.full((len(queries), TOP), -1, np.float32)

    def embed(self, texts):
        vectors = super().embed(texts)
        new = {text: row for row, text in enumerate(texts) if text not in self.seen}
        self.seen.update(new)
        self.best = np.partition(np.hstack([self.best, self.asked @ vectors[list(new.values())].T]), -TOP)[:, -TOP:]
        return vectors


def status(message):
    print(f"\r{message}", end="", file=sys.stderr)


def build(folder, sentences, count, queries):
    """Returns the cosine of each query's tenth nearest passage, by exact search."""
    store, exact = Store(folder), ExactSearch(queries)
    for number, document in enumerate(generated(sentences, count), 1):
        if not store.fingerprint(document.uri):
            store.put(document, Subject((document.company,)), Origin("upload", document.uri), "generated")
        status(f"Stored {number * PER_DOCUMENT:,}")
    (folder / "vectors.faiss").unlink(missing_ok=True)
    FactIndex(folder, store, exact).save(status)
    store.close()
    status("Searching\n")
    return exact.best.min(axis=1)


def p90_ms(work, inputs):
    waits = []
    for item in inputs:
        started = time.perf_counter()
        work(item)
        waits.append(time.perf_counter() - started)
    return f"{1000 * np.percentile(waits, 90):.1f} ms"


def measure(folder, queries, tenth):
    """Runs in a new process, as a server that starts would."""
    started = time.perf_counter()
    library = Library(folder)
    library.load()
    rows = {"Open": f"{time.perf_counter() - started:.2f} s"}
    index, vectors = library.index, library.index.vectors
    rows["Passages"] = f"{index.catalog.size:,} ({'exact' if vectors.exact else 'approximate'} search)"
    companies = max(index.catalog.size // PER_DOCUMENT // len(YEARS), 1)
    scoped = [f"{company(n % companies)} in {YEARS[n % len(YEARS)]}: {text}" for n, text in enumerate(queries[1::2])]
    asked = index.embedder.embed(queries)
    has_gpu = vectors.use_gpu
    for device in ["GPU", "CPU"] if has_gpu else ["CPU"]:
        vectors.use_gpu = device == "GPU"
        found = [index.store.passages(vectors.nearest(vector, TOP)) for vector in asked]
        cosines = [index.embedder.embed([one.passage.text for one in ten]) for ten in found]
        recall = sum((ten @ v >= least - 1e-5).sum() for ten, v, least in zip(cosines, asked, tenth, strict=True))
        rows[f"{device}: recall@10"] = f"{recall / TOP / len(queries):.3f}"
        rows[f"{device}: p90, vectors alone"] = p90_ms(lambda vector: vectors.nearest(vector, TOP), asked)
        rows[f"{device}: p90, search"] = p90_ms(library.search, queries[::2])
        rows[f"{device}: p90, search of a company"] = p90_ms(library.search, scoped)
    if not has_gpu:
        rows["GPU"] = "not run: FAISS finds none"
    rows["Memory of the process"] = f"{psutil.Process().memory_info().rss / 1e9:.2f} GB"
    rows["On disk"] = f"{sum(file.stat().st_size for file in folder.iterdir()) / 1e9:.2f} GB"
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--passages", type=int, default=150_000)
    parser.add_argument("--keep", type=Path, help="store the passages here, and use them again on the next run")
    options = parser.parse_args()
    sentences = sentences_in(options.folder)
    random.Random(0).shuffle(sentences)
    queries, sentences = sentences[:QUERIES], sentences[QUERIES:]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        tenth = build(folder, sentences, options.passages, queries)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            rows = fresh.submit(measure, folder, queries, tenth).result()
    for name, value in rows.items():
        print(f"{name:32}{value}")


if __name__ == "__main__":
    main()
