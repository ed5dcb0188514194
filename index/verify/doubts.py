"""Words that narrow a claim or a reading, and that the other side does not account for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import Flag, auto
from functools import lru_cache

import numpy as np

from truenib.index.language.figure import PERCENT
from truenib.index.language.role import Role
from truenib.index.language.statement import FAR, Statement
from truenib.index.language.tokens import Kind, tokenize, word_class
from truenib.index.language.words import WORD, terms_of
from truenib.index.verify.claim import Claim, name_terms
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.similarity import COSINE, likeness
from truenib.index.verify.wording import Segment, Word, Zone

_ALIKE = 0.5
_SAME = 2  # the grade of a word that the other side has itself, or by another of its names; 1 is for a likeness
_OWN = 0.55  # the closeness from which a word belongs to the figure


def _terms(name: str) -> frozenset[str]:
    return frozenset(terms_of(" ".join(word_class(name))))


_INCOME, _COSTS, _WHOLES = map(_terms, ("income", "costs", "wholes"))
_TOTALS, _AVERAGES = word_class("totals"), word_class("averages")
_EACH_PERIOD = re.compile(r"(?: \w+){0,2} (?:an?|per|each|every) (?:day|week|month|quarter)\b")
_SEQUENTIAL = word_class("sequential")
_NEGATIONS = word_class("negations") | {"non", "none", "less", "missed", "failed"}


class Doubt(Flag):
    MY_NAME = auto()  # "Sweden", which the reading lacks
    MY_QUALIFIER = auto()  # "online" in "online revenue"
    MY_WORD = auto()
    THEIR_NAME = auto()
    THEIR_QUALIFIER = auto()
    THEIR_ROW = auto()  # nothing in the draft points to its row's label
    THEIR_COLUMN = auto()
    THEIR_WORD = auto()
    LOOSE = auto()  # a word is met only by one of like meaning
    TOPIC = auto()  # the source has turned to a part of the business that the claim does not name
    SIDE = auto()  # income for a cost
    NEGATION = auto()
    COMPARISON = auto()  # a change on the quarter before, for one on the year before
    AVERAGE = auto()  # the claim averages over periods, and the reading is one period's
    PART = auto()  # the claim asks for a whole, and this is a line that it does not name
    WHOLE = auto()  # this is a total, and the draft's heading names one of the other rows


# The networks weigh these. The rest are too rare to learn from, and only withhold a verdict.
WEIGHED = tuple(doubt for doubt in Doubt if doubt not in Doubt.AVERAGE | Doubt.PART | Doubt.WHOLE)


class Doubts:
    def __init__(self, claim: Claim, mine: list[Segment], rivals: Sequence[Evidence]) -> None:
        """`mine` opens with the claim's sentence."""
        self._claim, self._own, self._rivals = claim, mine[0].words, rivals
        self._is_own = np.array([claim.statement.closeness.get(word.term, 0) > FAR for word in self._own], bool)
        self._section = _row_terms(tuple(heading for _, heading in claim.setting.headings[-1:]))
        company = claim.company
        self._ours = frozenset(terms_of(claim.setting.title)) | name_terms(company.names if company else ())
        self._ours -= claim.stranger

    def of(self, evidence: Evidence, theirs: list[Segment], channels: np.ndarray) -> Doubt:
        """`channels` has a row for each of their words, and a column for each of the claim's."""
        mine, statement = self._claim.statement, evidence.statement
        # Sweden is much like Norway, so a name is met only by itself or its abbreviation.
        grades = (likeness(channels) >= _ALIKE).astype(int) + channels[:, :, :COSINE].any(axis=2)
        found = self._of_sentence(mine, zip(self._own, grades.max(axis=0, initial=0), strict=False), _MINE)
        their_grades, first = iter(grades.max(axis=1, initial=0)), 0
        for segment in theirs:
            graded = [(word, next(their_grades)) for word in segment.words]
            if statement and segment.zone is Zone.SENTENCE:
                names = name_terms(evidence.hit.document.names)
                found |= self._of_sentence(statement, (pair for pair in graded if pair[0].term not in names), _THEIRS)
            elif segment.zone in (Zone.ROW, Zone.COLUMN):
                found |= _of_label(segment, graded)
                if segment.zone is Zone.ROW:
                    found |= self._of_row(evidence, grades[first : first + len(graded), : len(self._own)])
            elif segment.zone is Zone.TOPIC and not any(grade for _, grade in graded):
                found |= Doubt.TOPIC
            first += len(graded)
        found |= _side(mine, evidence) | _negation(mine, evidence) | _comparison(mine, statement)
        return found | _average(self._claim, evidence)

    def _of_row(self, evidence: Evidence, grades: np.ndarray) -> Doubt:
        """`grades` has a row for each word of the row's last label, and a column for each of the claim's sentence."""
        reading = evidence.reading
        others = (
            other.reading.rows
            for other in self._rivals
            if other.hit.document is evidence.hit.document and other.reading.table == reading.table
        )
        if _is_total(reading.rows):
            unmet = self._section - _row_terms((*reading.rows, *reading.columns, *reading.captions))
            return Doubt.WHOLE if unmet and any(unmet & _row_terms(rows) for rows in others) else Doubt(0)
        is_named = (grades[:, self._is_own] == _SAME).any()
        asks_for_all = not is_named and not _TOTALS.isdisjoint(self._claim.statement.own_words)
        return Doubt.PART if asks_for_all and any(map(_is_total, others)) else Doubt(0)

    def _of_sentence(
        self, statement: Statement, graded: Iterable[tuple[Word, int]], doubts: tuple[Doubt, ...]
    ) -> Doubt:
        of_a_name, of_a_qualifier, of_a_word = doubts
        found, first = Doubt(0), statement.tokens[0].start
        content = [(token.start, token.end) for token in statement.tokens if token.kind in (Kind.CONTENT, Kind.MEASURE)]
        for word, grade in graded:
            is_content = any(start <= word.start < end for start, end in content)
            if grade == _SAME or not is_content or word.term in self._ours or word.term in _WHOLES:
                continue
            is_own, is_named = statement.closeness.get(word.term, 0) >= _OWN, word.term in statement.names
            if word.text[0].isupper() and not word.measure and (is_named or (is_own and word.start > first)):
                found |= of_a_name
            if word.term in statement.qualifiers and not grade:
                found |= of_a_qualifier
            if is_own:
                found |= Doubt.LOOSE if grade else of_a_word
        return found


