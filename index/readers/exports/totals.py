"""The rows that sum up others. One that stayed among the records would count them twice.

Words alone do not settle it: "Total Fitness" and "All Saints School" are customers, and many totals have no label.
So a row's words, the cells that it leaves empty, and its arithmetic are weighed together.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from truenib.index.facts.export import Column, Days, Labels, Numbers
from truenib.index.language.lists import any_of
from truenib.index.language.tokens import word_class
from truenib.index.language.words import WORD
from truenib.index.readers.exports.grid import Mask, Places, Texts
from truenib.index.readers.exports.labels import identifies
from truenib.index.readers.tables.sections import TOTAL

_WHOLES = word_class("totals") | word_class("wholes")
_HINT = re.compile(rf"\b{any_of(_WHOLES)}\b", re.IGNORECASE)
_DISTINCTIVE = 200  # steps. A sum so large does not turn up by chance
_LEVELS = 40  # earlier totals from which a higher one may begin
_MOST_MEMBERS = 1000


class _Says(IntEnum):
    NOTHING = 0
    MAYBE = 1  # "All campaigns", "Group", "Total Fitness"
    LIKELY = 2  # "North total"
    TOTAL = 3  # and no other word


def totals_of(columns: Sequence[Column], texts: Sequence[Texts]) -> Mask:
    """`texts` has the cells of each column as printed: "Total" may stand under "Date"."""
    count = len(texts[0].codes)
    keys = [filled for column in columns if (filled := _filled(column)) is not None and filled.mean() >= 0.5]
    missing = len(keys) - np.sum(keys, axis=0) if keys else np.zeros(count, int)
    is_bare = (missing > 0) & (2 * missing >= len(keys))
    says = np.max([_said(column, own) for column, own in zip(columns, texts, strict=True)], axis=0)
    amounts = [column for column in columns if isinstance(column, Numbers) and column.unit != "%"]
    found: Mask = ((says == _Says.TOTAL) & ~_is_entry(columns, missing)) | (is_bare & (says > _Says.NOTHING))
    found |= (says == _Says.LIKELY) & ((missing > 0) | (len(keys) < 2))
    if len(keys) > 1:
        found |= missing == len(keys)  # numbers that belong to nothing
    if not amounts:
        return found
    sums = _Sums(amounts)
    is_suspect = is_bare | (says > _Says.NOTHING)
    at_edge = np.zeros(count, bool)
    at_edge[np.flatnonzero(~found)[[0, -1]] if (~found).any() else []] = True
    is_odd, is_striking = (missing > 0) | (says > _Says.NOTHING), (is_bare & (missing > 1)) | (says >= _Says.LIKELY)
    sums.mark_runs(found, is_suspect | at_edge, 3 - is_odd - is_striking)
    for column in columns:
        if isinstance(column, Labels) and 2 < len(column.values) <= _MOST_MEMBERS:
            sums.mark_member(found, column)
    return found


def _is_entry(columns: Sequence[Column], missing: NDArray[np.int64]) -> Mask:
    """A whole row with a code and a date of its own is a record, even if its supplier is called Total."""
    codes = [column for column in columns if isinstance(column, Labels) and identifies(column)]
    is_entry: Mask = (missing == 0) & bool(codes) & any(isinstance(column, Days) for column in columns)
    for column in codes[:1]:
        is_entry &= np.array([not value.isalpha() for value in column.values])[column.codes]
    return is_entry


def _filled(column: Column) -> Mask | None:
    if isinstance(column, Labels):
        return column.codes >= 0
    return ~np.isnat(column.days) if isinstance(column, Days) else None


def _said(column: Column, texts: Texts) -> NDArray[np.int8]:
    codes = np.arange(len(texts.distinct))
    if isinstance(column, Numbers | Days):
        codes = np.unique(texts.codes[np.isnan(column.numbers if isinstance(column, Numbers) else column.days)])
    says = np.zeros(len(texts.distinct), np.int8)
    for code in codes.tolist():
        if _HINT.search(text := texts.distinct[code]):
            says[code] = _says(text)
    return says[texts.codes]


def _says(text: str) -> _Says:
    words = WORD.findall(text.lower()) or [""]
    if found := TOTAL.search(" ".join(words)):
        if len(words) == len(found[0].split()) or " ".join(words) in ("sub total", "sub totals"):
            return _Says.TOTAL
        return _Says.LIKELY if found.start() or found[0].split()[0] != "total" else _Says.MAYBE
    return _Says.MAYBE if words[0] in word_class("totals") or _WHOLES.issuperset(words) else _Says.NOTHING


class _Sums:
    def __init__(self, amounts: list[Numbers]) -> None:
        self._printed = np.column_stack([column.numbers for column in amounts])
        self._values = np.nan_to_num(self._printed)
        self._steps = np.array([column.step for column in amounts])

    def mark_runs(self, found: Mask, is_suspect: Mask, fewest: NDArray[np.int64]) -> None:
        """Marks the suspects that equal the records above them since an earlier total, or those below up to the next.

        `fewest` is how many records each must sum up: one if it looks like a total, and three if like any other row.
        """
        running = np.cumsum(self._values * ~found[:, None], axis=0)
        counted = np.cumsum(~found)
        marked, marked_count = np.zeros(len(self._steps)), 0
        starts = [(marked, 0)]  # the sum and the count of the records above each total
        places: Places = np.flatnonzero(found | is_suspect)
        breaks = np.r_[np.flatnonzero(found | (fewest == 1)), len(found)]
        for place in places.tolist():
            own = self._values[place] * (not found[place])
            above, count = running[place] - marked - own, counted[place] - marked_count - (not found[place])
            if not found[place]:
                runs = [(above - total, count - rows) for total, rows in [starts[0], *starts[1:][-_LEVELS:]]]
                for end in {breaks[np.searchsorted(breaks, place, "right")] - 1, len(found) - 1}:
                    runs.append((running[end] - running[place], counted[end] - counted[place]))
                if not self._is_total(place, runs, int(fewest[place]), len(starts) > 1):
                    continue
                found[place], marked, marked_count = True, marked + own, marked_count + 1
            starts.append((above, count))

    def _is_total(self, place: int, runs: list[tuple[NDArray[np.float64], int]], fewest: int, is_usual: bool) -> bool:
        """`is_usual` if the table has other totals, so that one of a single row is to be expected."""
        sums, counts = np.array([total for total, _ in runs]), np.array([rows for _, rows in runs])
        is_odd = fewest < 3
        sums, counts = (one[counts >= (1 if is_usual and is_odd else fewest)] for one in (sums, counts))
        row = self._printed[place]
        is_given = ~np.isnan(row) & (row != 0)
        agrees = self._agree(sums, row, counts) & is_given
        is_all = (agrees.sum(axis=1) == is_given.sum()) & is_given.any()
        is_distinctive = (agrees & (np.abs(row) >= _DISTINCTIVE * self._steps)).any(axis=1)
        if is_odd:
            return bool((is_all | (is_distinctive & (counts > 1))).any())
        # A row like any other, such as "UK" under its regions. Round budgets add up by chance, so digits must agree.
        is_unround = (agrees & (np.abs(row) >= 1e3 * self._steps) & (np.round(row / self._steps) % 50 != 0)).any(axis=1)
        return bool(((is_all & is_distinctive & (is_given.sum() > 1)) | is_unround).any())

    def mark_member(self, found: Mask, column: Labels) -> None:
        """Marks a value such as "All ages" or "UK", whose rows hold as much as those of all the others."""
        rows = ~found & (column.codes >= 0)
        codes, size = column.codes[rows], len(column.values)
        own = np.column_stack([np.bincount(codes, values, size) for values in self._values[rows].T]).astype(float)
        counts = np.bincount(codes, minlength=size)
        agrees = self._agree(own.sum(axis=0) - own, own, np.full(size, len(codes))) & (own != 0)
        is_sure = (agrees & (np.abs(own) >= 1e3 * self._steps) & (np.round(own / self._steps) % 50 != 0)).any(axis=1)
        for code in np.flatnonzero(agrees.any(axis=1) & (counts > 1) & (np.count_nonzero(counts) > 2)).tolist():
            if is_sure[code] or _says(column.values[code]) > _Says.NOTHING:
                found |= column.codes == code

    def _agree(self, sums: NDArray[np.float64], row: NDArray[np.float64], counts: NDArray[np.int64]) -> Mask:
        """Each of the rows was rounded. Small numbers are counts, which add up exactly."""
        slack = np.where(np.abs(row) >= _DISTINCTIVE * self._steps, np.minimum(np.sqrt(counts), 3)[:, None], 0.1)
        agrees: Mask = np.abs(sums - row) <= slack * self._steps + 1e-12 * np.abs(row)
        return agrees
