"""Which columns name a row, which gives its unit, and which hold numbers that are no amounts."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from truenib.index.readers.blocks import Cell
from truenib.index.readers.tables.columns import Column, Columns
from truenib.index.readers.tables.kinds import is_unit, kind_of, names_money
from truenib.index.readers.tables.units import UNIT_HEADING
from truenib.index.readers.tables.values import is_period, is_placeholder, mentions_period, value_of

IDENTIFIER = re.compile(
    r"(?:^|[ _])(?:id|ref|zip|code|postcode|phone|sku|cik|exhibit|page|notes?|(?<=\w[ _])(?:no\.?|number)|"
    r"(?<!to[ _])date)$",
    re.IGNORECASE,
)
SERIAL = re.compile(r"#|(?:s[rl]?\.? ?)?no\.?|s[rl]\.?|rank|item|", re.IGNORECASE)
_REMARK_HEADING = re.compile(r"comment|note|remark|status|\brag\b|trend|source|explanation|reason|action", re.I)
_STATES_FIGURE = re.compile(r"^\d|\d ?%|[$€£₹] ?\d")
_ANSWERS = {"yes", "no", "y", "n", "true", "false"}
_LONGEST_NAME = 60
_SAMPLED = 200
_SHORTEST_LIST = 20


@dataclass(frozen=True, slots=True)
class Labels:
    leading: list[int]  # on the left, outermost first
    dates: list[int]  # where the rows are periods or events
    numbered: Literal["", "code", "serial"]  # what a first column holds that is no name: "Route 22", or 1, 2, 3
    further: list[int]  # a row's channel or owner
    unit: int | None
    no_amounts: set[int]
    carry_down: bool  # an empty label repeats the one above. In a long list with a few gaps, it is only missing

    def taken_from(self, placed: dict[int, Cell], first_heading: str) -> tuple[list[Cell], list[str]]:
        """Takes a row's labels out of its cells: those on the left, and the date and code that follow them."""
        leading = [placed.pop(number) for number in self.leading if number in placed]
        after = [placed.pop(number).text for number in self.dates if number in placed]
        if self.numbered and (code := placed.pop(0, None)):
            if not leading:
                return [code], after
            if self.numbered == "code":
                after.append(f"{first_heading} {code.text}".strip())
        return leading, after


def labels_of(columns: Columns, dated: bool) -> Labels:
    """`dated` if the headings are periods."""
    every = columns.all
    words = [n for n, column in enumerate(every) if column.texts and not column.holds_amounts]
    unit = next((n for n in words[1:] if _holds_units(every[n])), None)
    words = [n for n in words if n != unit]
    dates = [n for n in words if all(map(is_period, every[n].texts))]
    names = [n for n in words if n not in dates and not any(map(value_of, every[n].texts[:9]))]
    no_amounts = {n for n, column in enumerate(every) if _is_identifier(column)}
    leading = [n for n in range(columns.label_width) if n != unit]
    numbered: Literal["", "code", "serial"] = ""
    if not columns.label_width:
        if len(every) > 1 and _numbers_the_rows(every[0]):
            no_amounts.add(0)
            numbered = "serial" if SERIAL.fullmatch(every[0].heading) else "code"
        leading = [n for n in names if all(before in names for before in range(names[0], n))]
    elif set(leading[1:]) & set(names) and _holds_codes(every[0]):
        numbered, leading = "code", [n for n in leading[1:] if dated or n not in dates]
    leading = [n for n in leading if dated or n not in dates or n == leading[0]]
    dates = [] if dated else [n for n in dates[:1] if n not in leading]
    further = [n for n in names if n and n not in leading and n not in no_amounts and _holds_names(every[n])]
    rows = max(len(column.texts) for column in every)
    is_list = bool(leading) and rows > _SHORTEST_LIST and len(every[leading[0]].texts) > 0.8 * rows
    return Labels(leading, dates, numbered, further, unit, no_amounts, not is_list)


def _is_identifier(column: Column) -> bool:
    """ "Invoice number" is one, and "Number" under "Employees" is not."""
    return bool(column.path and IDENTIFIER.search(column.path[-1]))


def _numbers_the_rows(column: Column) -> bool:
    """A first column of whole numbers, under a heading that names no measure."""
    heading = " ".join(dict.fromkeys(column.headings))
    is_measure = (
        names_money(heading) or heading != column.heading or (mentions_period(heading) and not heading.isalpha())
    )
    if not SERIAL.fullmatch(heading) and (is_measure or (kind_of(heading) and heading.lower() != "age")):
        return False
    return all(text.isdigit() or not value_of(text) for text in column.texts)


def _holds_codes(column: Column) -> bool:
    """ "W1" or "SO-41000", before the name."""
    return bool(IDENTIFIER.search(column.name)) and not any(map(is_period, column.texts[:9]))


def _holds_units(column: Column) -> bool:
    """Under "Unit" there may as well be business units or flats."""
    texts = [text for text in column.texts[:_SAMPLED] if not is_placeholder(text)]
    if UNIT_HEADING.fullmatch(column.name):
        return any(is_unit(text) or not text.istitle() for text in texts) and not any(map(value_of, texts))
    return bool(texts) and all(map(is_unit, texts))


def _holds_names(column: Column) -> bool:
    texts = column.texts[:_SAMPLED]
    if _REMARK_HEADING.search(column.heading) or all(text.lower() in _ANSWERS for text in texts):
        return False
    return all(len(text) <= _LONGEST_NAME and not _STATES_FIGURE.search(text) for text in texts)
