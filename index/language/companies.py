"""How company names are written, and when two spellings are the same name."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from truenib.index.language.lists import any_of, word_lists
from truenib.index.language.periods import MONTHS
from truenib.index.language.words import STOP_WORDS, WEEKDAYS

_LISTS: dict[str, list[str]] = {name: words.split() for name, words in word_lists("companies").items()}
DESCRIPTORS = frozenset(_LISTS["descriptors"])
NOT_NAMES = frozenset(map(str.lower, [*_LISTS["not_names"], *MONTHS, *WEEKDAYS])) | STOP_WORDS
_TOO_GENERAL = frozenset(_LISTS["too_general"])

_FORMS = any_of(dict.fromkeys([*_LISTS["legal_forms"], *map(str.upper, _LISTS["legal_forms"])]))
LEGAL_FORM = rf"(?:,? (?:& )?{_FORMS}\b(?:(?<![a-z]{{4}})\.)?)"
POSSESSIVE = r"(?:['’][sS]\b|(?<=s)['’](?!\w))"
WORD = r"[^\W_]+(?:(?:[&.-]|['’](?=[A-Z][a-z]))[^\W_]+)*"
_CAPITALISED = rf"(?!(?:{_FORMS})\b)(?=[A-ZÀ-Þ]|[a-z][A-Z]|\d[A-Z]\b)(?:[A-Z]\.(?:[A-Z]\.)+|{WORD})"
_ENDING = re.compile(  # the SEC appends a state: "/DE/"
    rf"(?:{LEGAL_FORM}\.?| {any_of(_LISTS['doubtful_forms'])}|\s*[/\\] ?\w+[/\\]?)+$", re.IGNORECASE
)


def _name_pattern(joint: str) -> re.Pattern[str]:
    """Capitalised words, and what marks them as the name of a company."""
    return re.compile(
        rf"(?<![\w&'’-])(?P<name>{_CAPITALISED}(?:{joint}{_CAPITALISED}){{0,5}})"
        rf"(?P<form>(?:['’]s)?{LEGAL_FORM}+)?(?P<possessive>{POSSESSIVE})?"
    )


NAME = _name_pattern(" (?:& )?")
# "Bank of America" and "Dick's Sporting Goods", but also "Revenue of Apple": for callers that have a list to look in.
LONG_NAME = _name_pattern("(?:['’]s)? (?:& |of )?")


def without_legal_form(name: str) -> str:
    return _ENDING.sub("", name.strip())


def name_words(name: str) -> list[str]:
    """ "The Procter & Gamble Co." gives procter, gamble."""
    words = map(squashed, re.split(r"[\s_]+|\.(?=com\b)", without_legal_form(name), flags=re.IGNORECASE))
    return [word for word in words if word not in ("", "the", "and")]


def name_keys(name: str) -> list[str]:
    """The name as a key, then shorter forms that still mean it: "Costco Wholesale" is also "Costco"."""
    words = name_words(name)
    keys = ["".join(words)]
    while len(words) > 1 and words.pop() in DESCRIPTORS and words[-1] not in DESCRIPTORS | _TOO_GENERAL:
        keys.append("".join(words))
    return keys


@lru_cache(maxsize=1 << 14)
def squashed(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def is_distinctive(word: str) -> bool:
    """Whether the first word of a longer name could stand for it."""
    return len(word) > 2 and word not in NOT_NAMES and word not in DESCRIPTORS and word not in _TOO_GENERAL
