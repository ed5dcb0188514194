"""A reading together with the passage that it stands in, or with the readings that it is calculated from."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from truenib.index.fact import LONGEST_FACT, Fact
from truenib.index.facts.cells import series_of
from truenib.index.facts.reading import Reading
from truenib.index.language.figure import PERCENT, POINTS, Figure
from truenib.index.language.formatting import write_in_full
from truenib.index.language.intervals import Interval
from truenib.index.language.statement import Statement, read_statements
from truenib.index.language.tokens import tokenize
from truenib.index.store.records import Hit
from truenib.index.verify.claim import digest

if TYPE_CHECKING:
    from truenib.index.verify.exports.selection import Selection

_LONGEST_LABEL = 140
A_RESULT = re.compile(
    r"profit|surplus|earnings|ebit|result|contribution|net income|cash ?flow|margin|return", re.IGNORECASE
)


class Operation(Enum):
    SUM = auto()
    COUNT = auto()
    AVERAGE = auto()
    DIFFERENCE = auto()
    GROWTH = auto()
    COMPOUND_GROWTH = auto()
    SHARE = auto()
    RATIO = auto()
    COMPLEMENT = auto()


CHANGES = (Operation.DIFFERENCE, Operation.GROWTH, Operation.COMPOUND_GROWTH)


@dataclass(frozen=True, slots=True, eq=False)
class Expression:
    """How a value follows from other readings, or from the rows of an export."""

    operation: Operation
    operands: tuple[Evidence, ...]
    error: float = 0  # how far the rounding of its inputs may have moved it
    periods: float = 1  # over which it averages or compounds
    selection: Selection | None = None


@dataclass(frozen=True, eq=False)
class Evidence:
    reading: Reading
    hit: Hit
    expression: Expression | None = None  # None for what a source prints

    @property
    def inputs(self) -> tuple[Evidence, ...]:
        """The printed readings, and the selections of rows, that it rests on."""
        operands = self.expression.operands if self.expression else ()
        return tuple(dict.fromkeys(one for operand in operands for one in operand.inputs)) or (self,)

    @property
    def error(self) -> float:
        """A count or a price is exact. A figure in thousands, or a rate, has been rounded."""
        reading = self.reading
        if self.expression:
            return self.expression.error
        return reading.step / 2 if reading.step > 1 or reading.unit in (PERCENT, POINTS) else 0

    @cached_property
    def is_a_result(self) -> bool:
        """It may be a loss."""
        reading = self.reading
        names = [reading.key.measure] if reading.span else [*reading.rows[-1:], *reading.columns, reading.key.measure]
        return any(A_RESULT.search(name) for name in names)

    @property
    def period(self) -> Interval | None:
        """A row for an event, such as a campaign's launch, counts in its table's period."""
        intervals = self.reading.key.intervals
        return None if not intervals else intervals[-1] if intervals[0].day and not self.reading.span else intervals[0]

    @cached_property
    def table_id(self) -> tuple[int, int | None]:
        return self.hit.document.id, None if self.reading.span else self.reading.table

    @cached_property
    def statement(self) -> Statement | None:
        """How its sentence words it. None for a cell."""
        span = self.reading.span
        statements = read_statements(self.hit.passage.text) if span else ()
        return next((one for one in statements if (one.figure.start, one.figure.end) == span), None)

    @cached_property
    def figure(self) -> Figure:
        reading = self.reading
        if statement := self.statement:
            return replace(statement.figure, negative=reading.value < 0)
        error = self.expression.error if self.expression else 0
        return Figure(abs(reading.value), reading.step, reading.unit, negative=reading.value < 0, scale=0, error=error)

    @property
    def fact(self) -> Fact:
        """A cell is cited alone, without the rest of its row."""
        fact, reading = self.hit.fact, self.reading
        if self.expression and self.expression.selection:
            return Fact(
                f"{fact.text}: {'-' * (reading.value < 0)}{write_in_full(self.figure)}"[:LONGEST_FACT], fact.source
            )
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
    def lines(self) -> tuple[object, object]:
        """Its column and its row. A sentence's column is all that its document says of that measure and period."""
        reading, key, hit = self.reading, self.reading.key, self.hit
        when = (tuple(interval[:2] for interval in key.intervals[:1]), key.scenario)
        if reading.span:
            thing = (key.measure or hit.id, key.is_change, key.adjusted, key.per_share, reading.unit)
            return (hit.document.id, thing, when), (hit.id, when, reading.unit)
        return (hit.document.id, reading.table, reading.columns, when), (hit.id, when, reading.unit)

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
        if expression := self.expression:
            parts = [one.cell_id for one in expression.operands if expression.operation is not Operation.SUM]
            return f"{self.row_id}-{digest(key.intervals[:1], int(key.scenario), expression.operation.name, parts)}"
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
