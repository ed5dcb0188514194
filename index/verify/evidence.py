"""A reading together with the passage and the document that it stands in."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from truenib.index.fact import Fact
from truenib.index.facts.cells import series_of
from truenib.index.facts.reading import Reading
from truenib.index.language.figure import Figure
from truenib.index.language.formatting import write_in_full
from truenib.index.language.statement import Statement, read_statements
from truenib.index.language.tokens import tokenize
from truenib.index.store.records import Hit
from truenib.index.verify.claim import digest

_LONGEST_LABEL = 140


@dataclass(frozen=True, eq=False)
class Evidence:
    reading: Reading
    hit: Hit

    @property
    def statement(self) -> Statement | None:
        """How its sentence words it. None for a cell."""
        span = self.reading.span
        statements = read_statements(self.hit.passage.text) if span else ()
        return next((one for one in statements if (one.figure.start, one.figure.end) == span), None)

    @property
    def figure(self) -> Figure:
        reading = self.reading
        if statement := self.statement:
            return replace(statement.figure, negative=reading.value < 0)
        return Figure(abs(reading.value), reading.step, reading.unit, negative=reading.value < 0, scale=0)

    @property
    def fact(self) -> Fact:
        """A cell is cited alone, without the rest of its row."""
        fact, reading = self.hit.fact, self.reading
        if reading.span or reading.concept:
            return fact
        value = "-" * (reading.value < 0) + write_in_full(self.figure)
        label, title = reading.label[-_LONGEST_LABEL:], self.hit.passage.heading[:_LONGEST_LABEL]
        column = ", ".join(reading.columns)[-_LONGEST_LABEL:]
        text = f"{', '.join(filter(None, [label, column]))}: {value}{f' ({title})' if title else ''}".lstrip(": ")
        return Fact(text, replace(fact.source, cell=reading.cell or fact.source.cell))

    @cached_property
    def series(self) -> tuple[object, ...]:
        """Equal for the same thing in other periods and scenarios."""
        reading = self.reading
        if statement := self.statement:
            return self.hit.document.id, statement.phrase, statement.qualifiers, reading.key.measure
        return self.hit.document.id, reading.table, series_of(reading)

    @cached_property
    def terms(self) -> frozenset[str]:
        """Those that name it, with a measure under its usual name."""
        if statement := self.statement:
            return statement.phrase | statement.qualifiers
        return _terms_of(series_of(self.reading))

    @property
    def row_id(self) -> str:
        statement, reading = self.statement, self.reading
        names = sorted(statement.phrase) if statement else series_of(reading)
        return f"{document_id(self.hit.document.uri)}-{digest(names, reading.unit)}"

    @property
    def cell_id(self) -> str:
        key, reading = self.reading.key, self.reading
        place = [token.word for token in self.statement.tokens[: self.statement.own.stop]] if self.statement else ()
        sheet = (reading.cell or "").rpartition("!")[0]
        return (
            f"{self.row_id}-{digest(key.intervals[:1], int(key.scenario), sheet, reading.rows, reading.columns, place)}"
        )


@lru_cache(maxsize=16384)
def _terms_of(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(term for token in tokenize(", ".join(labels), ()) for term in token.terms)


def document_id(uri: str) -> str:
    return digest(uri)[:12]
