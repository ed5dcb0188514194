"""The cells of a sheet, dictionary-encoded by column, so that each distinct text is held and parsed once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from truenib.index.readers.limits import check_records

Line = tuple[int, list[str]]  # a row's number, and its cells from the first column on
Places = NDArray[np.intp]  # rows of a grid, counted from 0
Mask = NDArray[np.bool_]

_BATCH = 2000  # rows
_SAMPLED = 300


@dataclass(frozen=True)
class Texts:
    """One column."""

    distinct: list[str]  # stripped. The first is the empty text
    codes: NDArray[np.int32]

    def __getitem__(self, place: int) -> str:
        return self.distinct[int(self.codes[place])]

    def at(self, places: Places) -> Texts:
        """Without the texts that only other rows have."""
        codes = self.codes[places]
        used = np.bincount(codes, minlength=1) > 0
        used[0] = True
        distinct = [self.distinct[code] for code in np.flatnonzero(used).tolist()]
        return Texts(distinct, (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def where(self, test: Callable[[str], object]) -> Mask:
        """The filled cells that pass."""
        passed = np.array([False, *map(bool, map(test, islice(self.distinct, 1, None)))])
        return passed[self.codes]

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells, spread from top to bottom."""
        filled = self.codes[self.codes > 0]
        return [self.distinct[code] for code in filled[:: len(filled) // _SAMPLED + 1].tolist()]


class Grid:
    """Empty rows are left out, and `after_gap` marks the rows that followed one."""

    def __init__(self, lines: Iterable[Line]) -> None:
        books: list[defaultdict[str, int]] = []
        parts: list[list[NDArray[np.int32]]] = []
        numbers: list[int] = []
        gaps: list[bool] = []
        filled = _filled(lines)
        while batch := list(islice(filled, _BATCH)):
            columns = list(zip_longest(*(cells for _, cells, _ in batch), fillvalue=""))
            check_records(len(numbers) + len(batch), max(len(columns), len(books)))
            while len(books) < len(columns):
                books.append(defaultdict(count(1).__next__, {"": 0}))
                parts.append([np.zeros(len(numbers), np.int32)])
            columns += [("",) * len(batch)] * (len(books) - len(columns))
            for book, part, texts in zip(books, parts, columns, strict=True):
                part.append(np.fromiter(map(book.__getitem__, map(str.strip, texts)), np.int32, len(batch)))
            numbers += (number for number, _, _ in batch)
            gaps += (after_gap for _, _, after_gap in batch)
        self.columns = [Texts(list(book), np.concatenate(part)) for book, part in zip(books, parts, strict=True)]
        self.numbers = np.array(numbers, np.int32)
        self.after_gap = np.array(gaps, bool)
        self.widths = self.filled(range(len(self.columns)))

    def __len__(self) -> int:
        return len(self.numbers)

    def cells(self, place: int) -> dict[int, str]:
        """A row's filled cells, by column."""
        return {number: text for number, column in enumerate(self.columns) if (text := column[place])}

    def filled(self, columns: Iterable[int]) -> NDArray[np.int32]:
        """How many of these columns each row fills."""
        counts = np.zeros(len(self), np.int32)
        for number in columns:
            counts += self.columns[number].codes > 0
        return counts


def _filled(lines: Iterable[Line]) -> Iterator[tuple[int, list[str], bool]]:
    """Also whether each follows an empty row. Its number cannot tell, since a quoted field may span lines."""
    after_gap = False
    for number, cells in lines:
        if "".join(cells).strip():
            yield number, cells, after_gap
            after_gap = False
        else:
            after_gap = True
