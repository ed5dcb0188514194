"""Cuts a sentence into figures, periods, measures and words, and sorts the words by the part that they play."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from truenib.index.language.figure import Figure
from truenib.index.language.lists import word_lists
from truenib.index.language.measures import Measure, find_measures
from truenib.index.language.periods import NO_PERIOD, Period, find_periods
from truenib.index.language.words import terms_of


class Kind(Enum):
    FIGURE = auto()
    PERIOD = auto()
    MEASURE = auto()
    CONTENT = auto()  # says what a figure is of
    BOUNDARY = auto()
    UP = auto()
    DOWN = auto()
    PLAN = auto()  # budget, target, forecast
    ADJUSTED = auto()
    PER_SHARE = auto()
    VERB = auto()  # joins a subject to its figure, and says nothing of either
    FILLER = auto()


def word_class(name: str) -> frozenset[str]:
    return frozenset(word_lists("clauses")["words"][name].split())


_KINDS = {word: Kind[kind] for kind, words in word_lists("clauses")["kinds"].items() for word in words.split()}
_WORD = re.compile(
    r"(?:per|an?|for each)(?:[- ](?:diluted|basic|common|ordinary|fully|adjusted))*[- ]share\b"
    r"|non[- ]gaap|year-(?:over|on)-year|u\.s\b|[^\W\d_][\w&]*(?:['’]s\b)?|[,;:()—–•]|(?<= )-(?= )",
    re.IGNORECASE,
)
_NAMING_YEAR = re.compile(r"(?<=Act of )|(?<=otes due )|\d{4} (?:[A-Z]\w+ ){0,3}(?:Plan|Notes|Program|Act|Facility)\b")
CONTRASTS, COMPARING, HEDGES = map(word_class, ("contrasts", "comparing", "hedges"))
_PHRASAL = re.compile(
    r"ma[kd](?:es?|ing)|tak(?:e[sn]?|ing)|took|r[aiu]ng|hung|br(?:oke|eak)\w*|paid|(?:pick|sign|turn|set|follow|clock|topp)\w*"
)
_SEASON_BEFORE = re.compile(r"\b(?:this|last|next|in|in the|our) $", re.IGNORECASE)
_SUBJECTS = frozenset({"it", "we", "they", "company", "firm", "group", "also"})


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    start: int
    end: int
    word: str  # in lower case
    terms: tuple[str, ...] = ()
    figure: Figure | None = None
    period: Period = NO_PERIOD
    measure: Measure | None = None


def tokenize(text: str, figures: tuple[Figure, ...]) -> list[Token]:
    marked = [Token(Kind.FIGURE, f.start, f.end, "#", figure=f) for f in figures]
    marked += (
        Token(Kind.PERIOD, m.start, m.end, "@", period=m.period)
        for m in find_periods(text)
        if not _NAMING_YEAR.match(text, m.start)
    )
    marked += (
        Token(Kind.MEASURE, m.start, m.end, text[m.start : m.end].lower(), _terms(m.measure), measure=m.measure)
        for m in find_measures(text)
    )
    tokens: list[Token] = []
    position = 0
    for token in sorted(marked, key=lambda token: token.start):
        if token.start >= position:
            _add_words(text, position, token.start, tokens)
            tokens.append(token)
            position = token.end
    _add_words(text, position, len(text), tokens)
    return tokens


def _terms(measure: Measure) -> tuple[str, ...]:
    """Earnings per share are often given as net income "or $1.20 a share", so the two have the same words."""
    return tuple(terms_of("net income" if measure.name == "earnings per share" else measure.name))


def _add_words(text: str, start: int, end: int, tokens: list[Token]) -> None:
    for match in _WORD.finditer(text, start, end):
        word, kind, terms = _read_word(match[0])
        is_particle = word in ("up", "down") and tokens and _PHRASAL.fullmatch(tokens[-1].word)  # "made up", "rang up"
        if is_particle or (word in ("up", "adjusted") and text.startswith(" to ", match.end())):
            kind = Kind.FILLER
        if word == "fall" and (
            match[0] == "Fall" or _SEASON_BEFORE.search(text, max(0, match.start() - 8), match.start())
        ):
            word, kind, terms = "autumn", Kind.CONTENT, ("autumn",)
        if kind is None:
            kind = Kind.CONTENT if terms and not word.endswith("ly") else Kind.FILLER
            after_subject = tokens and tokens[-1].word in _SUBJECTS and text[tokens[-1].end - 2] not in "'’"
            opens_clause = tokens and tokens[-1].word in ("while", "despite", "by", "after", "thereby")
            is_verb = (word.endswith("ed") and after_subject) or (word.endswith("ing") and opens_clause)
            if kind is Kind.CONTENT and match[0].islower() and is_verb:
                kind = Kind.VERB  # keeps its terms: "we repurchased" does say what the figure is of
        tokens.append(Token(kind, match.start(), match.end(), word, terms))


@lru_cache(maxsize=32768)
def _read_word(written: str) -> tuple[str, Kind | None, tuple[str, ...]]:
    word = re.sub(r"['’]s$", "", written.lower()).replace("non gaap", "non-gaap")
    kind = Kind.PER_SHARE if word.endswith((" share", "-share")) else _KINDS.get(word)
    return word, kind, () if kind else tuple(terms_of(word))
