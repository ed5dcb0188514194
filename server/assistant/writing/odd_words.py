"""Finds words that are grammatical but unlikely where they stand. It blocks."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from truenib.index.language.sentences import sentence_spans
from truenib.index.language.words import STOP_WORDS
from truenib.server.assistant.markup import prose_of
from truenib.server.assistant.writing.lexicon import is_quantity
from truenib.server.assistant.writing.word_model import substitutes

SHORTEST_SENTENCE, LONGEST_SENTENCE = 30, 600  # characters
# In log chances. One pass over a sentence names the suspects, and only they are masked and asked about.
SUSPECT = -0.02
ODD, LIKELY = -9.0, -1.6
_WORD = re.compile(r"(?<= )[a-z]{4,}(?![\w'’-])")


@dataclass(frozen=True)
class OddWord:
    start: int
    end: int
    likelier: str


class OddWords:
    """For one draft. A sentence is read again only when it has changed."""

    def __init__(self) -> None:
        self._known: dict[str, list[OddWord]] = {}

    def find(self, text: str, go_on: Callable[[], bool] = lambda: True) -> list[OddWord]:
        prose = prose_of(text)
        sentences = [(start, re.sub(r"\s", " ", prose[start:end])) for start, end in sentence_spans(prose)]
        known = self._known = {sentence: self._known[sentence] for _, sentence in sentences if sentence in self._known}
        for _, sentence in sentences:
            if sentence not in known and go_on():
                known[sentence] = _odd_in(sentence)
        return [
            OddWord(start + odd.start, start + odd.end, odd.likelier)
            for start, sentence in sentences
            for odd in known.get(sentence, ())
        ]


def _odd_in(sentence: str) -> list[OddWord]:
    if not SHORTEST_SENTENCE <= len(sentence) <= LONGEST_SENTENCE or not sentence.isprintable():
        return []
    model, found = substitutes().model, []
    spans = [
        word.span() for word in _WORD.finditer(sentence) if word[0] in model.place_of and word[0] not in STOP_WORDS
    ]
    for (start, end), doubt in zip(spans, model.doubts(sentence, spans) if spans else [], strict=True):
        if doubt < SUSPECT:
            chances = model.fill(sentence[:start], sentence[end:])
            best = model.words[int(chances.argmax())]
            if chances[model.place_of[sentence[start:end]]] < ODD and chances.max() > LIKELY and not is_quantity(best):
                found.append(OddWord(start, end, best))
    return found
