"""What one cell holds: a number as accountants print it, a year, or a placeholder."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.language import numerals, periods
from truenib.index.language.currencies import CURRENCIES, CURRENCY
from truenib.index.language.lists import any_of
from truenib.index.language.numerals import ALL_SCALES, DIGITS, MONEY_SCALES, PLAIN_MARKS, read_digits

is_period, mentions_period = periods.is_period, periods.mentions_period
SCALE_WORDS = numerals.SCALE_WORDS
SCALES = numerals.SCALES | numerals.SHORT_SCALES
FOOTNOTE = r"(?:\(\d{1,2}\)|\([a-h]\)|\[\w{1,2}\]|[*†‡]+)"

_VALUE = re.compile(
    rf"""(?P<before>(?:[-+(\s]|{CURRENCY}){{0,8}})
    (?!0\d|\d{{19}})(?P<digits>{DIGITS})
    (?P<after>(?:[-)%\s]|{CURRENCY}|(?i:(?P<scale>{any_of(ALL_SCALES)})(?:\b\.?|(?={CURRENCY})))){{0,8}}?)
    (?:,?\s?{FOOTNOTE}){{0,3}}""",
    re.VERBOSE,
)
_CURRENCY = re.compile(CURRENCY)
_YEAR = re.compile(rf"({periods.YEAR})(?:\s?{FOOTNOTE})*")
_PLACEHOLDER = re.compile(
    rf"(?:{CURRENCY})?\s?(?:[-—]+|n\.?/?[am]\.?|nil|none|null|nan|-?inf|\*+|#\S+)\s?%?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Value:
    number: float  # signed, as printed: the table's scale is not applied
    decimals: int
    sign: str = ""  # the currency as printed
    percent: bool = False
    scale: float | None = None  # only where the cell itself says "million"


@lru_cache(maxsize=65536)
def value_of(text: str) -> Value | None:
    """Brackets and a trailing minus mean negative."""
    found = _VALUE.fullmatch(text.translate(PLAIN_MARKS)) if len(text) < 60 else None
    if not found:
        return None
    marks = found["before"] + found["after"]
    currency = _CURRENCY.search(marks)
    scale = (found["scale"] or "").lower()
    digits = read_digits(found["digits"])
    if 0 < len(scale) < 3 and not currency and not digits.decimals:  # 3M is a company, and 4K a screen
        return None
    if scale in MONEY_SCALES and not (currency and (scale == "t" or CURRENCIES[currency[0]] == "INR")):
        return None
    if digits.point == "," and not (digits.group or scale):  # only the whole table shows that "4,2" is no list
        return None
    negative = "-" in marks or "(" in marks
    return Value(
        -digits.number if negative and digits.number else digits.number,
        digits.decimals,
        currency[0] if currency else "",
        "%" in marks,
        ALL_SCALES.get(scale),
    )


def with_unit(size: str, unit: str, negative: bool) -> str:
    """ "-$4.2 million", "CHF 310", "12.5%"."""
    if unit in ("", "%", "shares"):
        written = f"{size} shares" if unit == "shares" else size + unit
    else:
        written = {"USD": "$", "EUR": "€", "GBP": "£"}.get(unit, f"{unit} ") + size
    return f"-{written}" if negative else written


def year_of(text: str) -> int | None:
    found = _YEAR.fullmatch(text)
    return int(found[1]) if found else None


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text.translate(PLAIN_MARKS)))
