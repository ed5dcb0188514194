"""The keywords of a text, as the store keeps them and queries ask for them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:&[^\W\d_]+)?\d*")
_STOP_WORDS = """
    a about all also am an and any are as at be been being both but by can could did do does during each for from had
    has have he her his how i if in into is it its itself ll may me much my no nor not of on or our re s she should so
    some such t than that the their them then there these they this those through to too upon us ve very was we were
    vs versus what when where which while who whom why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def terms_of(text: str) -> list[str]:
    return list(filter(None, map(_term, _WORD.findall(text))))


@lru_cache(maxsize=1 << 16)
def _term(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    word = "".join(c for c in unicodedata.normalize("NFKD", word).casefold() if c.isalnum() or c == "&")
    # A stemmer is not safe to share between threads, and is cheap without a cache of its own.
    return "" if word in STOP_WORDS else str(Stemmer.Stemmer("english", 0).stemWord(word))
