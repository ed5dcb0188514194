"""Words that narrow a claim or a reading, and that the other side does not account for."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterable
from enum import Flag, auto

import numpy as np

from truenib.index.language.figure import PERCENT
from truenib.index.language.role import Role
from truenib.index.language.statement import Statement
from truenib.index.language.tokens import Kind, word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.claim import Claim, name_terms
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.segments import Segment
from truenib.index.verify.similarity import COSINE, likeness
from truenib.index.verify.wording import Word, Zone

ALIKE = 0.5
_SAME = 2  # the grade of a word that the other side has itself, or by another of its names; 1 is for a likeness
_OWN = 0.55  # the closeness from which a word belongs to the figure


def terms_in(name: str) -> frozenset[str]:
    return frozenset(terms_of(" ".join(word_class(name))))


INCOME, COSTS, WHOLES = map(terms_in, ("income", "costs", "wholes"))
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


def own_names(claim: Claim) -> frozenset[str]:
    """The terms of the draft's title and of its firm, which a source need not repeat."""
    firm = name_terms(claim.company.names if claim.company else ())
    return (frozenset(terms_of(claim.setting.title)) | firm) - claim.stranger


class Doubts:
    def __init__(self, claim: Claim, mine: list[Segment]) -> None:
        """`mine` opens with the claim's sentence."""
        self._claim, self._own = claim, mine[0].words
        self._ours = own_names(claim)

    def of(self, evidence: Evidence, theirs: list[Segment], channels: np.ndarray) -> Doubt:
        """`channels` has a row for each of their words, and a column for each of the claim's."""
        mine, statement = self._claim.statement, evidence.statement
        # Sweden is much like Norway, so a name is met only by itself or its abbreviation.
        grades = (likeness(channels) >= ALIKE).astype(int) + channels[:, :, :COSINE].any(axis=2)
        found = self._of_sentence(mine, zip(self._own, grades.max(axis=0, initial=0).tolist(), strict=False), _MINE)
        their_grades = iter(grades.max(axis=1, initial=0).tolist())
        for segment in theirs:
            graded = [(word, next(their_grades)) for word in segment.words]
            if statement and segment.zone is Zone.SENTENCE:
                names = name_terms(evidence.hit.document.names)
                found |= self._of_sentence(statement, (pair for pair in graded if pair[0].term not in names), _THEIRS)
            elif segment.zone in (Zone.ROW, Zone.COLUMN):
                found |= _of_label(segment, graded)
            elif segment.zone is Zone.TOPIC and not any(grade for _, grade in graded):
                found |= Doubt.TOPIC
        return found | _side(mine, evidence) | _negation(mine, evidence) | _comparison(mine, statement)

    def _of_sentence(
        self, statement: Statement, graded: Iterable[tuple[Word, int]], doubts: tuple[Doubt, ...]
    ) -> Doubt:
        of_a_name, of_a_qualifier, of_a_word = doubts
        found, first = Doubt(0), statement.tokens[0].start
        content = [(token.start, token.end) for token in statement.tokens if token.kind in (Kind.CONTENT, Kind.MEASURE)]
        for word, grade in graded:
            if grade == _SAME or word.term in self._ours or word.term in WHOLES:
                continue
            before = bisect_right(content, (word.start, sys.maxsize))
            if not before or word.start >= content[before - 1][1]:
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
    grades = [grade for word, grade in graded if word.term in label.naming and word.term not in WHOLES]
    if grades and not any(grades):
        return Doubt.THEIR_WORD | (Doubt.THEIR_ROW if label.zone is Zone.ROW else Doubt.THEIR_COLUMN)
    return {0: Doubt.THEIR_WORD, 1: Doubt.LOOSE}.get(min(grades, default=_SAME), Doubt(0))


def _side(mine: Statement, evidence: Evidence) -> Doubt:
    reading = evidence.reading
    said = mine.phrase | (mine.own_words & {"spent"})
    given = evidence.terms if reading.span else frozenset(terms_of(f"{reading.label} {reading.column}"))
    if not reading.span and COSTS.intersection(terms_of(" ".join(reading.rows[:-1]))):  # a line under "Cost of sales"
        given = given if INCOME.intersection(terms_of(reading.rows[-1])) else COSTS
    sides = [(bool(terms & INCOME), bool(terms & COSTS)) for terms in (said, given)]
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
    words = (
        f"{reading.label} {reading.column} {' '.join(reading.captions)}".lower()
        .replace("-", " ")
        .replace("_", " ")
        .split()
    )
    is_negative = any(
        word.strip(",()") in _NEGATIONS or (word.startswith(("un", "dis", "in")) and len(word) > 7) for word in words
    )
    return Doubt.NEGATION if mine.negated and not is_negative else Doubt(0)