_MINE = Doubt.MY_NAME, Doubt.MY_QUALIFIER, Doubt.MY_WORD
_THEIRS = Doubt.THEIR_NAME, Doubt.THEIR_QUALIFIER, Doubt.THEIR_WORD


def _of_label(label: Segment, graded: list[tuple[Word, int]]) -> Doubt:
    """Its periods and scenarios do not count, for the constraints have dealt with them."""
    grades = [grade for word, grade in graded if word.term in label.naming and word.term not in _WHOLES]
    if grades and not any(grades):
        return Doubt.THEIR_WORD | (Doubt.THEIR_ROW if label.zone is Zone.ROW else Doubt.THEIR_COLUMN)
    return {0: Doubt.THEIR_WORD, 1: Doubt.LOOSE}.get(min(grades, default=_SAME), Doubt(0))


def _is_total(rows: tuple[str, ...]) -> bool:
    return any(not _TOTALS.isdisjoint(label.lower().split()) for label in rows[-1:])


@lru_cache(maxsize=4096)
def _row_terms(labels: tuple[str, ...]) -> frozenset[str]:
    tokens = (token for label in labels for token in tokenize(label, ()) if token.kind is Kind.CONTENT)
    return frozenset(term for token in tokens for term in token.terms) - _WHOLES - _INCOME - _COSTS


def _average(claim: Claim, evidence: Evidence) -> Doubt:
    statement, reading = claim.statement, evidence.reading
    if _AVERAGES.isdisjoint(statement.own_words) or not _EACH_PERIOD.match(claim.sentence, statement.figure.end):
        return Doubt(0)
    labels = " ".join([*reading.rows, *reading.columns]).lower()
    is_a_rate = not _AVERAGES.isdisjoint(WORD.findall(labels)) or re.search(r"/|\bper\b|ly\b", labels)
    return Doubt.AVERAGE if reading.key.in_series and not is_a_rate else Doubt(0)


def _side(mine: Statement, evidence: Evidence) -> Doubt:
    reading = evidence.reading
    said = mine.phrase | (mine.own_words & {"spent"})
    given = evidence.terms if reading.span else frozenset(terms_of(f"{reading.label} {reading.column}"))
    sides = [(bool(terms & _INCOME), bool(terms & _COSTS)) for terms in (said, given)]
    return Doubt.SIDE if sorted(sides) == [(False, True), (True, False)] else Doubt(0)


def _comparison(mine: Statement, theirs: Statement | None) -> Doubt:
    is_change = theirs is not None and mine.role is theirs.role is Role.CHANGE
    return Doubt.COMPARISON if theirs and is_change and _is_sequential(mine) != _is_sequential(theirs) else Doubt(0)


def _is_sequential(statement: Statement) -> bool:
    tokens = statement.tokens[statement.own.start : statement.own.stop + 4]
    return any(token.word in _SEQUENTIAL or token.period.quarters_back or token.period.months_back for token in tokens)


def _negation(mine: Statement, evidence: Evidence) -> Doubt:
    """38% who order online are not 38% who do not."""
    reading, theirs = evidence.reading, evidence.statement
    if reading.unit != PERCENT:
        return Doubt(0)
    if theirs:
        return Doubt.NEGATION if mine.negated != theirs.negated else Doubt(0)
    words = f"{reading.label} {reading.column} {' '.join(reading.captions)}".lower().replace("-", " ").split()
    is_negative = any(
        word.strip(",()") in _NEGATIONS or (word.startswith(("un", "dis", "in")) and len(word) > 7) for word in words
    )
    return Doubt.NEGATION if mine.negated and not is_negative else Doubt(0)
