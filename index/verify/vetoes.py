"""Differences of wording that no probability outweighs. "Overdue debtors" are not the debtors, however alike."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Flag, auto
from functools import lru_cache
from itertools import pairwise, takewhile

import numpy as np

from truenib.index.facts.reading import Reading
from truenib.index.language.figure import Figure
from truenib.index.language.lists import any_of
from truenib.index.language.measures import find_measures
from truenib.index.language.quantities import find_figures
from truenib.index.language.scenario import Scenario, scenario_hinted
from truenib.index.language.statement import FAR, Statement
from truenib.index.language.tokens import Kind, Token, tokenize, word_class
from truenib.index.language.words import WORD, terms_of
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import ALIKE, COSTS, INCOME, WHOLES, own_names, terms_in
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.segments import Segment
from truenib.index.verify.similarity import EXACT, MEASURE, SHORTENED, likeness
from truenib.index.verify.wording import Word, Zone

_TOTALS, _AVERAGES, _EXCLUDING = map(word_class, ("totals", "averages", "excluding"))
_EVENTS, _NEUTRAL_MODIFIERS = terms_in("events"), terms_in("neutral_modifiers")
_PER_PERIOD = re.compile(r"(?: \w+){0,2} (?:an?|per|each|every) (hour|day|week|month|quarter|year)\b")
_IN_ALL = re.compile(r" (?:in total|in all|altogether|over (?:the |its )?(?:\w+[ -](?:years?|months)|life|term))\b")
_PART_OF_A_PERIOD = re.compile(
    r"\b(?:(?:rest|remainder) of (?:the|this) (?:year|quarter|month)|remaining \w+ months|quarter[- ]to[- ]date|qtd"
    r"|so far this quarter|this quarter so far|in the (?:first|second|third|last)(?: period)?(?=$| (?:to|and|when)))\b"
)
_A_SEASON = re.compile(rf"\b(?:over|during|in|for|this|last) (?:the )?{any_of(word_class('seasons'))}\b")
_TO_US, _BY_US = (re.compile(rf"\b{form}\b") for form in ("(?:paid|pays|owed?s?) us", "we (?:paid|pay|owed?)"))
_OPPOSITES = [tuple(pair.split("/")[::order]) for pair in word_class("opposites") for order in (1, -1)]
_NEAR = 0.5
_VERB_BEFORE = re.compile(r"\b(?:ha(?:s|ve|d) \w+ed|(?:by|after|to|we|they) \w+ing)$")  # "have lifted goodwill"
_NAMING = (Zone.ROW, Zone.FIRST_ROW, Zone.OTHER_ROW, Zone.COLUMN, Zone.UPPER_COLUMN, Zone.SENTENCE)
_NOUNS, _VERBS = (Kind.CONTENT, Kind.MEASURE), (Kind.VERB, Kind.UP, Kind.DOWN)
_ASIDE_IN_A_LABEL = re.compile(r"\b(?:inc|incl|including|ex|excl|excluding|except|before|without)\b")


class Veto(Flag):
    MODIFIER = auto()  # "staff satisfaction", for "patient satisfaction" or for "satisfaction"
    EVENT = auto()  # the stock that was written off, for the stock
    HALF = auto()  # "benefits", for "salaries and benefits"
    UNNAMED = auto()  # the sentence has a subject, and only a heading or an earlier sentence points to the row
    LISTED = auto()  # "respectively" gives the row to another figure
    EXCLUSION = auto()  # "outside London", for "in London"
    RATE = auto()  # "a month", for "a year" or for one month's figure
    SPAN = auto()  # "October and November" or "the rest of the year", for one month or the whole year
    OPPOSITE = auto()  # "unhedged" for "hedged", "under 60 days" for "over 60 days", "we paid" for "paid us"
    NAME = auto()  # the source's sentence is on another name, though the one before it has the claim's
    SIBLING = auto()  # "total costs", for "total vessel costs" where there are shore costs too
    PART = auto()  # the claim asks for a whole, and this is a line that it does not name
    WHOLE = auto()  # this is a total, and the draft's heading names one of the other rows


class Vetoes:
    def __init__(self, claim: Claim, words: Sequence[Word], rivals: Sequence[Evidence]) -> None:
        """`words` are those of the claim's sentence."""
        self._claim, self._words, self._rivals = claim, words, rivals
        statement = claim.statement
        self._closeness = np.array([statement.closeness.get(word.term, 1 if word.measure else FAR) for word in words])
        self._section = _row_terms(tuple(heading for _, heading in claim.setting.headings[-1:]))
        self._neutral = own_names(claim) | WHOLES | _NEUTRAL_MODIFIERS
        self._aside = _aside(statement)
        self._clause = [
            (token, [nth for nth, word in enumerate(words) if token.start <= word.start < token.end])
            for token in statement.tokens[statement.own.start : statement.own.stop]
        ]

    def of(self, evidence: Evidence, theirs: list[Segment], channels: np.ndarray) -> Veto:
        """`channels` has a row for each of their words, and a column for each of the claim's."""
        placed = [(segment.zone, word) for segment in theirs for word in segment.words]
        whole, channels = channels, channels[:, : len(self._words)]
        same = self._same([word for _, word in placed], channels)
        naming = np.array([zone in _NAMING for zone, _ in placed], bool)
        literal = channels[naming][:, :, [EXACT, MEASURE]].max(axis=(0, 2), initial=0) > 0
        found = self._of_clause(literal, same.max(axis=0, initial=False)) | _rate(self._claim, evidence)
        found |= _span(self._claim, evidence) | _opposite(self._claim, evidence)
        if statement := evidence.statement:
            found |= self._of_names(statement, placed, same)
            if (
                self._claim.statement.lead[:1] == ("to",)
                and statement.lead[:1] == ("from",)
                and statement.trail[:1] == ("to",)
            ):
                found |= Veto.OPPOSITE
            return found | _exclusion(self._claim.statement, statement, evidence)
        alike = likeness(whole) >= ALIKE
        anywhere, alike = alike.max(axis=1, initial=False), alike[:, : len(self._words)]
        unmet = {word.term for (zone, word), met in zip(placed, anywhere, strict=True) if zone is Zone.ROW and not met}
        found |= self._of_siblings(evidence, unmet) | self._of_asides(evidence) | self._of_plans(evidence)
        in_row = np.array([zone is Zone.ROW for zone, _ in placed], bool)
        found |= self._of_table(evidence, same[in_row][:, self._closeness > FAR].any())
        found |= self._of_conjuncts(evidence, [word for zone, word in placed if zone is Zone.ROW], alike[in_row])
        found |= self._of_compounds(evidence, same[naming].max(axis=0, initial=False), unmet)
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

    def _of_names(self, theirs: Statement, placed: list[tuple[Zone, Word]], same: np.ndarray) -> Veto:
        def is_name(word: Word, statement: Statement) -> bool:
            is_capital = word.text[0].isupper() and word.start > statement.tokens[0].start and not word.measure
            is_near = is_capital and statement.closeness.get(word.term, 0) > _NEAR
            return is_near and any(t.kind is Kind.CONTENT and t.start == word.start for t in statement.tokens)

        rows = [nth for nth, (zone, _) in enumerate(placed) if zone is Zone.SENTENCE]
        is_mine_unmet = any(
            is_name(word, self._claim.statement) and word.term not in self._neutral and not same[rows, nth].any()
            for nth, word in enumerate(self._words)
        )
        is_theirs_unmet = any(is_name(placed[row][1], theirs) and not same[row].any() for row in rows)
        return Veto.NAME if is_mine_unmet and is_theirs_unmet else Veto(0)

    def _of_siblings(self, evidence: Evidence, unmet: set[str]) -> Veto:
        """`unmet` are the terms of its row's label that nothing in the draft points to."""
        reading, said = evidence.reading, {word.term for word in self._words}
        terms = set(terms_of(" ".join(reading.rows[-1:])))
        if not (_is_total(reading.rows) and unmet - WHOLES and (shared := (terms & said) - WHOLES)):
            return Veto(0)
        totals = (set(terms_of(rows[-1])) for rows in self._rows_beside(evidence) if _is_total(rows))
        return Veto.SIBLING if any(shared <= other != terms for other in totals) else Veto(0)

    def _of_compounds(self, evidence: Evidence, named: np.ndarray, unmet: set[str]) -> Veto:
        """ "Vet fees" are not "Lab fees", nor "new members" the "New clients" of a table that has members too."""
        label = terms_of(text := " ".join(evidence.reading.rows[-1:]))
        if len(label) != 2 or find_measures(text):
            return Veto(0)
        for (modifier, places), (head, _) in pairwise(self._clause):
            if not (modifier.kind in _NOUNS and head.kind in _NOUNS and head.start - modifier.end == 1):
                continue
            is_telling = not (named[places].any() or (WHOLES | _NEUTRAL_MODIFIERS).intersection(modifier.terms))
            if head.terms == (label[1],) and is_telling and label[0] in unmet - WHOLES:
                return Veto.MODIFIER
            has_another_head = modifier.terms == (label[0],) and all(word.term != label[1] for word in self._words)
            others = (_row_terms(rows[-1:]) for rows in self._rows_beside(evidence)) if has_another_head else ()
            if any(terms.intersection(head.terms) for terms in others):
                return Veto.SIBLING
        return Veto(0)

    def _of_asides(self, evidence: Evidence) -> Veto:
        """ "Overheads including staff costs" are not the staff costs. Excluding them, they are not all overheads."""
        marker, terms = self._aside
        if not terms or _ASIDE_IN_A_LABEL.search(" ".join([_text_of(evidence), *evidence.reading.captions]).lower()):
            return Veto(0)
        lines = [evidence.reading.rows, *(self._rows_beside(evidence) if marker.startswith("ex") else ())]
        named = (frozenset(terms_of(" ".join(rows[-1:]))) - WHOLES for rows in lines)
        return Veto.EXCLUSION if any(one and one <= terms for one in named) else Veto(0)

    def _of_plans(self, evidence: Evidence) -> Veto:
        """Beside "Spent", the column "Approved" is meant only where the words hint at a plan."""

        def is_a_plan(reading: Reading) -> bool:
            return Scenario.BUDGET in scenario_hinted(WORD.findall(reading.column.lower()))

        if not is_a_plan(evidence.reading) or self._claim.statement.scenarios is not Scenario.ACTUAL:
            return Veto(0)
        beside = (one for one in evidence.hit.passage.readings if one.unit == evidence.reading.unit)
        return Veto(0) if all(map(is_a_plan, beside)) else Veto.OPPOSITE

    def _rows_beside(self, evidence: Evidence) -> list[tuple[str, ...]]:
        return [other.reading.rows for other in self._rivals if other.series[:2] == evidence.series[:2]]

    def _has_a_subject(self) -> bool:
        """Two nouns together name a thing. One alone may stand for the heading's: "the team", "the programme"."""
        start = self._claim.statement.figure.start
        before = [token for token, _ in self._clause if token.start < start]
        nouns = [token.kind in _NOUNS and not self._neutral.intersection(token.terms) for token in before]
        return any(one and other for one, other in pairwise(nouns))

    def _of_table(self, evidence: Evidence, is_named: bool) -> Veto:
        reading, others = evidence.reading, self._rows_beside(evidence)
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


