"""Differences of wording that no probability outweighs. "Overdue debtors" are not the debtors, however alike."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Flag, auto
from functools import lru_cache
from itertools import pairwise

import numpy as np

from truenib.index.language.figure import Figure
from truenib.index.language.statement import FAR, Statement
from truenib.index.language.tokens import Kind, Token, tokenize, word_class
from truenib.index.language.words import WORD
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import ALIKE, COSTS, INCOME, WHOLES, own_names, terms_in
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.segments import Segment
from truenib.index.verify.similarity import EXACT, MEASURE, SHORTENED, likeness
from truenib.index.verify.wording import Word, Zone

_TOTALS, _AVERAGES, _EXCLUDING = map(word_class, ("totals", "averages", "excluding"))
_EVENTS, _PRAISE = terms_in("events"), terms_in("neutral_modifiers")
_PER_PERIOD = re.compile(r"(?: \w+){0,2} (?:an?|per|each|every) (hour|day|week|month|quarter|year)\b")
_VERB_BEFORE = re.compile(r"\b(?:ha(?:s|ve|d) \w+ed|(?:by|after|to|we|they) \w+ing)$")  # "have lifted goodwill"
_NAMING = (Zone.ROW, Zone.FIRST_ROW, Zone.OTHER_ROW, Zone.COLUMN, Zone.UPPER_COLUMN, Zone.SENTENCE)
_NOUNS = (Kind.CONTENT, Kind.MEASURE)


class Veto(Flag):
    MODIFIER = auto()  # "staff satisfaction", for "patient satisfaction" or for "satisfaction"
    EVENT = auto()  # the stock that was written off, for the stock
    HALF = auto()  # "benefits", for "salaries and benefits"
    UNNAMED = auto()  # the sentence has a subject, and only a heading or an earlier sentence points to the row
    LISTED = auto()  # "respectively" gives the row to another figure
    EXCLUSION = auto()  # "outside London", for "in London"
    RATE = auto()  # "a month", for "a year" or for one month's figure
    PART = auto()  # the claim asks for a whole, and this is a line that it does not name
    WHOLE = auto()  # this is a total, and the draft's heading names one of the other rows


class Vetoes:
    def __init__(self, claim: Claim, words: Sequence[Word], rivals: Sequence[Evidence]) -> None:
        """`words` are those of the claim's sentence."""
        self._claim, self._words, self._rivals = claim, words, rivals
        statement = claim.statement
        self._closeness = np.array([statement.closeness.get(word.term, 1 if word.measure else FAR) for word in words])
        self._section = _row_terms(tuple(heading for _, heading in claim.setting.headings[-1:]))
        self._neutral = own_names(claim) | WHOLES | _PRAISE
        self._clause = [
            (token, [nth for nth, word in enumerate(words) if token.start <= word.start < token.end])
            for token in statement.tokens[statement.own.start : statement.own.stop]
        ]

    def of(self, evidence: Evidence, theirs: list[Segment], channels: np.ndarray) -> Veto:
        """`channels` has a row for each of their words, and a column for each of the claim's."""
        placed = [(segment.zone, word) for segment in theirs for word in segment.words]
        channels = channels[:, : len(self._words)]
        same = self._same([word for _, word in placed], channels)
        naming = np.array([zone in _NAMING for zone, _ in placed], bool)
        literal = channels[naming][:, :, [EXACT, MEASURE]].max(axis=(0, 2), initial=0) > 0
        found = self._of_clause(literal, same.max(axis=0, initial=False)) | _rate(self._claim, evidence)
        if statement := evidence.statement:
            return found | _exclusion(self._claim.statement, statement, evidence)
        in_row = np.array([zone is Zone.ROW for zone, _ in placed], bool)
        alike = likeness(channels) >= ALIKE
        found |= self._of_table(evidence, same[in_row][:, self._closeness > FAR].any())
        found |= self._of_conjuncts(evidence, [word for zone, word in placed if zone is Zone.ROW], alike[in_row])
        if same[naming][:, self._closeness == 0].any():
            found |= Veto.LISTED
        is_named = alike[naming][:, self._closeness > FAR].any()
        if evidence.reading.key.measure:  # its names are all known, so that a likeness is not enough
            is_named = literal[self._closeness > FAR].any()
        return found | (Veto.UNNAMED if not is_named and self._has_a_subject() else Veto(0))

    def _same(self, theirs: list[Word], channels: np.ndarray) -> np.ndarray:
        """Stems alone would make "Medicaid" short for "medical"."""
        same = channels[:, :, :SHORTENED].max(axis=2) > 0
        for row, column in np.argwhere(channels[:, :, SHORTENED]):
            shorter, longer = sorted((theirs[row].text, self._words[column].text), key=len)
            same[row, column] |= shorter.isupper() or longer.lower().startswith(shorter.lower().rstrip("aeiouys"))
        return np.asarray(same)

    def _of_clause(self, literal: np.ndarray, met: np.ndarray) -> Veto:
        """By the claim's word: whether a label has that very word, and whether anything accounts for it."""

        def is_unmet(token: Token, places: list[int]) -> bool:
            return bool(places) and not met[places].any() and not self._neutral.intersection(token.terms)

        found = Veto(0)
        if any(_EVENTS.intersection(token.terms) and is_unmet(token, places) for token, places in self._clause):
            found |= Veto.EVENT
        for (modifier, places), (head, heads) in pairwise(self._clause):
            is_compound = modifier.kind in _NOUNS and head.kind in _NOUNS and head.start - modifier.end == 1
            has_a_verb = head.word.endswith("ed") or _VERB_BEFORE.search(self._claim.sentence, 0, modifier.end)
            if is_compound and not has_a_verb and literal[heads].any() and is_unmet(modifier, places):
                found |= Veto.MODIFIER
        return found

    def _has_a_subject(self) -> bool:
        """Two nouns together name a thing. One alone may stand for the heading's: "the team", "the programme"."""
        start = self._claim.statement.figure.start
        before = [token for token, _ in self._clause if token.start < start]
        nouns = [token.kind in _NOUNS and not self._neutral.intersection(token.terms) for token in before]
        return any(one and other for one, other in pairwise(nouns))

    def _of_table(self, evidence: Evidence, is_named: bool) -> Veto:
        reading = evidence.reading
        others = (
            other.reading.rows
            for other in self._rivals
            if other.hit.document is evidence.hit.document and other.reading.table == reading.table
        )
        if _is_total(reading.rows):
            unmet = self._section - _row_terms((*reading.rows, *reading.columns, *reading.captions))
            return Veto.WHOLE if unmet and any(unmet & _row_terms(rows) for rows in others) else Veto(0)
        asks_for_all = not is_named and not _TOTALS.isdisjoint(self._claim.statement.own_words)
        return Veto.PART if asks_for_all and any(map(_is_total, others)) else Veto(0)

    def _of_conjuncts(self, evidence: Evidence, label: list[Word], alike: np.ndarray) -> Veto:
        """People shorten "rent and rates" to "rent", but not to "rates"."""
        joint = re.search(r" (?:and|&) ", evidence.reading.rows[-1]) if evidence.reading.rows else None
        if not joint or evidence.reading.key.measure:
            return Veto(0)
        met, is_first = alike.max(axis=1, initial=False), np.array([word.start < joint.start() for word in label], bool)
        return Veto.HALF if is_first.any() and met[~is_first].any() and not met[is_first].any() else Veto(0)


