"""Which labels stand over a row: section headings, rows that it is indented under, and cells that carry down."""

from __future__ import annotations

import re
from collections import Counter, deque
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice

from truenib.index.readers.blocks import Cell, Layout, Row
from truenib.index.readers.tables.units import wording
from truenib.index.readers.tables.values import Value, is_period

TOTAL = re.compile(r"^(?:grand |sub-?)?totals?\b|\b(?:sub-?)?total$", re.IGNORECASE)
_OF_ITEMS = re.compile(
    r"\b(?:expenses?|expenditure|costs?|overheads|revenues?|sales|other income)\b(?!.*\b(?:by|per|of net)\b)",
    re.IGNORECASE,
)
RESULT = re.compile(
    r"(?:gross|operating|net) \(?(?:profit|margin|income|loss|earnings|surplus|deficit|expenditure)\b|"
    r"(?:adj\S+ )?ebit|"
    r"\(?(?:income|loss|earnings|profit)\)?(?: \(?\w+\)?)? (?:from operations|before)\b",
    re.IGNORECASE,
)
_CASH_FLOW = re.compile(r"net cash|cash (?:generated|provided|used)\b.* activities", re.IGNORECASE)
_PART_OF_ROW_ABOVE = re.compile(r"(?:of which|o/w|thereof)\b", re.IGNORECASE)
_ABOUT_ROW_ABOVE = re.compile(
    r"(?:as a )?(?:%|percent(?:age)?) (?:of|change|growth)|(?:yoy |y/y )?(?:growth|change)(?: \(?%\)?)?$", re.I
)
_DEEPEST = 12
_MOST_ITEMS = 12
_INDENTS_A_COLUMN = 1000


@lru_cache(maxsize=4096)
def sums_up(name: str) -> bool:
    return bool(TOTAL.search(name) or RESULT.match(name))


@dataclass(slots=True)
class _Open:
    """A label that may hold for rows further down."""

    text: str
    level: float
    is_heading: bool  # it has no values of its own
    is_outer: bool = False  # it holds sections that are not indented
    is_indented: bool = False  # what it holds is
    is_totalled: bool = False
    rows: int = 0
    total: float = 0.0  # of their first values

    @property
    def name(self) -> str:
        return wording(self.text)


