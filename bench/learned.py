"""Times learning a large amount of writing, and looking phrases up in it.

    python bench/learned.py DATA [--megabytes 100]

The writing is generated: runs of a dozen words, drawn at random from the .txt files in DATA.
"""

from __future__ import annotations

import argparse
import random
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import load_decoder
from truenib.model.memory.phrases import NumberFolding
from truenib.model.memory.writing import Writing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--megabytes", type=int, default=100)
    args = parser.parse_args()
    words = " ".join(file.read_text("utf-8") for file in sorted(args.data.rglob("*.txt"))).split()
    chance, vocabulary = random.Random(0), load_decoder(DEFAULT_MODEL, print).vocabulary
    fold = NumberFolding(vocabulary)

    def generated(runs: int) -> str:
        return " ".join(" ".join(words[start : start + 12]) for start in chance.choices(range(len(words)), k=runs))

    with tempfile.TemporaryDirectory() as folder:
        writing = Writing(Path(folder) / "writing")
        for number in range(args.megabytes):
            writing.learn(str(number), generated(15_000)[:1_000_000])
        for occasion in ("Indexing, once", "Opening, at each start"):
            started = time.perf_counter()
            phrases = writing.phrases(vocabulary, fold)
            print(f"{occasion}: {time.perf_counter() - started:.1f} s")
    tokens, times = fold(vocabulary.encode(generated(300))), []
    for end in range(16, len(tokens)):
        started = time.perf_counter()
        phrases.continuations(tokens[end - 16 : end])
        times.append(1000 * (time.perf_counter() - started))
    print("A look-up: p50 {:.2f} ms, p99 {:.2f} ms".format(*np.percentile(times, [50, 99])))
    print(f"Peak memory, with the decoder: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    main()
