"""What one cell holds: a number as accountants print it, a period, or a placeholder."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.language.currencies import CURRENCY
from truenib.index.language.periods import MONTH

SCALE_WORDS = {1e3: "thousand", 1e6: "million", 1e9: "billion", 1e12: "trillion"}
SCALES = {word: scale for scale, word in SCALE_WORDS.items()} | {
    "k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "mil": 1e6, "mln": 1e6, "mio": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12,
}  # fmt: skip
FOOTNOTE = r"(?:\(\d{1,2}\)|\([a-h]\)|\[\w{1,2}\]|[*†‡]+)"

_VALUE = re.compile(
    rf"""(?P<before>(?:[-+(\s]|{CURRENCY}){{0,8}})
    (?P<whole>[1-9]\d{{0,2}}(?:[,' ’]\d{{3}}){{1,5}}|[1-9]\d?(?:,\d\d){{1,4}},\d{{3}}|[1-9]\d{{0,17}}|0|(?=\.\d))
    (?:\.(?P<fraction>\d{{1,20}}))?
    (?P<after>(?:[-)%\s]|{CURRENCY}|(?i:(?P<scale>{"|".join(SCALES)})\b)){{0,8}}?)
    (?:,?\s?{FOOTNOTE}){{0,3}}""",
    re.VERBOSE,
)
_CURRENCY = re.compile(CURRENCY)
_YEAR = re.compile(rf"((?:19|20)\d\d)(?:\s?{FOOTNOTE})*")
_PLACEHOLDER = re.compile(
    rf"(?:{CURRENCY})?\s?(?:[-—]+|n\.?/?[am]\.?|nil|none|null|nan|-?inf|\*+|#\S+)\s?%?", re.IGNORECASE
)
_PERIOD_WORD = re.compile(
    rf"(?<![\d,.$])(?:19|20)\d\d(?!\d)|"
    rf"\b(?:{MONTH}|q[1-4]|[1-4]q|h[12]|fy|ytd|fiscal|quarters?|ended|ending|as (?:of|at))"
    r"(?![a-z])|\b\d{1,2}[/.-]\d{1,2}[/.-]\d\d\b|^(?:\w+[ -](?:months|weeks)|(?:full[ -])?years?)$",
    re.IGNORECASE,
)
_PERIOD_FILLER = re.compile(
    r"\b(?:for|the|and|of|at|to|years?|months?|weeks?|period|end|date|first|second|third|fourth|three|six|nine|twelve)\b|"
    r"\d+(?:st|nd|rd|th)?|[\W_]",
    re.IGNORECASE,
)
_DASHES = str.maketrans("−–‐", "---")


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
    found = _VALUE.fullmatch(text.translate(_DASHES)) if len(text) < 60 else None
    if not found:
        return None
    marks = found["before"] + found["after"]
    currency = _CURRENCY.search(marks)
    scale = (found["scale"] or "").lower()
    if 0 < len(scale) < 3 and not currency and not found["fraction"]:  # 3M is a company, and 4K a screen
        return None
    fraction = found["fraction"] or ""
    number = float(re.sub(r"\D", "", found["whole"]) + "." + (fraction or "0"))
    negative = "-" in marks or "(" in marks
    return Value(
        -number if negative and number else number,
        len(fraction),
        currency[0] if currency else "",
        "%" in marks,
        SCALES.get(scale),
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
    return bool(_PLACEHOLDER.fullmatch(text.translate(_DASHES)))


@lru_cache(maxsize=4096)
def mentions_period(text: str) -> bool:
    return bool(_PERIOD_WORD.search(text))


@lru_cache(maxsize=4096)
def is_period(text: str) -> bool:
    """Nothing but a period or a piece of one: "Q3 2023", "Year ended June 30,"."""
    return mentions_period(text) and not _PERIOD_FILLER.sub("", _PERIOD_WORD.sub(" ", text))