def _is_total(rows: tuple[str, ...]) -> bool:
    return any(not _TOTALS.isdisjoint(label.lower().split()) for label in rows[-1:])


@lru_cache(maxsize=4096)
def _row_terms(labels: tuple[str, ...]) -> frozenset[str]:
    tokens = (token for label in labels for token in tokenize(label, ()) if token.kind is Kind.CONTENT)
    return frozenset(term for token in tokens for term in token.terms) - WHOLES - INCOME - COSTS


def _per_period(text: str, figure: Figure) -> str:
    return found[1] if (found := _PER_PERIOD.match(text, figure.end)) else ""


def _rate(claim: Claim, evidence: Evidence) -> Veto:
    statement, reading = claim.statement, evidence.reading
    if not (mine := _per_period(claim.sentence, statement.figure)):
        return Veto(0)
    if reading.span:
        return Veto(0) if _per_period(evidence.hit.passage.text, evidence.figure) in ("", mine) else Veto.RATE
    labels = " ".join([*reading.rows, *reading.columns]).lower()
    is_a_rate = not _AVERAGES.isdisjoint(WORD.findall(labels)) or re.search(r"/|\bper\b|ly\b", labels)
    is_averaged = mine != "year" and not _AVERAGES.isdisjoint(statement.own_words)
    return Veto.RATE if is_averaged and reading.key.in_series and not is_a_rate else Veto(0)


def _exclusion(mine: Statement, theirs: Statement, evidence: Evidence) -> Veto:
    """In a policy or a price list, "after" and "over" also mark another band."""
    marks = _EXCLUDING | (
        set() if evidence.reading.key.intervals else {"after", "beyond", "thereafter", "over", "above"}
    )
    said, given = ({token.word for token in one.tokens[: one.own.stop]} for one in (mine, theirs))
    said = mine.own_words | (set() if any(other.unit for other in mine.others) else said)
    return Veto.EXCLUSION if marks & said and not marks & given else Veto(0)
