"""A spreadsheet value as its number format shows it: 0.25 formatted as a percentage is "25%"."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from truenib.index.language.currencies import CURRENCY
from truenib.index.language.lists import any_of
from truenib.index.language.numerals import ALL_SCALES, SCALE_WORDS, SCALES, SHORT_SCALES
from truenib.index.language.periods import MONTHS

_PADDING = re.compile(r"[_*].|\[(?!\$)[^\]]*\]|\[\$|-[0-9A-Fa-f]+\]|\]")
_LITERAL = re.compile(r'"[^"]*"|\\.')
_SCALE = re.compile(rf"[#0,] ?({any_of(SCALES | SHORT_SCALES)})\b", re.IGNORECASE)
_EXACT = Context(prec=400)


@dataclass(frozen=True, slots=True)
class _Format:
    shift: int  # powers of ten
    decimals: int | None
    grouped: bool
    prefix: str
    suffix: str


def displayed(value: object, code: str | None, rounded: bool = True) -> str:
    """Without `rounded`, it keeps the digits that the format hides, which the sheet's own sums take in."""
    if isinstance(value, date):
        month = MONTHS[value.month - 1]
        return f"{month} {value.day}, {value.year}" if "d" in (code or "d").lower() else f"{month} {value.year}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    shown = _parse(code or "")
    number = Decimal(f"{value:.15g}").scaleb(shown.shift)  # spreadsheets keep 15 digits
    if shown.decimals is not None:
        cut = number.quantize(Decimal(1).scaleb(-shown.decimals), ROUND_HALF_UP, _EXACT)
        number = cut if rounded or cut == number else number
    return f"{'-' if number < 0 else ''}{shown.prefix}{abs(number):{',' if shown.grouped else ''}f}{shown.suffix}"


@lru_cache(maxsize=1024)
def _parse(code: str) -> _Format:
    positive = _PADDING.sub("", code.partition(";")[0])
    pattern = _LITERAL.sub("", positive)
    literals = re.sub(r'["\\]', "", positive)
    digits = re.search(r"[#0?][#0?,]*?(?:\.([#0?]*))?(,*)(?![#0?,.])", pattern)
    currency = re.search(CURRENCY, literals)
    scale = _SCALE.search(literals)
    fixed = digits and "E+" not in pattern and "/" not in pattern
    return _Format(
        shift=2 * ("%" in pattern) - 3 * len(digits[2] if digits else ""),
        decimals=len(digits[1] or "") if digits and fixed else None,
        grouped="," in pattern,
        prefix=currency[0] if currency else "",
        suffix="%" if "%" in literals else f" {SCALE_WORDS[ALL_SCALES[scale[1].lower()]]}" if scale else "",
    )
