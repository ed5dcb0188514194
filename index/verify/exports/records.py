"""An export, with what a sentence may call its rows, its columns and their values."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from truenib.index.facts.dating import file_stem, named_period
from truenib.index.facts.export import Column, Days, Export, Labels, Numbers
from truenib.index.facts.kinds import kind_of
from truenib.index.language.currencies import CURRENCIES
from truenib.index.language.figure import is_currency
from truenib.index.language.intervals import Calendar, Interval, locate
from truenib.index.language.periods import is_period, period_of
from truenib.index.language.words import COMPOUND, WORD, terms_of
from truenib.index.store.records import StoredDocument
from truenib.index.verify.arithmetic.question import cue_words
from truenib.index.verify.doubts import COSTS, INCOME

MONEY = INCOME | COSTS | frozenset(terms_of("value worth amount dollars pounds euros money fees billings payroll pay"))
_MONEY_NAMES = MONEY | frozenset(terms_of("price salary total amt vat"))
_OF_FILES, _IDENTIFYING = (frozenset(terms_of(" ".join(cue_words(name)))) for name in ("of_files", "identifying"))
_MOST_VALUES = 50_000  # in a column whose values are looked for by their words
_ABBREVIATIONS = {
    "inv": "invoice",
    "txn": "transaction",
    "emp": "employee",
    "opp": "opportunity",
    "appt": "appointment",
}
_EPOCH = 12 * 1970

Value = tuple[Labels, int]  # a column, and the code of one of its values


class Timeline:
    """When each row happened."""

    def __init__(self, column: Column, first: NDArray[np.int64], last: NDArray[np.int64]) -> None:
        """The first and last month of each row's period, or -1."""
        self.column, self._first, self._last = column, first, last
        dated = last >= 0
        self.span = Interval(int(first[dated].min()), int(last[dated].max()))
        self.is_complete = not isinstance(column, Days) or not column.unread
        self._months = np.unique(last[dated])
        self._is_dense = len(last) > 8 * self.span.months
        self._edges = 0.0, 0.0  # how much of its first and of its last month lies outside it
        if isinstance(column, Days) and not column.is_monthly:
            days = column.days[dated].astype("datetime64[D]")
            start, end = days.min(), days.max()
            slack = max(4.0, 4 * 30.4 * self.span.months / len(days))  # a weekend, or a few usual gaps
            before, after = start - start.astype("datetime64[M]"), (end.astype("datetime64[M]") + 1) - end
            self._edges = before.astype(int) / slack, (after.astype(int) - 1) / slack

    def mask(self, interval: Interval) -> NDArray[np.bool_]:
        return (self._first >= interval.first) & (self._last <= interval.last)

    def covers(self, interval: Interval) -> bool:
        """An export that begins in mid-month, or lacks a month, gives no total for a period that holds it."""
        span, inside = self.span, self.mask(interval)
        is_cut = (interval.first == span.first and self._edges[0] > 1) or (
            interval.last == span.last and self._edges[1] > 1
        )
        straddles = ((self._last >= interval.first) & (self._first <= interval.last) & ~inside).any()
        if interval.day or is_cut or straddles or not span.first <= interval.first <= interval.last <= span.last:
            return False
        present = ((self._months >= interval.first) & (self._months <= interval.last)).sum()
        return not (self._is_dense and isinstance(self.column, Days)) or present == interval.months


