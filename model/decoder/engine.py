"""What an engine does: run tokens against a cache, and roll the cache back. Everything else is written above it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]

CACHE_SLOTS = 1024
CANNOT_ROLL_BACK = "its layers take no attention mask and positions, which a cache that rolls back needs"


class Cache:
    """The keys and values of tokens that have run, one slot each. The engine fills `state` on first use."""

    state: Any = None


@dataclass
class Step:
    """Tokens to append to a cache. They need not be a sequence: each sees only the slots that `visible` gives it.

    So one step can try several continuations, and undoing an edit takes no more than not looking at its slots.
    """

    cache: Cache
    tokens: list[int]
    positions: list[int]
    visible: NDArray[np.bool_]  # a row per token; a column per slot, those of this step's tokens last
    wanted: list[int]  # the tokens, by index, whose logits to return
    keep: list[int] | None = None  # first rolls the cache back to these slots, numbered anew from zero


@dataclass(frozen=True)
class Pace:
    """How to cut up work for an engine."""

    read: int  # tokens of context a step, while a writer waits for them
    background_read: int  # and while nobody does: a keystroke may have to queue behind such a step
    guesses: int  # tokens that cost little more in a step than one does
    batch: int  # drafts a step
    caches: int
    ahead: int  # up to so many writers at once have steps run before the key that needs them; more would only queue


class Engine(Protocol):
    name: str
    pace: Pace

    def run(self, steps: Sequence[Step]) -> list[Floats]:
        """The logits that each step wants. Called from one thread at a time."""


def sequence_step(cache: Cache, tokens: list[int], start: int, wanted: list[int]) -> Step:
    """Plain reading: the tokens continue a cache that holds `start` tokens in order."""
    visible = np.tri(len(tokens), start + len(tokens), start, dtype=bool)
    return Step(cache, tokens, list(range(start, start + len(tokens))), visible, wanted)


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights
