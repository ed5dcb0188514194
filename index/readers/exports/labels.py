"""A column of names or codes, and what tells a code from an amount."""

from __future__ import annotations

import re
import unicodedata

import numpy as np

from truenib.index.facts.export import Labels
from truenib.index.language.labels import label_spans
from truenib.index.language.periods import is_period
from truenib.index.readers.exports.grid import Texts
from truenib.index.readers.pieces import printable
from truenib.index.readers.tables.kinds import kind_of, names_money
from truenib.index.readers.tables.labels import IDENTIFIER, SERIAL
from truenib.index.readers.tables.units import wording
from truenib.index.readers.tables.values import year_of
from truenib.index.readers.tables.year_counts import NAMES_A_YEAR

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_\s]+")
_CODE = re.compile(r"(?=\D*\d)[\w#/.-]{1,40}")
_NO_CODE = re.compile(r"notes$|\bto date$", re.IGNORECASE)
_DASHES = "-–—"
_FEWEST_PHONE_DIGITS = 9


def spaced(heading: str) -> str:
    """ "OrderDate" and "order_date" as words."""
    return _WORD_BREAK.sub(" ", heading).strip()


def read_labels(name: str, letter: str, texts: Texts) -> Labels:
    """Each value is spelled as most of its rows spell it."""
    spellings = [printable(text) if text.strip(_DASHES) else "" for text in texts.distinct]
    codes: dict[str, int] = {"": -1}
    merged = np.array([codes.setdefault(_key(text), len(codes) - 1) for text in spellings], np.int32)
    commonest = np.argsort(-np.bincount(texts.codes, minlength=len(spellings)), kind="stable")
    chosen = commonest[np.unique(merged[commonest], return_index=True)[1][1:]]
    return Labels(name, letter, tuple(spellings[code] for code in chosen.tolist()), merged[texts.codes])


def _key(text: str) -> str:
    """ "Acme Ltd." is "ACME Ltd", however its accents are encoded."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def carried_down(column: Labels) -> Labels | None:
    """As a pivot table or a merged cell names a group on its first row only. None if the gaps are only gaps."""
    is_filled = column.codes >= 0
    named = column.codes[is_filled]
    if not is_filled[0] or len(named) > 0.8 * len(is_filled) or (named[1:] == named[:-1]).any():
        return None
    return Labels(column.name, column.letter, column.values, named[np.cumsum(is_filled) - 1])


def are_codes(heading: str, sample: list[str], is_first: bool) -> bool:
    """Whether a column of numbers names things: an order, a postcode, a year, a phone."""
    words = spaced(heading)
    if words and (IDENTIFIER.search(words) or (words.endswith("#") and words != "#")) and not _NO_CODE.search(words):
        return True
    if any(text[0] == "0" and text.isdigit() and len(text) > 1 for text in sample):
        return True
    whole = [text for text in sample if text.isdigit() and text.isascii()]
    if len(whole) < 0.8 * len(sample):
        return False
    is_years = all(map(year_of, whole))
    if NAMES_A_YEAR.search(words) and is_years:
        return True
    if words != wording(words) or names_money(words) or (kind_of(words) and not SERIAL.fullmatch(words)):
        return False
    if is_years or (is_period(words) and max(map(len, whole)) < 3) or label_spans(f"{words} {whole[0][:6]}"):
        return True
    is_even = len(set(map(len, whole))) == 1
    return is_first or (is_even and len(whole[0]) >= _FEWEST_PHONE_DIGITS)


def identifies(column: Labels) -> bool:
    """It gives each record a code of its own."""
    count = len(column.codes)
    if len(column.values) < 0.9 * count:
        return False
    sample = column.values[:: count // 100 + 1]
    is_named = bool(IDENTIFIER.search(words := spaced(column.name))) and not _NO_CODE.search(words)
    return is_named or all(_CODE.fullmatch(value) and not is_period(value) for value in sample)
