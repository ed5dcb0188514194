"""Labels and sentences with their words' vectors. Encoding is most of a check's time, so it is batched and cached."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from truenib.index.verify.wording import Label, Marked, Sentence, Word, Worded, Zone

_KEPT = 5000


class Encoder(Protocol):
    def encode(self, texts: Sequence[Marked]) -> list[tuple[np.ndarray, np.ndarray]]: ...


@dataclass(frozen=True, slots=True, eq=False)
class Segment:
    """A label, a heading or a sentence, ready for the ranker."""

    zone: Zone
    words: tuple[Word, ...]
    naming: frozenset[str]
    features: np.ndarray
    vectors: np.ndarray
    attention: np.ndarray
    focus: np.ndarray  # the figure's own vector, or the mean of a label's words


class Segments:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._lock = encoder, threading.Lock()
        self._known: OrderedDict[Label | Sentence, Segment] = OrderedDict()

    def of(self, groups: Sequence[Sequence[Label | Sentence]]) -> list[list[Segment]]:
        wanted = dict.fromkeys(text for group in groups for text in group)
        with self._lock:
            found = {text: self._known.pop(text) for text in wanted if text in self._known}
            self._known |= found  # as the latest used
        missing = {text: text.worded() for text in wanted if text not in found}
        encoded = self._encoder.encode([worded.marked for worded in missing.values()])
        made = {
            text: _segment(worded, *arrays) for (text, worded), arrays in zip(missing.items(), encoded, strict=True)
        }
        with self._lock:
            self._known |= made
            while len(self._known) > _KEPT:
                self._known.popitem(last=False)
        found |= made
        return [[found[text] for text in group] for group in groups]


def _segment(worded: Worded, vectors: np.ndarray, attention: np.ndarray) -> Segment:
    count = len(worded.words)
    focus = vectors[-1] if worded.zone is Zone.SENTENCE else vectors.sum(axis=0)
    return Segment(
        worded.zone,
        worded.words,
        worded.naming,
        worded.features,
        vectors[:count].astype(np.float16),
        attention[:count].astype(np.float16),
        focus / max(np.linalg.norm(focus), 1e-9),
    )
