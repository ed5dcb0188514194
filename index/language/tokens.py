"""Cuts a sentence into figures, periods, measures and words, and sorts the words by the part that they play."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from truenib.index.language.figure import Figure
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
    FORECAST = auto()
    ADJUSTED = auto()
    PER_SHARE = auto()
    VERB = auto()  # joins a subject to its figure, and says nothing of either
    FILLER = auto()


_WORDS = {
    Kind.BOUNDARY: ", ; ( ) - — – • and while whereas but or with which including versus vs compared despite although",
    Kind.UP: """up rose rise rises risen rising grew grow grows grown growing growth increase increases increased
        increasing higher climbed jumped jump surged soared expanded expansion advanced gained doubled""",
    Kind.DOWN: """down fell fall falls fallen falling decline declines declined declining decrease decreases decreased
        decreasing lower dropped drop slipped slid shrank shrunk contracted plunged slumped tumbled reduction dipped""",
    Kind.FORECAST: """expect expects expected expecting expectation expectations sees guidance guide guiding outlook
        forecast forecasts forecasting anticipate anticipates anticipated projected projecting target targets targeting
        will should would could plans reaffirm reaffirms reaffirming reiterate reiterates reiterating aims track""",
    Kind.ADJUSTED: "adjusted adj non-gaap nongaap underlying core excluding excl normalized normalised",
    Kind.VERB: """was were is are be been being had has have came come comes coming reached reach reaching reported
        reports report reporting totaled totalled totaling totalling totals amounted amounting amounts stood stands hit
        posted posts recorded generated generating delivered achieved brought made took saw spent ran said says
        booked announced remains remained ended finished closed representing represented resulting resulted
        experienced experiencing faced facing faces maintained maintaining maintains held holds having incurring showed
        showing shows observed noted recording achieving posting seeing logged registered valued""",
    Kind.FILLER: """approximately around roughly nearly almost over under total overall consolidated record company
        corporation firm group inc corp ltd now still only just slightly respectively period same range between amount
        level basis gaap us u.s per worldwide global company-wide strong solid end year years fiscal yoy year-over-year
        year-on-year however meanwhile according figure last this aggregate""",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(
    r"(?:per|an?)(?:[- ](?:diluted|basic|common|ordinary|fully|adjusted))*[- ]share\b|non[- ]gaap|year-(?:over|on)-year"
    r"|u\.s\b|[^\W\d_][\w&]*(?:['’]s\b)?|[,;()—–•]|(?<= )-(?= )",
    re.IGNORECASE,
)
_NAMING_YEAR = re.compile(r"(?<=Act of )|(?<=otes due )|\d{4} (?:[A-Z]\w+ ){0,3}(?:Plan|Notes|Program|Act|Facility)\b")
CONTRASTS = frozenset({"while", "whereas", "but", "although", "despite", "yet", ";"})  # these open a new matter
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
        if word in ("up", "adjusted") and text.startswith(" to ", match.end()):
            kind = Kind.FILLER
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