def _aside(statement: Statement) -> tuple[str, frozenset[str]]:
    """The word and the terms of "including rent", where that ends before the figure."""
    start = statement.previous.end if statement.previous else 0
    before = [token for token in statement.tokens if start <= token.start < statement.figure.start]
    for place, token in enumerate(before):
        if token.word in ("including", "incl", "excluding", "excl", "except"):
            phrase = list(takewhile(lambda one: one.word != "," and one.kind not in _VERBS, before[place + 1 :]))
            if place + len(phrase) + 1 < len(before):
                return token.word, frozenset(terms_of(" ".join(one.word for one in phrase)))
    return "", frozenset()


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
    is_monthly = not reading.span and statement.own_words & _AVERAGES and "monthly" in claim.sentence.lower()
    if not (mine := _per_period(claim.sentence, statement.figure) or "month" * bool(is_monthly)):
        is_a_total = reading.span and _IN_ALL.match(claim.sentence, statement.figure.end)
        return Veto.RATE if is_a_total and _per_period(evidence.hit.passage.text, evidence.figure) else Veto(0)
    if reading.span:
        return Veto(0) if _per_period(evidence.hit.passage.text, evidence.figure) in ("", mine) else Veto.RATE
    labels = _text_of(evidence)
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


def _text_of(evidence: Evidence) -> str:
    reading = evidence.reading
    return (evidence.hit.passage.text if reading.span else ", ".join([*reading.rows, *reading.columns])).lower()


