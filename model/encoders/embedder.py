"""Sentence vectors as sums of static token vectors, so that indexing costs little more than tokenizing."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from truenib.model.prepared import Report, prepared
from truenib.model.priority import yield_to_keystrokes

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 256


class StaticEmbedder:
    def __init__(self, name: str, report: Report) -> None:
        folder = prepared(name, "truenib.model.encoders.distil", 1, report)
        self.name = folder.name
        self._vectors: np.ndarray = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
        self.dimensions: int = self._vectors.shape[1]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # WordPiece never joins words, and looking a word up is far quicker than tokenizing it again.
        self._tokens_of = lru_cache(maxsize=1 << 16)(self._tokenize)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One row of unit length for each text, or of zeros for an empty one."""
        sums = np.empty((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            if row % BATCH == BATCH - 1:
                yield_to_keystrokes()
            tokens = np.frombuffer(b"".join(map(self._tokens_of, text.split())), np.int64)
            np.add.reduce(self._vectors.take(tokens, axis=0), out=sums[row])
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        return sums

    def _tokenize(self, word: str) -> bytes:
        return array("q", self._tokenizer.encode(word, add_special_tokens=False).ids).tobytes()
