"""The figures in the sources that a claim could be about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import filterfalse, islice

from truenib.index.facts.reading import Reading
from truenib.index.language.attribution import main_period
from truenib.index.language.figure import Figure
from truenib.index.language.measures import find_measures
from truenib.index.language.periods import Period, find_periods, period_of
from truenib.index.language.role import Role
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.statement import Statement, read_open_statement, read_statements
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.language.words import terms_of
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.timing import reported_period
from truenib.index.store.records import Hit
from truenib.index.verify.claim import Claim, resolved_period
from truenib.index.verify.retrieval import Retriever

PASSAGES = 30  # with figures, for one claim
_EARLIER_PASSAGES = 3
_IN_ANY_COLUMN = frozenset(terms_of("ended ending months change thousands millions amount diluted net unaudited"))
_PARTS_OF_ACCOUNTS = frozenset(terms_of("cash flows operating investing financing activities expenses costs other"))
_TABLE_ROW = re.compile(r"\[scale not stated\]| \| |: -?\S*\d.*[\d)%]$|: -?\S*\d.* (?:thousand|million)$")
_CHANGE = re.compile(r"\b(?:change|increase|decrease|growth|variance)\b", re.IGNORECASE)
_OUTLOOK = re.compile(r"\b(?:outlook|guidance|expect\w*|forecast\w*)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Candidate:
    hit: Hit
    statement: Statement
    period: Period  # filled in from what comes before it, and from the title
    context: frozenset[str] = frozenset()  # the terms of its heading and of the sentence before
    in_table: bool = False
    in_outlook: bool = False
    is_latest: bool = True  # no figure beside it is for a later year
    sentence: str = ""
    is_uncertain: bool = False  # in a row whose columns could not be told apart: it may confirm a figure, no more

    @property
    def figure(self) -> Figure:
        return self.statement.figure


class CandidateFinder:
    def __init__(self, index: FactIndex, retriever: Retriever) -> None:
        self._index, self._retriever, self._documents = index, retriever, index.catalog.documents
        self._in_passage = lru_cache(maxsize=8192)(self._read)

    def find(self, claim: Claim, exclude_uri: str | None) -> list[list[Candidate]]:
        """By passage, the best match first."""
        best = self._retriever.passages(claim, exclude_uri, 4 * PASSAGES)
        kind = None if claim.is_open else claim.statement.figure.kind
        fitting = (
            n for n in best if any(kind in (None, c.figure.kind) or not c.figure.unit for c in self._in_passage(n))
        )
        found = {number: self._in_passage(number) for number in islice(fitting, PASSAGES)}
        # Those with the same digits come last: a wrong figure is often copied from somewhere else in the source.
        same_digits = self._retriever.passages(claim, exclude_uri, 10, by_digits=True)
        return list((found | {number: self._in_passage(number) for number in same_digits}).values())

    def _read(self, number: int) -> list[Candidate]:
        stored = next(iter(self._index.store.passages([number])), None)
        if stored is None or stored.document not in self._documents:  # removed a moment ago
            return []
        hit = Hit(number, stored.passage, self._documents[stored.document])
        if hit.passage.is_tabular:
            return list(_in_row(hit))
        text = hit.passage.text
        sentences = [text[start:end] for start, end in sentence_spans(text)]
        if not any(map(read_statements, sentences)):
            return []
        earlier = [other.passage.text for other in self._index.neighbours(hit, _EARLIER_PASSAGES, 0)[:-1]]
        return [c for nth, one in enumerate(sentences) for c in _in_sentence(hit, one, earlier + sentences[:nth])]


def figure_of(reading: Reading) -> Figure:
    return Figure(abs(reading.value), reading.step, reading.unit, negative=reading.value < 0, scale=0)


def _in_sentence(hit: Hit, sentence: str, earlier: list[str]) -> Iterator[Candidate]:
    outer = reported_period(hit.document)
    if heading := period_of(hit.passage.heading):
        outer = heading.within(outer)
    running = next(
        (
            period
            for period in map(_main_period, filterfalse(_OUTLOOK.search, earlier[::-1]))
            if period.months in (3, 12)
        ),
        None,
    )
    if running and running.year in (None, outer.year) and running.quarter in (None, outer.quarter):
        outer = running.within(outer)
    around = f"{hit.passage.heading} {earlier[-1] if earlier else ''}"
    statements, is_row = read_statements(sentence), bool(_TABLE_ROW.search(hit.passage.text))
    latest = max((statement.period.year or 0 for statement in statements), default=0)
    for statement in statements:
        yield Candidate(
            hit,
            statement,
            resolved_period(statement, outer),
            frozenset(terms_of(around)),
            in_outlook=bool(_OUTLOOK.search(around)),
            is_latest=statement.period.year in (None, latest) and not statement.period.years_back,
            sentence=sentence,
            in_table=is_row,
            is_uncertain=is_row,
        )


_main_period = lru_cache(maxsize=8192)(main_period)


def _in_row(hit: Hit) -> Iterator[Candidate]:
    readings = hit.passage.readings
    figures = [figure_of(reading) for reading in readings]
    periods = [period_of(reading.column) for reading in readings]
    latest = max(period.year or 0 for period in periods)
    for reading, figure, period in zip(readings, figures, periods, strict=True):
        statement = _cell_statement(reading.label, reading.column)
        others = tuple(other for other in figures if other is not figure)
        if statement.role is Role.CHANGE:
            statement = replace(statement, direction=-1 if figure.negative else 0)
        yield Candidate(
            hit,
            replace(statement, figure=figure, period=period, others=others, loss=figure.negative),
            period.within(period_of(hit.passage.heading) or reported_period(hit.document)),
            frozenset(terms_of(hit.passage.heading)),
            in_table=True,
            is_latest=period.year in (None, latest),
        )


@lru_cache(maxsize=8192)
def _cell_statement(label: str, column: str) -> Statement:
    for mention in reversed(find_periods(column)):
        column = column[: mention.start] + column[mention.end :]
    label = re.sub(r"\((?:loss|expense|used in|benefit|deficit|\d)\w*\) ?", "", label, flags=re.IGNORECASE)
    *sections, row = re.split(r", (?=[A-Z])", label)
    if sections and (
        row.lower() in ("total", "basic", "diluted", "net") or (not find_measures(row) and find_measures(label))
    ):
        sections, row = [], label.replace(",", "")
    if not find_measures(row) and find_measures(column):  # a row for each company, and a column for each measure
        row = f"{row} {re.sub(r'[(].*?[)]', '', column)}"
    statement = read_open_statement(f"{row.replace(',', '')} was ")
    own, heading = _nouns(f"{row}; {column}"), _nouns("; ".join(sections))
    return replace(
        statement,
        closeness=dict.fromkeys(terms_of(" ".join(sections)), 0.4)
        | dict.fromkeys(own, 0.7)
        | {term: max(0.6, near) for term, near in statement.closeness.items()},
        qualifiers=own | (heading - _PARTS_OF_ACCOUNTS),
        role=Role.CHANGE if _CHANGE.search(column) or label.lower().startswith("changes in") else statement.role,
        forecast=bool(re.search("guidance|outlook|forecast", f"{label} {column}", re.IGNORECASE)),
        names=frozenset(),  # headings are full of capitals
        lead=(),
        previous=None,
    )


def _nouns(text: str) -> frozenset[str]:
    return (
        frozenset(term for token in tokenize(text, ()) if token.kind is Kind.CONTENT for term in token.terms)
        - _IN_ANY_COLUMN
    )
