"""How company names are written, and when two spellings are the same name."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from truenib.index.language.words import STOP_WORDS

_LEGAL_FORMS = "Incorporated Inc Corporation Corp Company Co Limited Ltd LLC L.L.C LLP LP L.P plc AG SA S.A NV N.V GmbH"
# Words that people leave off the end of a name.
_DESCRIPTORS = """
    holding holdings group international worldwide global technologies technology systems platforms industries
    enterprises brands stores wholesale motor motors communications pharmaceuticals laboratories resorts partners
    solutions services financial bancorp companies entertainment networks software com
"""
# Capitalised, even with a possessive, and yet no company.
_NOT_NAMES = """
    company corporation group board management registrant firm business bank fund trust partnership issuer sponsor
    today yesterday tomorrow year quarter month week last next here let one everyone nobody fiscal annual quarterly
    january february march april june july august september october november december monday tuesday wednesday thursday
    friday saturday sunday ceo cfo chairman president team customer client world however although despite meanwhile
    after before since because given overall under unlike mr mrs ms dr total net
"""
DESCRIPTORS = frozenset(_DESCRIPTORS.split())
NOT_NAMES = frozenset(_NOT_NAMES.split()) | STOP_WORDS

_FORMS = "|".join(re.escape(form) for name in _LEGAL_FORMS.split() for form in dict.fromkeys((name, name.upper())))
LEGAL_FORM = rf"(?:,? (?:& )?(?:{_FORMS})\b(?:(?<![a-z]{{4}})\.)?)"
POSSESSIVE = r"(?:['’][sS]\b|(?<=s)['’](?!\w))"
WORD = r"[^\W_]+(?:(?:[&.-]|['’](?=[A-Z][a-z]))[^\W_]+)*"
_CAPITALISED = rf"(?!(?:{_FORMS})\b)(?=[A-ZÀ-Þ]|[a-z][A-Z]|\d[A-Z]\b)(?:[A-Z]\.(?:[A-Z]\.)+|{WORD})"
# Capitalised words, and what marks them as the name of a company.
NAME = re.compile(
    rf"(?<![\w&'’-])(?P<name>{_CAPITALISED}(?: (?:& )?{_CAPITALISED}){{0,5}})"
    rf"(?P<form>(?:['’]s)?{LEGAL_FORM}+)?(?P<possessive>{POSSESSIVE})?"
)
_ENDING = re.compile(rf"(?:{LEGAL_FORM}\.?|\s*/\w+/?)+$", re.IGNORECASE)  # the SEC appends "/DE/"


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


_GENERAL_WORDS = """
    general first american america united national public new north south east west northern southern eastern western
    central pacific atlantic british european china japan canadian texas california capital digital energy health home
    royal standard universal advanced applied best big great dollar steel gold
"""
_TOO_GENERAL = frozenset(_GENERAL_WORDS.split())
