"""Finds the rows of long exports by their words. They have no passages, so their columns are searched instead."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from truenib.index.fact import LONGEST_FACT, Fact, Source
from truenib.index.facts.export import Column, Days, Export, Labels, Numbers
from truenib.index.language.periods import Period, find_periods, without_periods
from truenib.index.language.words import terms_of
from truenib.index.readers.tables.values import with_unit
from truenib.index.search.query import LONGEST_QUERY, MOST_TERMS
from truenib.index.store.records import StoredDocument
from truenib.index.store.store import Store

LEAST_COVERAGE = 0.6  # of the query's terms, in a row or in its headings
_DOCUMENTS_KEPT = 2


@dataclass(frozen=True, slots=True)
class Matches:
    facts: list[Fact]
    is_exact: bool  # these are all the rows that hold every term, as for an order's number


class RecordSearch:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._exports = lru_cache(maxsize=_DOCUMENTS_KEPT)(store.exports)  # a document's id is never used again

    def search(self, text: str, limit: int, documents: Iterable[StoredDocument]) -> Matches:
        """The newest document's rows first. A period in the text only says which of the rows to prefer."""
        text = text[:LONGEST_QUERY]
        periods = [mention.period for mention in find_periods(text)]
        terms = list(dict.fromkeys(terms_of(without_periods(text)) or terms_of(text)))[:MOST_TERMS]
        facts: list[Fact] = []
        is_exact = True
        for document in sorted((one for one in documents if one.records), key=lambda one: -one.id):
            holding = self._labels_holding(document.id, terms)
            if not holding and not any(map(_amount, terms)):
                continue
            for number, export in enumerate(self._exports(document.id)):
                rows, coverage = _rows_holding(export, document.title, terms, holding[number])
                if coverage >= LEAST_COVERAGE:
                    rows = _preferred(export, rows, periods)
                    is_exact &= coverage == 1 and len(facts) + len(rows) <= limit
                    facts += (_fact(document, export, row) for row in rows[: limit - len(facts)].tolist())
            if len(facts) >= limit:
                break
        return Matches(facts, is_exact)

    def _labels_holding(self, document: int, terms: list[str]) -> dict[int, dict[tuple[str, int], list[int]]]:
        """By export, and then by term and column, the codes of the values that hold the term."""
        holding: dict[int, dict[tuple[str, int], list[int]]] = defaultdict(dict)
        for export, column, lines in self._store.export_terms(document):
            for term in terms:
                code, reached, codes = 0, 0, []
                for found in re.finditer(re.escape(f" {term} "), lines):
                    code, reached = code + lines.count("\n", reached, found.start()), found.start()
                    codes.append(code)
                if codes:
                    holding[export][term, column] = codes
        return holding


def _rows_holding(
    export: Export, title: str, terms: list[str], labels: dict[tuple[str, int], list[int]]
) -> tuple[NDArray[np.intp], float]:
    """The rows with every term that any row has, and the share of the terms that they and their headings hold."""
    headings = set(terms_of(" ".join([title, *export.captions, *(column.name for column in export.columns)])))
    rows, found = np.ones(len(export.rows), bool), set()
    for term in () if export.has_readings else set(terms) - headings or terms:
        own = np.zeros(len(export.rows), bool)
        for number, column in enumerate(export.columns):
            if isinstance(column, Labels) and (codes := labels.get((term, number))):
                own |= np.isin(column.codes, codes)
            elif isinstance(column, Numbers) and (amount := _amount(term)):
                own |= np.abs(column.numbers) == amount
        if own.any():
            rows &= own
            found.add(term)
    covered = found | headings.intersection(terms)
    # Where a number is in no row, the other words only say what was looked for.
    if not found or any(term[0].isdigit() for term in set(terms) - covered):
        return np.zeros(0, np.intp), 0.0
    return np.flatnonzero(rows), len(covered) / len(terms)


def _amount(term: str) -> float | None:
    with suppress(ValueError):
        return float(term) if term[0].isdigit() else None
    return None


def _preferred(export: Export, rows: NDArray[np.intp], periods: list[Period]) -> NDArray[np.intp]:
    dates = next((column.days[rows] for column in export.columns if isinstance(column, Days)), None)
    if dates is None or not periods:
        return rows
    period, months = periods[0], dates.astype("M8[M]")
    count = months.astype(np.int64)  # since 1970
    parts = ((period.year, count // 12 + 1970), (period.month, count % 12 + 1), (period.day, (dates - months) + 1))
    agrees = np.all([own.astype(np.int64) == said if said else ~np.isnat(dates) for said, own in parts], axis=0)
    return rows[agrees] if agrees.any() else rows


def _fact(document: StoredDocument, export: Export, row: int) -> Fact:
    cells = ((_shown(column, row), column.name) for column in export.columns)
    text = "; ".join(f"{text} ({name})" if name else text for text, name in cells if text)
    text = text if len(text) <= LONGEST_FACT else f"{text[: LONGEST_FACT - 1]}…"
    number, first, last = int(export.rows[row]), export.columns[0].letter, export.columns[-1].letter
    line, cell = (None, f"{export.sheet}!{first}{number}:{last}{number}") if export.sheet else (number, None)
    return Fact(text, Source(document.uri, document.title, document.date, line, None, cell, False))


def _shown(column: Column, row: int) -> str:
    if isinstance(column, Labels):
        return column.values[column.codes[row]] if column.codes[row] >= 0 else ""
    if isinstance(column, Days):
        return "" if np.isnat(day := column.days[row]) else str(day)[: 7 if column.is_monthly else None]
    assert isinstance(column, Numbers)
    if math.isnan(number := float(column.numbers[row])):
        return ""
    decimals = min(max(0, round(-math.log10(column.step))), 4)
    return with_unit(f"{abs(number):,.{decimals}f}", column.unit, number < 0)
