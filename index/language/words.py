"""What a word is, and the keywords of a text as the store keeps them and queries ask for them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

import Stemmer

from truenib.index.language.lists import word_lists

WORD = re.compile(r"\w+(?:['’]\w+)*")  # as it is typed: "Q3" and "don't" are one word each, and "well-known" is two
COMPOUND = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")  # as a dictionary has it: letters only, and "well-known" is one
STOP_WORDS: frozenset[str] = frozenset(word_lists("words")["stop_words"].split())
WEEKDAYS: tuple[str, ...] = tuple(word_lists("words")["weekdays"].split())

_KEYWORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:&[^\W\d_]+)?\d*")


def terms_of(text: str) -> list[str]:
    return list(filter(None, map(_term, _KEYWORD.findall(text))))


def term_spans(text: str) -> list[tuple[str, int, int]]:
    """Each term, with where it starts and ends."""
    return [(term, *found.span()) for found in _KEYWORD.finditer(text) if (term := _term(found[0]))]


@lru_cache(maxsize=1 << 16)
def _term(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    word = "".join(c for c in unicodedata.normalize("NFKD", word).casefold() if c.isalnum() or c == "&")
    # A stemmer is not safe to share between threads, and is cheap without a cache of its own.
    return "" if word in STOP_WORDS else str(Stemmer.Stemmer("english", 0).stemWord(word))
