"""The chance that a word is what the writer wants, calibrated on real typing."""

from __future__ import annotations

import math

import numpy as np

from truenib.model.suggest.network import fitted
from truenib.model.suggest.window import Window
from truenib.model.suggest.words import Outlook, Word


def confidence(window: Window, outlook: Outlook, word: Word) -> float:
    score = fitted("confidence")(np.array([features(window, outlook, word)], np.float32))[0]
    return 1 / (1 + math.exp(-score))


def features(window: Window, outlook: Outlook, word: Word) -> list[float]:
    rival = max((other.whole for other in outlook.words if other is not word), default=0.0)
    letters = len(outlook.typed.strip())
    return [
        _log_odds(word.stem),
        _log_odds(word.whole),
        rival,
        outlook.unknown,
        math.log1p(outlook.typed_bits),
        math.log1p(letters),
        math.log1p(len(word.text)),
        word.text.startswith(" "),
        word.text[-1].isalpha(),
        word.node.known,
        float(window.memory.familiar[word.node.token]) / 2,
    ]


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance)) / 2
