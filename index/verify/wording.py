"""The words of a claim and of a reading, each with the features by which the ranker judges what it says."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import lru_cache

import numpy as np

from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.measures import find_measures
from truenib.index.language.scenario import scenario_named
from truenib.index.language.sentences import Span
from truenib.index.language.statement import Statement
from truenib.index.language.tokens import Kind, Token, tokenize
from truenib.index.language.words import term_spans, terms_of

MOST_WORDS = 28  # of a sentence, the nearest to its figure
MOST_CONTEXT_WORDS = 12
_REACH = 300  # characters on either side of a figure that the encoder reads
_AFTER_THE_LAST = 20  # characters that it reads past the last word that counts
_KEPT = re.compile(r"\b(?:all|no|not|each)\b|%", re.IGNORECASE)  # stop words to a search, but not to a label
_PREPOSITIONS = ("of", "in", "for", "from", "by", "at", "on", "per", "to", "with", "than", "the", "a", "our", "and")
PARTS = frozenset(terms_of("segment division business brand banner region unit"))
_KINDS = list(Kind)
_NOUNS = (Kind.CONTENT, Kind.MEASURE)
_ARTICLES = ("the", "a", "our")


class Zone(IntEnum):
    """Where a word stands."""

    SENTENCE = 0
    PREVIOUS = auto()
    EARLIER = auto()
    HEADING = auto()
    TITLE = auto()
    ROW = auto()  # the row's last label
    FIRST_ROW = auto()
    OTHER_ROW = auto()
    COLUMN = auto()
    UPPER_COLUMN = auto()
    CAPTION = auto()
    TOPIC = auto()  # a source's sentence that turned to a part of the business


Marked = tuple[str, Sequence[Span], Span | None]  # a text, its words and its figure


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    term: str
    start: int
    end: int
    measure: str  # of which it is part of a name
    initials: tuple[str, ...]  # of the runs of words that it is in


@lru_cache(maxsize=32768)
def words_of(text: str) -> tuple[Word, ...]:
    spans = sorted(
        [*term_spans(text), *((found[0].lower(), *found.span()) for found in _KEPT.finditer(text))], key=lambda s: s[1]
    )
    measures = find_measures(text)
    letters = "".join(term[0] for term, _, _ in spans)
    return tuple(
        Word(
            text[start:end],
            term,
            start,
            end,
            next((found.measure.name for found in measures if found.start <= start < found.end), ""),
            tuple(
                letters[a : a + n]
                for n in (2, 3, 4)
                for a in range(max(0, nth - n + 1), nth + 1)
                if a + n <= len(letters)
            ),
        )
        for nth, (term, start, end) in enumerate(spans)
    )


@dataclass(frozen=True, slots=True)
class Worded:
    """All of a segment but its vectors, and the text that they are to be taken from."""

    zone: Zone
    words: tuple[Word, ...]
    naming: frozenset[str]  # the terms that say what it is of, as against when or in which scenario
    features: np.ndarray
    marked: Marked


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    zone: Zone

    def worded(self) -> Worded:
        text, zone = self.text.replace("_", " ")[: 2 * _REACH], self.zone
        words = words_of(text)
        if zone in (Zone.PREVIOUS, Zone.EARLIER):
            words = tuple(word for word in words if not word.term[0].isdigit())
        if zone is Zone.TOPIC:
            names = tuple(word for word in words if (word.text[0].isupper() and word.start) or word.term in PARTS)
            words = names[-MOST_CONTEXT_WORDS // 2 :]
        words = words[: 2 * MOST_CONTEXT_WORDS if zone is Zone.CAPTION else MOST_CONTEXT_WORDS]
        tokens = tokenize(text, ())
        features = [_features(word, nth, len(words), text, tokens, zone, None) for nth, word in enumerate(words)]
        shown = text[: words[-1].end + _AFTER_THE_LAST] if words else ""
        return _worded(zone, words, tokens, features, (shown, [(word.start, word.end) for word in words], None))


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    figure: Figure  # with the text, this settles the statement
    statement: Statement = field(compare=False)
    hidden: bool = False  # nothing of the figure's digits gets through
    firm: frozenset[str] = frozenset()  # the terms of a name to leave out

    def worded(self) -> Worded:
        text, statement, figure = self.text, self.statement, self.figure
        words = [word for word in words_of(text) if word.end <= figure.start or word.start >= figure.end]
        words = [word for word in words if word.term not in self.firm or word.text.islower()]
        words.sort(
            key=lambda word: abs(word.start - figure.start) * (1 - statement.closeness.get(word.term, 0.3) * 0.8)
        )
        words = sorted((w for w in words[:MOST_WORDS] if abs(w.start - figure.start) < _REACH), key=lambda w: w.start)
        written = _stand_in(figure) if self.hidden else text[figure.start : figure.end]
        first = max(0, figure.start - _REACH)
        shown = text[first : figure.start] + written + text[figure.end : figure.end + _REACH]
        growth = len(written) - (figure.end - figure.start)
        shifts = [growth * (word.start > figure.start) - first for word in words]
        spans = [(word.start + shift, word.end + shift) for word, shift in zip(words, shifts, strict=True)]
        focus = (figure.start - first, figure.start - first + len(written))
        features = [
            _features(word, nth, len(words), text, statement.tokens, Zone.SENTENCE, statement)
            for nth, word in enumerate(words)
        ]
        return _worded(Zone.SENTENCE, tuple(words), statement.tokens, features, (shown, [*spans, focus], focus))


def _stand_in(figure: Figure) -> str:
    return "12%" if figure.unit == PERCENT else "$12" if figure.is_money else f"12 {figure.kind}".strip()


def _worded(
    zone: Zone, words: tuple[Word, ...], tokens: Sequence[Token], features: list[list[float]], marked: Marked
) -> Worded:
    spans = [
        (t.start, t.end) for t in tokens if t.kind in (Kind.CONTENT, Kind.MEASURE) and not scenario_named([t.word])
    ]
    naming = frozenset(word.term for word in words if any(start <= word.start < end for start, end in spans))
    return Worded(zone, words, naming, np.array(features, np.float16).reshape(len(words), WORD_FEATURES), marked)


def _features(
    word: Word, nth: int, count: int, text: str, tokens: Sequence[Token], zone: Zone, statement: Statement | None
) -> list[float]:
    place = next((n for n, token in enumerate(tokens) if token.end > word.start), len(tokens))
    token = tokens[place] if place < len(tokens) and tokens[place].start <= word.start else None
    before = tokens[place - 1].word if place else ""
    opener = next((t.word for t in reversed(tokens[:place]) if t.kind not in _NOUNS and t.word not in _ARTICLES), "")
    lead = text[: word.start]
    features = [
        *_one_hot(zone, token.kind if token else None, before, opener),
        word.text[0].isupper() and any(map(str.isalpha, lead)),
        word.text[0].isupper(),
        word.text.isupper(),
        word.term[0].isdigit(),
        word.text.endswith(("ed", "ing")),
        word.text.endswith("s"),
        word.term in ("total", "all", "overal", "subtot", "consolid", "compani", "group"),
        lead.count("(") > lead.count(")"),
        text.startswith(("'s", "’s"), word.end),
        nth == 0,
        nth == count - 1,
        1 / count,
    ]
    return [*features, *(_beside_figure(word, place, statement) if statement else [0] * _BESIDE_FIGURE)]


@lru_cache(maxsize=4096)
def _one_hot(zone: Zone, kind: Kind | None, before: str, opener: str) -> tuple[bool, ...]:
    return (
        *(zone is one for one in Zone),
        *(kind is one for one in _KINDS),
        *(one in (before, opener) for one in _PREPOSITIONS),
    )


def _beside_figure(word: Word, place: int, statement: Statement) -> list[float]:
    tokens = statement.tokens
    own = next((n for n, token in enumerate(tokens) if token.start == statement.figure.start), len(tokens) - 1)
    between = tokens[min(place, own) + 1 : max(place, own)]
    nouns = sum(bool(token.terms) for token in between)
    is_left = place < own
    return [
        is_left,
        *(is_left and nouns == count for count in range(3)),
        *(not is_left and nouns == count for count in range(3)),
        1 / (1 + len(between)),
        min(len(between), 30) / 30,
        place in statement.own,
        min(sum(token.kind is Kind.BOUNDARY for token in between), 3) / 3,
        any(token.kind is Kind.BOUNDARY for token in between),
        any(token.figure is not None for token in between),
        any(token.kind is Kind.VERB for token in between),
        not any(token.figure for token in tokens[:place]),
        statement.closeness.get(word.term, 0),
        word.term in statement.phrase,
        word.term in statement.qualifiers,
        word.term in statement.names,
        bool(statement.measure and word.measure == statement.measure.name),
        statement.continues,
    ]


_BESIDE_FIGURE = 21
WORD_FEATURES = len(Zone) + len(_KINDS) + len(_PREPOSITIONS) + 12 + _BESIDE_FIGURE
