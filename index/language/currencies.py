"""The signs, codes and names of currencies, in prose and in tables."""

from __future__ import annotations

import re

from truenib.index.language.lists import word_lists

_LISTS = word_lists("currencies")
_PLAIN_SIGNS: dict[str, str] = {sign: code for code, signs in _LISTS["signs"].items() for sign in signs}
_PLAIN_SIGNS |= {f"{code}{space}$": code for code in _LISTS["dollars"] for space in ("", " ")}
# The rand's sign is a letter, so it counts only before what is plainly an amount: R4.2m and R450, but not R2.
_RAND = r"(?<![A-Za-z&])R(?=\d{3}|\ ?\d{1,3}(?:[,\ \xa0]\d{3}|\.\d\d\b|(?:[.,]\d+)?\ ?(?:k|m|bn|[mb]illion)\b))"

SIGNS = _PLAIN_SIGNS | {"R": "ZAR"}
SYMBOLS = "".join(sign for sign in _PLAIN_SIGNS if len(sign) == 1)
USUAL_SIGNS: dict[str, str] = {code: signs[0] for code, signs in _LISTS["signs"].items()}
CODES: tuple[str, ...] = (*USUAL_SIGNS, *_LISTS["codes"])
DOLLARS: frozenset[str] = frozenset(_LISTS["dollars"])
CURRENCY_NAMES: dict[str, str] = {name: code for code, names in _LISTS["names"].items() for name in names}
CURRENCIES = SIGNS | {code: code for code in CODES}
CURRENCY = f"(?-i:{'|'.join(map(re.escape, sorted([*_PLAIN_SIGNS, *CODES], key=len, reverse=True)))}|{_RAND})"
