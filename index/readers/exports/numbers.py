"""A column of numbers, in one unit."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from truenib.index.facts.export import Numbers
from truenib.index.readers.blocks import Cell
from truenib.index.readers.exports.grid import Mask, Texts
from truenib.index.readers.tables.amounts import ColumnAmounts, RowWords, setting_of, units_of_part
from truenib.index.readers.tables.cells import in_one_form
from truenib.index.readers.tables.columns import Column
from truenib.index.readers.tables.marks import is_blank, measured
from truenib.index.readers.tables.units import Units
from truenib.index.readers.tables.values import Value, value_of

# What `value_of` reads as `float` does, whichever the decimal mark. It spares most cells the whole grammar.
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.([0-9]{1,2}|[0-9]{4,18}))?")

_Form = tuple[str, bool, float | None, str]  # a value's sign, percent mark, scale and word: all that gives it a unit
_BARE: _Form = ("", False, None, "")


def number_in(text: str, decimal_comma: bool = False) -> tuple[Value, str] | None:
    """Also the unit that follows it, as in "51 days"."""
    text = in_one_form(text, decimal_comma)
    return (value, "") if (value := value_of(text)) else measured(text)


def amounts_for(heading: str, texts: Texts, captions: list[str], units: Units, decimal_comma: bool) -> ColumnAmounts:
    """Each column is a field of its own, and takes nothing from its neighbours."""
    column = Column(Cell("", 0, 1), [in_one_form(text, decimal_comma) for text in texts.sample], [heading])
    setting = setting_of([column], captions, [], units_of_part([column], captions, units), alone=True)
    column.signs = set()  # a stray sign says nothing of the other rows
    return ColumnAmounts(column, "", setting, "")


@dataclass(frozen=True, slots=True)
class Printed:
    """A column's cells as they stand, before any unit or scale."""

    numbers: NDArray[np.float64]
    decimals: NDArray[np.int32]
    form_of: NDArray[np.int32]  # -1 where there is no number
    is_filled: Mask
    forms: dict[_Form, int]

    def only(self, rows: Mask) -> Printed:
        return Printed(self.numbers[rows], self.decimals[rows], self.form_of[rows], self.is_filled[rows], self.forms)


def printed_in(texts: Texts, decimal_comma: bool) -> Printed:
    forms: dict[_Form, int] = {_BARE: 0}
    size = len(texts.distinct)
    printed, is_filled = np.zeros(size), np.ones(size, bool)
    decimals, form_of = np.zeros(size, np.int32), np.zeros(size, np.int32)
    for code, text in enumerate(texts.distinct):
        if plain := _PLAIN.fullmatch(text):
            printed[code], decimals[code] = float(text), len(plain[1] or "")
        elif found := number_in(text, decimal_comma):
            value, word = found
            printed[code], decimals[code] = value.number, value.decimals
            form_of[code] = forms.setdefault((value.sign, value.percent, value.scale, word.lower()), len(forms))
        else:
            printed[code], is_filled[code] = math.nan, not is_blank(text)
    form_of[np.isnan(printed)] = -1
    return Printed(printed[texts.codes], decimals[texts.codes], form_of[texts.codes], is_filled[texts.codes], forms)


def read_numbers(name: str, letter: str, cells: Printed, amounts: ColumnAmounts) -> Numbers:
    printed, decimals, form_of, forms = cells.numbers, cells.decimals, cells.form_of, cells.forms
    units: dict[int, tuple[str, float]] = {}  # and scales, by form
    counts = Counter[str]()
    for (sign, percent, scale, word), form in forms.items():
        if (rows := form_of == form).any():
            typical = Value(float(np.median(np.abs(printed[rows]))), int(decimals[rows].max()), sign, percent, scale)
            amount = amounts.read(replace(typical, decimals=min(typical.decimals, 1)), RowWords(""), word)
            units[form] = (amount.unit or word, amount.scale or math.nan)
            counts[units[form][0]] += int(np.count_nonzero(rows))
    unit = _unit_of_column(counts, next((units[form][0] for form in form_of[form_of >= 0][:1].tolist()), ""))
    scales = np.full(len(forms) + 1, math.nan)
    for form, (own, scale) in units.items():
        # Among several currencies, a bare number may be in any.
        if own == unit or (not own and len(counts) == 2 and not (unit == "%" and _is_fractions(printed, form_of))):
            scales[form] = scale
    numbers = printed * scales[form_of] + 0.0  # which turns -0.0 into 0.0
    is_read = ~np.isnan(numbers)
    step = float((scales[form_of] / 10.0**decimals)[is_read].min(initial=math.inf))
    is_word = unit in {word for *_, word in forms}
    unread = int(np.count_nonzero(cells.is_filled & ~is_read))
    return Numbers(name, letter, numbers, unread, "" if is_word and unit != "shares" else unit, min(step, 1e12))


def _unit_of_column(counts: Counter[str], first: str) -> str:
    """The commonest. Accountants print the sign on the first row only."""
    if first and len(counts) == 2 and "" in counts:
        return first
    return max(counts, key=counts.__getitem__, default="")


def _is_fractions(printed: NDArray[np.float64], form_of: NDArray[np.int32]) -> bool:
    """Among percentages, a bare 0.25 has as likely lost its format."""
    return bool((np.abs(printed[form_of == 0]) <= 1).all())
