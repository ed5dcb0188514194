"""How a source's words resemble a claim's, before any context is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from truenib.index.language.synonyms import synonyms_of
from truenib.index.verify.wording import Word

EXACT, MEASURE, SYNONYM, SHORTENED, COSINE = range(5)
CHANNELS = 5
_WORTH = {EXACT: 1.0, MEASURE: 0.9, SYNONYM: 0.7, SHORTENED: 0.7}

WordVector = Callable[[str], np.ndarray]


class Similarity:
    def __init__(self, words: Sequence[Word], vector_of: WordVector) -> None:
        self._words, self._vector_of = words, vector_of
        self._vectors = np.array([vector_of(word.text.lower()) for word in words]) if words else None
        self._by_key: dict[tuple[int, str], list[int]] = defaultdict(list)
        self._by_opening: dict[str, list[int]] = defaultdict(list)
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        for nth, word in enumerate(words):
            keys = [(EXACT, word.term), *((SYNONYM, term) for term in synonyms_of(word.term))]
            keys += [(MEASURE, word.measure)] * bool(word.measure) + [(SHORTENED, _acronym(word))] * bool(
                _acronym(word)
            )
            for key in keys:
                self._by_key[key].append(nth)
            self._by_opening[word.term[:3]].append(nth)
            for initials in word.initials:
                self._by_initials[initials].append(nth)
        self._keys = {key for _, key in self._by_key}

    def channels(self, theirs: Sequence[Word]) -> np.ndarray:
        """By their word, the claim's word and the channel."""
        found = np.zeros((len(theirs), len(self._words), CHANNELS), np.float32)
        if self._vectors is None or not theirs:
            return found
        places: dict[str, int] = {}
        rows = [places.setdefault(word.text.lower(), len(places)) for word in theirs]
        found[:, :, COSINE] = (np.array(list(map(self._vector_of, places))) @ self._vectors.T)[rows]
        by_key = self._by_key
        for row, word in enumerate(theirs):
            if not self._may_match(word):
                continue
            keys = [(EXACT, word.term), (SYNONYM, word.term), (MEASURE, word.measure)]
            for key in (*keys, *((SHORTENED, initials) for initials in word.initials)):
                if key in by_key:
                    found[row, by_key[key], key[0]] = 1
            for nth in self._by_initials.get(_acronym(word), ()):
                found[row, nth, SHORTENED] = 1
            for nth in self._by_opening.get(word.term[:3], ()):
                found[row, nth, SHORTENED] = _begins(word.term, self._words[nth].term)
        return found

    def _may_match(self, word: Word) -> bool:
        """By its form. Most words do not, and this tells so quickly."""
        keys = self._keys
        is_known = word.term in keys or word.measure in keys or word.term[:3] in self._by_opening
        return is_known or not keys.isdisjoint(word.initials) or (not word.text.islower() and bool(_acronym(word)))

    def overall(self, theirs: Sequence[Word]) -> np.ndarray:
        """One number from 0 to 1 for each pair: rough, but enough to draw up a shortlist."""
        return likeness(self.channels(theirs))


def likeness(channels: np.ndarray) -> np.ndarray:
    by_meaning = 0.9 * np.clip(channels[:, :, COSINE] - 0.2, 0, 1)
    by_form = (channels[:, :, channel] * worth for channel, worth in _WORTH.items())
    return np.asarray(reduce(np.maximum, by_form, by_meaning))  # NumPy is slow to reduce so short an axis


def _acronym(word: Word) -> str:
    letters = word.text.replace("&", "").removesuffix("s")
    return letters.lower() if letters.isupper() and letters.isalpha() and 1 < len(letters) < 5 else ""


def _begins(one: str, other: str) -> bool:
    """ "Ortho" and "orthopaedics", "Australia" and "Australians"."""
    return (
        one.isalpha()
        and len(one) > 2 < len(other)
        and (one.startswith(other) or other.startswith(one) or one[:6] == other[:6])
    )
