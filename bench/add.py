"""The whole of `truenib add`, against stock sentence-transformers in float32 only embedding the same passages.

python bench/add.py FOLDER
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from truenib.model.encoders.embedder import EMBEDDER, StaticEmbedder
from truenib.server.assistant.library import Library


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    StaticEmbedder(EMBEDDER, print)  # preparing the model is not part of either time

    with tempfile.TemporaryDirectory() as home:
        command = [Path(sys.executable).with_name("truenib"), "add", folder]
        started = time.perf_counter()
        subprocess.run(command, env={**os.environ, "TRUENIB_HOME": home}, check=True, stderr=subprocess.DEVNULL)
        adding = time.perf_counter() - started
        library = Library(Path(home) / "index")
        texts = [hit.passage.text for source in library.sources() for hit in library.index.passages(source)]
        library.store.close()

    from sentence_transformers import SentenceTransformer

    stock = SentenceTransformer(EMBEDDER, device="cpu")
    stock.encode(texts[:32])
    started = time.perf_counter()
    stock.encode(texts, show_progress_bar=sys.stderr.isatty())
    embedding = time.perf_counter() - started

    print(f"{len(texts):,} passages")
    print(f"truenib add, from start to exit  {adding:7.1f} s")
    print(f"Stock model, embedding alone     {embedding:7.1f} s  ({embedding / adding:.1f} times as long)")


if __name__ == "__main__":
    main()
