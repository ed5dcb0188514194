"""A vector for each word of a sentence, and how much each attends to a figure, which shows who belongs with whom."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding, Tokenizer

from truenib.model.encoders.embedder import EMBEDDER
from truenib.model.prepared import Report, prepared
from truenib.model.priority import OPENVINO_OPTIONS, yield_to_keystrokes

LONGEST_TEXT = 160  # tokens
_PACKED = 96
_KEPT_BYTES, _KEPT_TEXTS = 32 * 2**20, 256

Span = tuple[int, int]
Marked = tuple[str, Sequence[Span], Span | None]  # a text, its words and its focus


class _Read(NamedTuple):
    offsets: np.ndarray
    states: np.ndarray
    attention: np.ndarray  # by head. Empty for a text without a focus, since it is most of the size


class WordEncoder:
    def __init__(self, report: Report, name: str = EMBEDDER) -> None:
        import openvino

        folder = prepared(name, "truenib.model.encoders.export_words", 2, report)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST_TEXT)
        # One thread: texts are short, and the decoder keeps the other core. Verdicts must not vary with the CPU.
        options = OPENVINO_OPTIONS | {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
        self._request = openvino.Core().compile_model(folder / "model.xml", "CPU", options).create_infer_request()
        self._running = threading.Lock()
        self._kept: OrderedDict[str, _Read] = OrderedDict()
        self._keeping = threading.Lock()

    def encode(self, texts: Sequence[Marked]) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each text: a unit vector for each word; and its attention from and to the focus in every head.

        A sentence comes once for each of its figures, so what the model made of the latest texts is kept.
        """
        focused = {text for text, _, focus in texts if focus}
        with self._keeping:
            kept = {text: self._kept[text] for text, _, _ in texts if text in self._kept}
        read = {text: one for text, one in kept.items() if one.attention.size or text not in focused}
        missing = list(dict.fromkeys(text for text, _, _ in texts if text not in read))
        # An editor can send half of a surrogate pair, which the tokenizer refuses.
        encodings = [self._tokenizer.encode(text.encode(errors="replace").decode()) for text in missing]
        outputs = (output for pack in _packs(encodings) for output in self._infer(pack))
        for text, encoding, (states, attention) in zip(missing, encodings, outputs, strict=True):
            needed = attention if text in focused else attention[:, :0, :0]
            read[text] = _Read(np.array(encoding.offsets), states.copy(), needed.copy())
        self._keep(read)
        return [_by_word(words, focus, *read[text]) for text, words, focus in texts]

    def _keep(self, read: dict[str, _Read]) -> None:
        with self._keeping:
            for text, one in read.items():
                self._kept[text] = one
                self._kept.move_to_end(text)
            size = sum(one.states.nbytes + one.attention.nbytes for one in self._kept.values())
            while size > _KEPT_BYTES or len(self._kept) > _KEPT_TEXTS:
                _, oldest = self._kept.popitem(last=False)
                size -= oldest.states.nbytes + oldest.attention.nbytes

    def _infer(self, pack: list[Encoding]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        ids = np.concatenate([encoding.ids for encoding in pack])[None]
        places = np.concatenate([np.arange(len(encoding)) for encoding in pack])[None]
        yield_to_keystrokes()
        with self._running:
            states, attention = self._request.infer([ids, places]).to_tuple()
        for encoding, end in zip(pack, accumulate(map(len, pack)), strict=True):
            own = slice(end - len(encoding), end)
            yield states[0, own], attention[:, own, own]


def _packs(encodings: list[Encoding]) -> list[list[Encoding]]:
    """A run takes as long for a label as for a sentence, so short texts share one."""
    packs: list[list[Encoding]] = []
    for encoding in encodings:
        if not packs or sum(map(len, packs[-1])) + len(encoding) > _PACKED:
            packs.append([])
        packs[-1].append(encoding)
    return packs


def _by_word(
    words: Sequence[Span], focus: Span | None, offsets: np.ndarray, states: np.ndarray, attention: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = offsets.T
    spans = np.array([*words, focus or (0, 0)])
    pieces = ((starts < spans[:, 1:]) & (ends > spans[:, :1])).astype(np.float32)
    of_words, of_focus = pieces[:-1], pieces[-1]
    vectors = of_words @ states
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    if focus is None:
        return vectors, np.zeros((len(words), 2 * len(attention)), np.float32)
    outgoing = of_focus @ attention @ of_words.T / max(of_focus.sum(), 1)
    incoming = attention @ of_focus @ of_words.T / np.maximum(of_words.sum(axis=1), 1)
    return vectors, np.sqrt(np.concatenate([outgoing, incoming]).T)
