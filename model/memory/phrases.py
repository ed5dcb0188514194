"""Finds where a context has occurred before, and what came next."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from truenib.model.decoder.engine import Ints
from truenib.model.decoder.vocabulary import Vocabulary

LONGEST_MATCH = 16
NEIGHBOURS = 160  # occurrences read on each side of the best match
_STEPS_BACK = np.arange(LONGEST_MATCH)


class NumberFolding:
    """Turns every number into one and the same token.

    A phrase then matches last year's across a changed figure, and no figure can be recalled.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._number = vocabulary.encode("0")[-1]
        self._has_digit = np.array([bool(re.search(r"\d", piece)) for piece in vocabulary.pieces])
        self._separates = np.array([piece in (",", ".") for piece in vocabulary.pieces])

    def __call__(self, tokens: Ints | Sequence[int]) -> Ints:
        tokens = np.asarray(tokens, np.int32)
        number = self._has_digit[tokens]
        if not number.any():
            return tokens
        number[1:-1] |= number[:-2] & self._separates[tokens[1:-1]] & number[2:]
        first = np.concatenate([[True], ~(number[1:] & number[:-1])])
        folded: Ints = np.where(number, self._number, tokens)[first]
        return folded


class Phrases:
    """A run of tokens. Short ones are scanned; `sort` gives a long one the index that keeps look-ups quick."""

    def __init__(self, tokens: Ints, order: Ints | None = None) -> None:
        self._backwards = np.concatenate([tokens[::-1], np.full(LONGEST_MATCH, -1, np.int32)])
        self.order = order  # places in the reversed run, sorted by the tokens that start there
        self.counts = np.bincount(tokens)  # by token, up to the highest that occurs

    def sort(self) -> Phrases:
        rank = self._backwards + 1
        for reach in (1, 2, 4, 8):  # each round doubles the number of tokens that a rank stands for
            pairs = rank.astype(np.int64) << 32
            pairs[:-reach] |= rank[reach:]
            order = pairs.argsort().astype(np.int32)
            pairs = pairs[order]
            rank[order] = np.cumsum(np.diff(pairs, prepend=pairs[0]) != 0, dtype=np.int32)
        self.order = order[order < len(order) - LONGEST_MATCH]
        return self

    def last(self, count: int) -> list[int]:
        tokens: list[int] = self._backwards[:-LONGEST_MATCH][:count][::-1].tolist()
        return tokens

    def continuations(self, context: Ints) -> tuple[Ints, Ints]:
        """For the occurrences that match the end of `context` furthest back: the next token, and how far they match."""
        wanted = context[::-1][:LONGEST_MATCH]
        backwards = self._backwards
        places: Ints
        if self.order is None:
            places = np.flatnonzero(backwards == wanted[0])
        else:
            middle = bisect_left(self.order, wanted.tolist(), key=lambda at: backwards[at : at + len(wanted)].tolist())
            places = self.order[max(0, middle - NEIGHBOURS) : middle + NEIGHBOURS]
        places = places[(backwards[places] == wanted[0]) & (places > 0)]
        agree = backwards[places[:, None] + _STEPS_BACK[: len(wanted)]] == wanted
        return backwards[places - 1], np.logical_and.accumulate(agree, axis=1).sum(1)
