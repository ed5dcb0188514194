"""How a number is written, in digits or in words, with its scale and its unit: one grammar for prose and cells."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.language.currencies import CODES, CURRENCIES, CURRENCY_NAMES
from truenib.index.language.lists import any_of, word_lists

_LISTS = word_lists("numbers")
SCALES: dict[str, float] = _LISTS["scales"]  # in words
SHORT_SCALES: dict[str, float] = _LISTS["short_scales"]
MONEY_SCALES: dict[str, float] = _LISTS["money_scales"]
ALL_SCALES = SCALES | SHORT_SCALES | MONEY_SCALES
SCALE_WORDS = {scale: word for word, scale in SCALES.items()}
DENOMINATORS: dict[str, int] = _LISTS["denominators"]
VULGAR_FRACTIONS = "½¼¾⅓⅔"
NUMBER_WORDS: dict[str, int] = {word: n for n, word in enumerate(_LISTS["ones"].split())}
NUMBER_WORDS |= {word: 10 * n for n, word in enumerate(_LISTS["tens"].split(), 2)}

# One sign for every dash but the em dash, and one for every space. Offsets stay as they are.
PLAIN_MARKS = str.maketrans("−–‐‑‒﹣－\xa0\u2007\u2009\u202f", "-------    ")

# Groups of thousands with any mark between them, and then decimals after the other mark.
DIGITS = r"""(?:
    [1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?
  | [1-9]\d?(?:,\d\d)+,\d{3}(?!\d)(?:\.\d+)?
  | [1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}(?!\d))
  | [1-9]\d{0,2}(?:(?:['’]\d{3})+|(?:\ \d{3})+)(?!\d)(?:[.,]\d+)?
  | \d+,\d+(?![.,]?\d)
  | \d*\.\d+ | \d+)"""
NUMBER_WORD = rf"{any_of(NUMBER_WORDS)}\b"
_BELOW_HUNDRED = rf"(?:{any_of(_LISTS['tens'].split())}[-\ ]{any_of(_LISTS['ones'].split()[1:10])}\b|{NUMBER_WORD})"
_BELOW_THOUSAND = rf"(?:(?:a|{_BELOW_HUNDRED})[-\ ]hundred\b(?:\ (?:and\ )?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED})"
SPELLED = rf"""(?:(?:a|half\ a|{NUMBER_WORD})\ dozen\b
  | {_BELOW_THOUSAND}(?:\ thousand\ (?:and\ )?{_BELOW_THOUSAND}|[-\ ]and[-\ ]a[-\ ]half\b)?
  | a(?=\ {any_of(SCALES)}\b))"""

_CODE = rf"(?-i:{any_of(CODES)})"
# A hyphen may follow "5m" and "5 million", but "5 m-commerce" has no scale. A code may be glued on: "12 MSEK".
SCALE = (
    rf"(?:[\ \xa0]?{any_of(SHORT_SCALES)}(?:(?<=mio|mrd|tsd)\.(?=\ (?:€|{_CODE}|euro)))?"
    rf"(?:(?![\w&])(?!(?<=\ \w)-[a-z])|(?={_CODE}))|[\ \xa0-]?{any_of(SCALES)}(?![\w&]))"
)
_UNITS = [
    (re.compile(unit["pattern"], re.IGNORECASE), unit["unit"], unit.get("worth", 1.0)) for unit in _LISTS["units"]
]
_UNIT_WORDS = "|".join(pattern.pattern for pattern, _, _ in _UNITS).replace(" ", r"\ ")
# A sign or a code before another number belongs to that one.
UNIT = rf"(?:{_UNIT_WORDS}|{any_of(CURRENCY_NAMES)}s?|(?:[€£₹]|{_CODE})(?!\ ?[-(]?\d))(?![a-z])"


@dataclass(frozen=True, slots=True)
class Digits:
    number: float
    decimals: int
    group: str = ""  # the mark between groups of digits
    point: str = ""  # the decimal mark
    indian: bool = False  # 12,34,567


@lru_cache(maxsize=1 << 14)
def read_digits(text: str) -> Digits:
    """`text` matches DIGITS. Where either reading is possible, as in 1,234 and 1.234, the English one holds."""
    marks = re.findall(r"\D", text)
    whole, point, fraction = text.rpartition(marks[-1]) if marks else (text, "", "")
    is_group = len(fraction) == 3 and (marks.count(point) > 1 or (len(marks) == 1 and point != "."))
    if is_group and (point != "," or len(marks) > 1 or (len(whole) <= 3 and whole[0] != "0")):
        whole, point, fraction = text, "", ""
    number = float((re.sub(r"\D", "", whole) or "0") + "." + (fraction or "0"))
    group = marks[0] if len(marks) > bool(point) else ""
    return Digits(number, len(fraction), group, point, bool(re.search(r",\d\d,", whole)))


def read_spelled(words: str) -> float:
    """`words` match SPELLED."""
    whole, halves = re.subn(r" and a half$", "", words.lower().replace("-", " "))
    if whole == "half a dozen":
        return 6
    total = 0.0
    for word in whole.split():
        if word == "hundred":
            total += total % 1000 * 99
        elif word in ("thousand", "dozen"):
            total *= SCALES.get(word, 12)
        else:
            total += NUMBER_WORDS.get(word, word == "a")
    return total + 0.5 * halves


def read_unit(text: str, start: int, end: int) -> tuple[str, float]:
    """The unit that UNIT matched there, and what one of it is worth."""
    name = text[start:end]
    if currency := CURRENCIES.get(name) or CURRENCY_NAMES.get(name.lower().removesuffix("s")):
        return currency, 1.0
    return next((unit, worth) for pattern, unit, worth in _UNITS if pattern.fullmatch(text, start, end))
