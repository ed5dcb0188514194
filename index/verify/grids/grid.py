"""One table's cells by row and by column, and which of its rows are totals of which."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from truenib.index.facts.cells import timeless
from truenib.index.facts.dating import file_stem
from truenib.index.language.tokens import word_class
from truenib.index.language.words import WORD
from truenib.index.verify.evidence import Evidence

Labels = tuple[str, ...]

_TOTALS = word_class("totals")
_MOST_ROWS = 400


class Grid:
    def __init__(self, cells: Sequence[Evidence]) -> None:
        self.cells = cells
        self.rows: dict[Labels, list[Evidence]] = defaultdict(list)
        self.columns: dict[Labels, list[Evidence]] = defaultdict(list)
        for cell in cells:
            self.rows[cell.reading.rows].append(cell)
            self.columns[cell.reading.columns].append(cell)
        first = cells[0]
        names = (file_stem(first.hit.document.uri), *first.reading.captions)
        # Equal for the sheets or files that give one table for different periods or scenarios.
        self.family = tuple(filter(None, map(timeless, names)))

    @cached_property
    def repeats_labels(self) -> bool:
        return len({(cell.reading.rows, cell.reading.columns) for cell in self.cells}) < len(self.cells)

    @cached_property
    def members(self) -> dict[Labels, set[Labels]]:
        """For each row that its numbers show to be a total, the rows that add up to it."""
        votes: Counter[tuple[Labels, frozenset[Labels]]] = Counter()
        for column in self.columns.values() if len(self.rows) <= _MOST_ROWS else ():
            votes.update(_sums_in([cell for cell in column if not cell.reading.key.is_change]))
        found: dict[Labels, set[Labels]] = {}
        for (row, parts), count in votes.most_common():
            if names_a_total(row) or count > 1 or len(parts) > 2 or len(self.rows[row]) == 1:
                found.setdefault(row, set(parts))
        return found

    @cached_property
    def totals(self) -> set[Labels]:
        """By their numbers, by their labels, or as the parent of indented rows."""
        parents = {row[:length] for row in self.rows for length in range(1, len(row))}
        return {row for row in self.rows if row in self.members or row in parents or names_a_total(row)}

    def contains(self, total: Labels, row: Labels) -> bool:
        if total == row or total not in self.totals:
            return False
        if parts := self.members.get(total):
            return row in parts or any(self.members.get(part, ()) and row in self.members[part] for part in parts)
        above = total[:-1] if names_a_total(total) else total
        return row[: len(above)] == above

    def peers(self, row: Labels) -> list[Labels]:
        """The other rows of its rank: the other regions, for a region."""
        for parts in sorted(self.members.values(), key=len):
            if row in parts:
                return [other for other in self.rows if other in parts and other != row]
        alike = [other for other in self.rows if other != row and len(other) == len(row) and other not in self.totals]
        return [] if row in self.totals else [other for other in alike if other[:-1] == row[:-1]] or alike


def names_a_total(labels: Labels) -> bool:
    return any(not _TOTALS.isdisjoint(WORD.findall(label.lower())) for label in labels[-1:])


def adds_up(parts: Sequence[Evidence], total: Evidence) -> bool:
    """Within their rounding. Numbers so small that they might by chance do not count."""
    whole, step = total.reading.value, total.reading.step
    slack = step * len(parts) ** 0.5 if abs(whole) > 60 * step else step / 2
    is_telling = abs(whole) > 9 * step and sum(bool(one.reading.value) for one in parts) > 1
    return is_telling and abs(sum(one.reading.value for one in parts) - whole) <= slack


def _sums_in(column: list[Evidence]) -> list[tuple[Labels, frozenset[Labels]]]:
    """Totals under their parts, and then totals over them."""
    found = []
    for cells in (column, column[::-1]):
        open_rows: list[Evidence] = []  # those that no total has taken in yet
        for cell in cells:
            alike = [one for one in open_rows if one.reading.unit == cell.reading.unit]
            runs = (alike[start:] for start in range(max(0, len(alike) - 60), len(alike) - 1))
            is_candidate = cells is column or names_a_total(cell.reading.rows) or cell is column[0]
            is_parent = bool(alike) and alike[-1].reading.rows[:-1] == cell.reading.rows
            parts = next((run for run in runs if adds_up(run, cell)), None) if is_candidate or is_parent else None
            if parts and not (cell.is_a_result and any(one.is_a_result != cell.is_a_result for one in parts)):
                found.append((cell.reading.rows, frozenset(one.reading.rows for one in parts)))
                open_rows = [one for one in open_rows if one not in parts]
            open_rows.append(cell)
    return found