class Outline:
    """Takes the body's rows in order."""

    def __init__(self, body: list[Row], layout: Layout, carries_down: bool) -> None:
        self._layout, self._carries_down = layout, carries_down
        self._tolerance = 1.5 if layout is Layout.DRAWN else 0.0
        self._open: list[_Open] = []
        self._headings = Counter(wording(row.cells[0].text).lower() for row in body if len(row.cells) == 1)
        self._totals = {wording(row.cells[0].text).lower() for row in body} if self._headings else set()
        self._gaps_part = 2 * sum(row.after_gap for row in body) <= len(body)  # some tables space out every row
        self._row_above = ""
        self._rows = 0
        self._numbers: deque[float] = deque(maxlen=_MOST_ITEMS)  # the first value of each row, nearest first
        self._has_untotalled = False  # a section has ended without a total

    def heading(self, label: Cell) -> None:
        level, name = self._level(label), wording(label.text).lower()
        last = self._open[-1] if self._open else None
        is_straight_under = last and last.is_heading and not last.rows and level <= last.level + self._tolerance
        if last and is_straight_under and self._holds_sections(last, name):
            last.is_outer, last.level = True, min(level, last.level)
            while len(self._open) > 1 and self._open[-2].level >= last.level - self._tolerance:
                del self._open[-2]
        while self._open and self._ends_at_heading(self._open[-1], level, name):
            self._close()
        self._push(_Open(label.text, level, is_heading=True))
        self._row_above = ""

    def row(self, labels: list[Cell], first: Value | None, after_gap: bool) -> list[str]:
        """The labels that stand over these, outermost first."""
        if after_gap and self._gaps_part:
            self._end_at_gap()
        self._rows += 1
        name = wording(labels[-1].text) if labels else "Total"
        if self._row_above and len(labels) == 1 and (_ABOUT_ROW_ABOVE.match(name) or _PART_OF_ROW_ABOVE.match(name)):
            above = [held.text for held in self._open]
            return above if above[-1:] == [self._row_above] else [*above, self._row_above]
        level = self._level(labels[0]) if labels else self._open[0].level if self._open else 0.0
        number = first.number if first and not first.percent else 0.0
        is_sum = self._sums_rows_above(number)
        ended, summed = self._make_way(name, level, first, is_labelled=bool(labels))
        above = [held.text for held in self._open]
        if summed:
            summed.total, summed.is_totalled = number, True
            if not (summed.is_indented and self._layout is Layout.GRID and level > summed.level):
                self._close()
        elif section := next((held for held in reversed(self._open[-1:]) if held.is_heading), None):
            section.is_indented |= level > section.level + self._tolerance
            section.rows += 1
            section.total += number
        # Only a grid's indents are exact enough, and a total under its items is the parent of nothing.
        if self._layout is Layout.GRID and not (summed or (ended and sums_up(name))):
            outer = labels[:-1] if self._carries_down else []
            for label in outer if is_sum else [*outer, *labels[-1:]]:
                self._push(_Open(label.text, self._level(label), is_heading=False))
        self._row_above = labels[-1].text if labels else ""
        return above

    def end_parents(self) -> None:
        while self._open and not self._open[-1].is_heading:
            self._close()

    def _sums_rows_above(self, number: float) -> bool:
        is_sum = bool(number) and any(
            abs(total - number) < 1e-6 for total in islice(accumulate(self._numbers), 1, None)
        )
        self._numbers.extendleft(filter(None, [number]))
        return is_sum

    def _make_way(self, name: str, level: float, first: Value | None, is_labelled: bool) -> tuple[bool, _Open | None]:
        """Closes what does not hold for this row. Says if it ends a run of items, and which section it totals."""
        is_total, ended = bool(TOTAL.search(name)), False
        while self._open:
            last = self._open[-1]
            deeper = level > last.level + self._tolerance
            if not last.is_heading:
                if is_labelled and deeper and not (sums_up(name) and level - last.level < _INDENTS_A_COLUMN / 2):
                    return False, None
                ended = last.level > level
            elif not last.rows:
                is_outdented = self._layout is Layout.GRID and 0 < last.level - level < _INDENTS_A_COLUMN / 2
                if not is_outdented:  # a heading may be centred
                    last.level = min(level, last.level)
                    return False, None
            elif _CASH_FLOW.match(name):  # it sums up more than the section just above
                ended = True
            elif is_total or name.lower() == last.name.lower():
                if self._is_total_of(last, name, first, is_inside=deeper or not is_labelled):
                    return True, last
                if last.is_outer:
                    return True, None
                ended = True
            elif _OF_ITEMS.search(last.name) and RESULT.match(name) and not (deeper and self._layout is Layout.GRID):
                ended = True
            elif deeper or not (last.is_indented or level < last.level - self._tolerance):
                return ended, None
            else:
                ended = True
            self._close()
        return ended, None

    def _is_total_of(self, section: _Open, name: str, first: Value | None, is_inside: bool) -> bool:
        """A last row that says "Total" may be the whole table's."""
        words, named = set(section.name.lower().split()), set(TOTAL.sub("", name.lower()).split())
        outer = [held for held in self._open if held is not section and held.is_heading]
        if words == named:
            return True
        if any(set(held.name.lower().split()) == named for held in outer):
            return False
        if section.is_totalled:
            return is_inside
        if first and abs(first.number - section.total) <= section.rows * 10**-first.decimals / 2:
            return True
        if section.is_outer:
            return False
        if is_inside or words <= named or section.rows + 1 >= self._rows:
            return True
        return not named and not self._has_untotalled

    def _holds_sections(self, outer: _Open, inner: str) -> bool:
        """One heading straight under another, with no indent, is inside it only if the table bears that out."""
        return self._headings[inner] > 1 or is_period(outer.name) or f"total {outer.name.lower()}" in self._totals

    def _ends_at_heading(self, held: _Open, level: float, name: str) -> bool:
        if level > held.level + self._tolerance:
            is_flat = held.is_heading and held.rows and not held.is_indented and not held.is_outer
            return bool(is_flat) and self._layout is not Layout.GRID
        if held.is_outer and level >= held.level - self._tolerance:
            return is_period(held.name) and is_period(name)
        return True

    def _end_at_gap(self) -> None:
        self._row_above = ""
        flat = [n for n, held in enumerate(self._open) if held.rows and not held.is_indented and not held.is_outer]
        while flat and len(self._open) > flat[0]:
            self._close()

    def _push(self, label: _Open) -> None:
        if len(self._open) < _DEEPEST:
            self._open.append(label)

    def _close(self) -> None:
        closed = self._open.pop()
        if closed.is_heading:
            self._has_untotalled |= closed.rows > 0 and not closed.is_totalled
            if self._open and self._open[-1].is_heading:
                outer = self._open[-1]
                outer.rows, outer.total = outer.rows + 1, outer.total + closed.total
                outer.is_indented |= closed.level > outer.level + self._tolerance

    def _level(self, label: Cell) -> float:
        if self._layout is Layout.GRID:
            return label.left * _INDENTS_A_COLUMN + label.indent
        return label.left if self._layout is Layout.DRAWN else 0.0
