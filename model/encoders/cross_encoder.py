"""Any sequence-classification model over pairs of texts: a reranker, or natural language inference."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Encoding, Tokenizer

from truenib.model.gpu import has_cuda
from truenib.model.prepared import Report, prepared
from truenib.model.priority import yield_to_keystrokes

LONGEST_PAIR = 256  # tokens
BATCH_TOKENS = 192  # small, so that a keystroke never shares the cores for long and little is padding

Pairs = Sequence[tuple[str, str]]


class CrossEncoder:
    def __init__(self, name: str, report: Report) -> None:
        self._runtime = _Torch(name) if has_cuda() else _OpenVino(name, report)
        self._lock = threading.Lock()
        self.labels = self._runtime.labels

    def logits(self, pairs: Pairs) -> np.ndarray:
        """Raw scores, with a row for each pair and a column for each label."""
        if not pairs:
            return np.empty((0, len(self.labels)), np.float32)
        with self._lock:
            return self._runtime.logits(pairs)


class _Torch:
    def __init__(self, name: str) -> None:
        import sentence_transformers
        import torch

        self._model = sentence_transformers.CrossEncoder(
            name, max_length=LONGEST_PAIR, activation_fn=torch.nn.Identity()
        )
        self.labels: list[str] = list(self._model.config.id2label.values())

    def logits(self, pairs: Pairs) -> np.ndarray:
        return np.reshape(self._model.predict(list(pairs), show_progress_bar=False), (len(pairs), -1))


class _OpenVino:
    def __init__(self, name: str, report: Report) -> None:
        import openvino

        folder = prepared(name, "truenib.model.encoders.export", 1, report)
        self.labels: list[str] = list(json.loads((folder / "config.json").read_bytes())["id2label"].values())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_PAIR)
        options = {"PERFORMANCE_HINT": "LATENCY", "ENABLE_CPU_PINNING": False}
        model = openvino.Core().compile_model(folder / "openvino_model.xml", "CPU", options)
        self._inputs = {name for port in model.inputs for name in port.get_names()}
        self._request = model.create_infer_request()

    def logits(self, pairs: Pairs) -> np.ndarray:
        encodings = [self._tokenizer.encode(*pair) for pair in pairs]
        logits = np.empty((len(pairs), len(self.labels)), np.float32)
        for rows in _batches([len(encoding) for encoding in encodings]):
            yield_to_keystrokes()
            logits[rows] = self._run([encodings[row] for row in rows])
        return logits

    def _run(self, batch: list[Encoding]) -> np.ndarray:
        width = max(map(len, batch))
        for encoding in batch:
            encoding.pad(width)
        inputs = {
            "input_ids": [encoding.ids for encoding in batch],
            "attention_mask": [encoding.attention_mask for encoding in batch],
            "token_type_ids": [encoding.type_ids for encoding in batch],
        }
        wanted = {name: np.array(rows, np.int64) for name, rows in inputs.items() if name in self._inputs}
        return np.asarray(self._request.infer(wanted)[0])


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Row numbers, grouped by length."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[row] * (len(batch) + 1) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    yield batch