def _span(claim: Claim, evidence: Evidence) -> Veto:
    statement = claim.statement
    own = statement.tokens[statement.own.start : statement.own.stop]
    words = claim.sentence[own[0].start : own[-1].end].lower()
    if _PART_OF_A_PERIOD.search(words) and not _PART_OF_A_PERIOD.search(_text_of(evidence)):
        return Veto.SPAN
    is_a_month = any(one.months == 1 and not one.point for one in evidence.reading.key.intervals[:1])
    if (
        _A_SEASON.search(words)
        and is_a_month
        and evidence.reading.key.in_series
        and evidence.reading.key.kind != "balance"
    ):
        return Veto.SPAN
    is_dated = any(token.period.month or token.period.quarter for token in own)
    if is_dated and (theirs := evidence.statement) and "far" in theirs.own_words - statement.own_words:  # "so far"
        return Veto.SPAN
    # One figure for two periods is their sum, unless the words say that it is each one's.
    is_alone = not any(other.kind == statement.figure.kind for other in statement.others)
    is_each = any(token.word in ("both", "each") for token in statement.tokens)
    is_summed = evidence.expression and any((one.months or 0) > 1 for one in claim.datings[0].periods[-1:])
    is_theirs_too = is_summed or (evidence.statement and _joins_periods(evidence.statement.tokens))
    return Veto.SPAN if _joins_periods(statement.tokens) and is_alone and not (is_each or is_theirs_too) else Veto(0)


def _joins_periods(tokens: Sequence[Token]) -> bool:
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return any(first.kind is second.kind is Kind.PERIOD and joint.word == "and" for first, joint, second in triples)


def _opposite(claim: Claim, evidence: Evidence) -> Veto:
    text, sentence = _text_of(evidence), claim.sentence.lower()
    said = claim.statement.own_words if claim.statement.others else set(WORD.findall(sentence))
    given = set(WORD.findall(text))
    is_reversed = any(a in said and b in given and a not in given and b not in said for a, b in _OPPOSITES)
    is_negated = any(word.startswith("un") and word[2:] in given and word not in given for word in said if word[5:])
    payers = [(bool(_TO_US.search(one)), bool(_BY_US.search(one))) for one in (sentence, text)]
    limits = {(figure.value, figure.bound) for figure in find_figures(text)}
    turned = {"over": "under", "under": "over"}
    others = (one for one in claim.statement.others if (one.value, one.bound) not in limits)
    is_other_side = any((one.value, turned.get(one.bound)) in limits for one in others)
    differs = is_reversed or is_negated or is_other_side or sorted(payers) == [(False, True), (True, False)]
    return Veto.OPPOSITE if differs else Veto(0)
