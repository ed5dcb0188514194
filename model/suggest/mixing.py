"""Shifts the model's next-token probabilities towards what this writer has written before."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from truenib.model.decoder.engine import Floats, Ints, softmax
from truenib.model.decoder.vocabulary import Vocabulary
from truenib.model.memory.phrases import LONGEST_MATCH, NumberFolding, Phrases
from truenib.model.suggest.network import fitted

MATCH_CLASSES = (1, 2, 3, 4, 6, 10)  # occurrences are counted by how many tokens of context they match, at least
PLAUSIBLE = 1e-3  # tokens this likely are weighed one by one, beside those that the phrases propose
FAMILIARITY = 0.5
_CLASS_OF_LENGTH = np.searchsorted(MATCH_CLASSES, np.arange(LONGEST_MATCH + 1), "right") - 1
_AT_LEAST = np.tri(len(MATCH_CLASSES), dtype=np.float32)


class Memory:
    """The writer's learned writing and open drafts. It never changes; a change makes a new one."""

    def __init__(self, vocabulary: Vocabulary, fold: NumberFolding, sources: Sequence[Phrases] = ()) -> None:
        self.vocabulary, self.fold, self._sources = vocabulary, fold, sources
        counts = np.zeros(len(vocabulary), np.float32)
        for source in sources:
            counts[: len(source.counts)] += source.counts
        # Tokens are numbered roughly by frequency, so Zipf's law tells which ones this writer uses unusually often.
        usual = counts.sum() / (10 * (np.arange(len(counts), dtype=np.float32) + 1))
        self.familiar: Floats = np.log1p(counts / (usual + 0.5))
        self._log_counts, self._log_size = np.log1p(counts), np.log1p(counts.sum())
        self._boost = FAMILIARITY * self.familiar

    def mix(self, logits: Floats, context: Ints, window: Phrases) -> Floats:
        """Probabilities in alphabetical order. `window` holds the tokens that the model itself can see."""
        chances, candidates, features = self.weigh(logits, context, window)
        chances[candidates] *= np.exp(fitted("mixing")(features))
        chances /= chances.sum()
        return chances.take(self.vocabulary.token_at)

    def weigh(self, logits: Floats, context: Ints, window: Phrases) -> tuple[Floats, Ints, Floats]:
        """Probabilities by token before the network's say, the tokens that it has a say on, and their features."""
        chances = softmax(logits[: len(self._boost)] + self._boost)
        found = [self._continuations(context), window.continuations(context)]
        candidates = np.unique(np.concatenate([np.flatnonzero(chances > PLAUSIBLE), found[0][0], found[1][0]]))
        size, classes = len(candidates), len(MATCH_CLASSES)
        features = np.empty((size, 4 * classes + 7), np.float32)
        for source, (tokens, lengths) in enumerate(found):
            cells = candidates.searchsorted(tokens) * classes + _CLASS_OF_LENGTH[lengths]
            counts = np.bincount(cells, minlength=size * classes).reshape(size, classes).astype(np.float32) @ _AT_LEAST
            features[:, 2 * source * classes :][:, :classes] = counts
            features[:, (2 * source + 1) * classes :][:, :classes] = counts.sum(0)
        features[:, -7] = np.where(candidates < len(window.counts), window.counts.take(candidates, mode="clip"), 0)
        features[:, -6] = candidates / 1000
        np.log1p(features[:, :-5], out=features[:, :-5])
        features[:, -5] = np.log(chances[candidates] + 1e-12) / 4
        features[:, -4] = chances.max()
        features[:, -3] = self._log_counts[candidates] / 2
        features[:, -2] = self.familiar[candidates]
        features[:, -1] = self._log_size / 8
        return chances, candidates, features

    def guess(self, context: Ints, window: Phrases) -> int | None:
        """The next token, without the model, where the phrases leave little doubt."""
        tokens, lengths = map(
            np.concatenate, zip(self._continuations(context), window.continuations(context), strict=True)
        )
        if lengths.max(initial=0) < 3:
            return None
        votes = np.bincount(tokens[lengths == lengths.max()])
        return int(votes.argmax()) if 2 * votes.max() > votes.sum() else None

    def _continuations(self, context: Ints) -> tuple[Ints, Ints]:
        found = [source.continuations(context) for source in self._sources] or [(context[:0], context[:0])]
        tokens, lengths = map(np.concatenate, zip(*found, strict=True))
        return tokens, lengths
