"""Better words for a place in a text, each with its use in the writer's sources and writing. These functions block."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from truenib.index.fact import LONGEST_FACT, Fact, Source
from truenib.index.language.sentences import sentence_at
from truenib.index.language.words import COMPOUND
from truenib.server.assistant.censor import OFFENSIVE
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.inference import infer_each
from truenib.server.assistant.writing.lexicon import is_quantity
from truenib.server.assistant.writing.word_model import substitutes

if TYPE_CHECKING:
    from truenib.server.assistant.learning import Learning
    from truenib.server.assistant.library import Library

OFFERED = 8
LONGEST_PHRASE = 60  # characters
REACH, NEAR_REACH = 48, 20  # characters each side that the ranker reads, and that inference reads
INFERRED = 4  # so many of the best are held against the old word's meaning
MEANING, USAGE = 0.35, 0.06  # weights of the log chance that the meaning holds, and of the log count of uses
CONTRADICTS = 0.9
NOT_INFERRED = {"entailment": 0.3, "contradiction": 0.0}
_ARTICLE = re.compile(r"\b(an?) $", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!u[nst]i|us[aeu]|eu|on[ce]e?\b)[aeiou]|un[i](?:[mn]|de)|hour|hon[eo]|heir")


@dataclass(frozen=True)
class Replacement:
    text: str
    start: int
    end: int
    uses: int
    example: Fact | None

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "uses": self.uses} | ({"example": self.example.to_json()} if self.example else {})


def phrase_at(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The whole words that a selection or a cursor touches."""
    words = COMPOUND.finditer(text, max(0, start - LONGEST_PHRASE), end + LONGEST_PHRASE)
    spans = [
        word.span()
        for word in words
        if (word.start() < end and start < word.end()) or word.start() <= start == end <= word.end()
    ]
    return (spans[0][0], spans[-1][1]) if spans else None


def replacements(text: str, start: int, end: int, library: Library, learning: Learning) -> list[Replacement]:
    """Best first. A number, a date or a unit has none."""
    if end - start > LONGEST_PHRASE:
        raise TruenibError(f"Select a word or a phrase of at most {LONGEST_PHRASE} characters.")
    if not (span := phrase_at(text, start, end)):
        return []
    (start, end), old = span, " ".join(text[slice(*span)].split())
    if any(map(is_quantity, re.findall(r"\w+", old))):
        return []
    before, after = _around(text, start, end, REACH)
    ranked = [each for each in substitutes().rank(before, old, after) if _may_offer(each.word, before)]
    # Part of a phrase can stand for it, as "to" does for "in order to", but seldom does.
    ranked[1:] = [each for each in ranked[1:] if each.word not in old.lower().split()]
    scores = {each.word: each.score for each in ranked[:OFFERED]}
    before, after = _around(text, start, end, NEAR_REACH)
    verdicts = infer_each(before + old + after, [before + word + after for word in list(scores)[:INFERRED]])
    for word, verdict in zip(list(scores), verdicts + [NOT_INFERRED] * OFFERED, strict=False):
        scores[word] += MEANING * math.log(verdict["entailment"] + 0.01)
        if verdict["contradiction"] > CONTRADICTS:
            del scores[word]
    writing = [(uri, own, own.lower()) for uri, own in learning.newest()]
    usage = {word: _usage(word, library, writing) for word in scores}
    best = sorted(scores, key=lambda word: -scores[word] - USAGE * math.log1p(usage[word][0]))
    return [Replacement(_cased_like(old, word), start, end, *usage[word]) for word in best]


def _around(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    first, last = sentence_at(text, start)
    before, after = text[max(first, start - reach) : start], text[end : max(end, min(last, end + reach))]
    before = re.sub(r"^\w+", "", before) if start - reach > first else before
    after = re.sub(r"\w+$", "", after) if end + reach < last else after
    return re.sub(r"\s+", " ", before).lstrip(), re.sub(r"\s+", " ", after).rstrip()


def _may_offer(word: str, before: str) -> bool:
    article = _ARTICLE.search(before)
    agrees = not article or (article[1].lower() == "an") == bool(_VOWEL_SOUND.match(word))
    return agrees and not any(
        is_quantity(part) or OFFENSIVE.fullmatch(part) for part in COMPOUND.findall(word.replace("-", " "))
    )


def _usage(word: str, library: Library, writing: list[tuple[str, str, str]]) -> tuple[int, Fact | None]:
    uses, example = library.index.usage(word)
    whole = re.compile(rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)")  # a literal start is found quickly
    for uri, text, small in writing:
        found = [match.start() for match in whole.finditer(small)]
        uses += len(found)
        if found and not example and len(text) == len(small):
            sentence = " ".join(text[slice(*sentence_at(text, found[0]))].split())
            title = unquote(re.split("[/:]", uri)[-1])
            example = Fact(sentence, Source(uri, title)) if len(sentence) <= LONGEST_FACT else None
    return uses, example


def _cased_like(old: str, word: str) -> str:
    return word.upper() if old.isupper() and old[1:] else word[0].upper() + word[1:] if old[0].isupper() else word
