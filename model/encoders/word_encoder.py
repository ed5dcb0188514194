"""A vector for each word of a sentence, and how much each attends to a figure, which shows who belongs with whom."""

from __future__ import annotations

import threading
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from truenib.model.encoders.embedder import EMBEDDER
from truenib.model.prepared import Report, prepared
from truenib.model.priority import OPENVINO_OPTIONS, yield_to_keystrokes

LONGEST_TEXT = 160  # tokens

Span = tuple[int, int]


class WordEncoder:
    def __init__(self, report: Report, name: str = EMBEDDER) -> None:
        import openvino

        folder = prepared(name, "truenib.model.encoders.export_words", 1, report)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_TEXT)
        # One thread: texts are short, and the decoder keeps the other core. Verdicts must not vary with the CPU.
        options = OPENVINO_OPTIONS | {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
        self._request = openvino.Core().compile_model(folder / "model.xml", "CPU", options).create_infer_request()
        self._lock = threading.Lock()

    def encode(self, text: str, words: Sequence[Span], focus: Span | None = None) -> tuple[np.ndarray, np.ndarray]:
        """A unit vector for each word; and its attention from and to `focus` in every head, or zeros."""
        # An editor can send half of a surrogate pair, which the tokenizer refuses.
        encoding = self._tokenizer.encode(text.encode(errors="replace").decode())
        yield_to_keystrokes()
        with self._lock:
            states, attention = self._request.infer([np.array([encoding.ids], np.int64)]).to_tuple()
        starts, ends = np.array(encoding.offsets).T
        spans = np.array([*words, focus or (0, 0)])
        pieces = ((starts < spans[:, 1:]) & (ends > spans[:, :1])).astype(np.float32)
        of_words, of_focus = pieces[:-1], pieces[-1]
        vectors = of_words @ states[0]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        outgoing = of_focus @ attention @ of_words.T / max(of_focus.sum(), 1)
        incoming = attention @ of_focus @ of_words.T / np.maximum(of_words.sum(axis=1), 1)
        return vectors, np.sqrt(np.concatenate([outgoing, incoming]).T)