class Records:
    def __init__(self, export: Export, document: StoredDocument, calendar: Calendar) -> None:
        self.export, self.document, self.size = export, document, len(export.rows)
        self.labels = [column for column in export.columns if isinstance(column, Labels)]
        self.numbers = [column for column in export.columns if isinstance(column, Numbers)]
        self.name = " ".join([file_stem(document.uri), *export.captions])
        self._dated_by = (named_period(document.title, document.uri), *map(period_of, export.captions))
        self.calendar = calendar

    @cached_property
    def issued(self) -> Interval | None:
        return next(iter(locate(tuple(filter(None, self._dated_by)), self.calendar)), None)

    @cached_property
    def key_column(self) -> Labels | None:
        """ "Order no.", which repeats where an order has several lines."""
        for column in self.labels[:3]:
            is_named = (_IDENTIFYING - {"name"}).intersection(terms_of(column_name(column))) or re.search(
                r"#|\bno\b", column_name(column)
            )
            has_codes = all(re.search(r"\d{3}", value) and not is_period(value) for value in column.values[:20])
            if (is_named or has_codes) and len(column.values) > self.size / 8:
                return column
        return None

    @cached_property
    def nouns(self) -> frozenset[str]:
        return frozenset(terms_of(" ".join(self.naming_words)))

    @cached_property
    def naming_words(self) -> list[str]:
        """What a row is: an order, an employee."""
        named = [column_name(self.key_column)] if self.key_column else []
        named += [column_name(one) for one in self.labels[:1] if len(one.values) == self.size and not named]
        words = " ".join([*named, file_stem(self.document.uri), self.export.sheet])
        plain = (
            word
            for word in COMPOUND.findall(_spaced(words).replace("-", " "))
            if len(word) > 2 and not is_period(f"{word} 2000")
        )
        found = [word for word in plain if not (_OF_FILES | _IDENTIFYING).issuperset(terms_of(word))]
        return list(dict.fromkeys(_ABBREVIATIONS.get(word, word) for word in found))

    @cached_property
    def money(self) -> list[Numbers]:
        """Where no name or sign tells, a column of currencies shows that there is some."""
        bare = [one for one in self.numbers if not one.unit]
        named = [one for one in bare if _MONEY_NAMES.intersection(terms_of(column_name(one)))]
        has_currencies = any(one.values and one.values[0].upper() in CURRENCIES for one in self.labels)
        return [one for one in self.numbers if is_currency(one.unit) or one in named] or bare * has_currencies

    @cached_property
    def is_snapshot(self) -> bool:
        """A staff list is of one moment, whatever dates it holds. A list of orders is of a period."""
        words = WORD.findall(
            f"{self.name} {column_name(self.key_column) if self.key_column else ''}s".lower().replace("_", " ")
        )
        is_of_people = any(word.startswith(("employee", "member", "tenant", "asset")) for word in words)
        return kind_of(None, "", words) == "balance" or (is_of_people and kind_of(None, "", words) != "flow")

    @cached_property
    def is_daily(self) -> bool:
        """Its dates are those of events, and not one for each week or month."""
        dated = (one for one in self.export.columns if isinstance(one, Days) and not one.is_monthly)
        gaps = (np.diff(np.sort(one.days[~np.isnat(one.days)]).astype("datetime64[D]")).astype(int) for one in dated)
        return any(len(one) > 3 and one.max() - one.min() > 3 for one in gaps)

    @cached_property
    def timelines(self) -> list[Timeline]:
        found = []
        for column in self.export.columns:
            if isinstance(column, Days) and not (missing := np.isnat(column.days)).all():
                months = np.where(missing, -1, column.days.astype("datetime64[M]").astype(np.int64) + _EPOCH)
                found.append(Timeline(column, months, months))
            elif isinstance(column, Labels) and 0 < len(column.values) < 200 and all(map(is_period, column.values)):
                around = tuple(filter(None, self._dated_by))
                spans = [locate((*around, period_of(value)), self.calendar)[:1] for value in column.values]
                if all(span and span[0].has_year and not span[0].day for span in spans):
                    ends = np.array([*(span[0][:2] for span in spans), (-1, -1)])[column.codes]
                    found.append(Timeline(column, ends[:, 0], ends[:, 1]))
        return found

    @cached_property
    def values(self) -> dict[str, list[tuple[tuple[str, ...], Value]]]:
        """The values of its text columns, as terms, under their first term."""
        found: dict[str, list[tuple[tuple[str, ...], Value]]] = defaultdict(list)
        dates = [timeline.column for timeline in self.timelines]
        for column in self.labels:
            is_free_text = sum(map(len, column.values[:20])) > 60 * len(column.values[:20])
            if len(column.values) <= _MOST_VALUES and column not in dates and not is_free_text:
                for code, value in enumerate(column.values):
                    if terms := tuple(terms_of(value)) or (value.lower(),):
                        found[terms[0]].append((terms, (column, code)))
        return found


@lru_cache(maxsize=4096)
def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def column_name(column: Column) -> str:
    """ "net_value" and "NetValue" as words."""
    return _spaced(column.name)
