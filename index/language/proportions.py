"""Shares in words: "a third of", "two-thirds", "one in five". Not "a third supplier", or "the first half"."""

from __future__ import annotations

import re

from truenib.index.language.bounds import is_hedged
from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.labels import SPAN_OF_TIME
from truenib.index.language.lists import any_of
from truenib.index.language.numerals import DENOMINATORS, NUMBER_WORD, SPELLED, read_spelled
from truenib.index.language.words import STOP_WORDS

FRACTION = rf"(?:(?:a|{NUMBER_WORD})[-\ ]{any_of(DENOMINATORS)}s?|half)\b"
_PROPORTION = re.compile(
    rf"""(?<![\w.,$€£-])(?:(?P<fraction>{FRACTION})
    | (?P<some>[1-9]|{NUMBER_WORD})(?P<joint>[-\ ]in[-\ ]|\ out\ of\ )(?P<every>every\ )?
        (?P<all>{SPELLED}|1,000|[1-9]\d?0?)(?![\w%]|[.,]\d|[-\ ]{SPAN_OF_TIME}))""",
    re.IGNORECASE | re.VERBOSE,
)
_PART_OF_YEAR = re.compile(
    r"\b(?:first|second|1st|2nd|latter|back|last|past|next|previous|prior|other|this|that|the|each|per|and a)[- ]$",
    re.IGNORECASE,
)
_OF_TIME = re.compile(
    rf" (?:of )?(?:(?:the|this|last|next|an?) )?(?:{SPAN_OF_TIME}(?!['’])|(?:fiscal |FY ?)?(?:19|20)\d\d\b(?!['’])"
    r"|FY|consecutive|(?:\w+ )?growth\b)",
    re.IGNORECASE,
)
_SHARE_AFTER = re.compile(r" (?:of|higher|lower|more|less|fewer|bigger|larger|smaller|above|below)\b", re.IGNORECASE)
_HALF_AFTER = re.compile(r" (?:the|our|its|their|all|that)\b", re.IGNORECASE)
_SHARE_BEFORE = re.compile(
    r"\b(?:by|up|down|rose|fell|grew|dropped|(?:in|de)creased|to|from|just|only|(?:account\w+) for|represent\w*) $",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r"[- ]?(\w*)")


def find_proportions(text: str) -> list[Figure]:
    """`text` has plain spaces and dashes."""
    figures = []
    for found in _PROPORTION.finditer(text):
        if share := _fraction_in(found) if found["fraction"] else _odds_in(found):
            # "A third" fits 31 to 36%, and "one in ten" 9.3 to 10.7%.
            step = min(5.0, 15 * share)
            figures.append(Figure(100 * share, step, PERCENT, *found.span(), in_words=True, is_fraction=True))
    return figures


def read_fraction(words: str) -> float:
    """`words` match FRACTION."""
    count, _, name = words.lower().replace("-", " ").rpartition(" ")
    return read_spelled(count or "a") / DENOMINATORS[name.removesuffix("s")]


def _fraction_in(found: re.Match[str]) -> float | None:
    text, words, (start, end) = found.string, found[0].lower(), found.span()
    share, lead = read_fraction(words), text[max(0, start - 20) : start]
    is_single = words.startswith(("a ", "a-", "one", "half"))
    if share >= 1 or is_single == words.endswith("s") or text.startswith("-", end):
        return None
    if ("half" in words or "quarter" in words) and (_PART_OF_YEAR.search(lead) or _OF_TIME.match(text, end)):
        return None
    if _SHARE_AFTER.match(text, end) or (words == "half" and _HALF_AFTER.match(text, end)):
        return share
    if not is_single and ("-" in words or "quarter" not in words):
        return share
    following = _NEXT_WORD.match(text, end)
    word = following[1].lower() if following else ""
    stands_alone = not word or word in STOP_WORDS or word in ("last", "since", "over", "compared", "said", "say")
    return share if stands_alone and word != "a" and (_SHARE_BEFORE.search(lead) or is_hedged(text, start)) else None


def _odds_in(found: re.Match[str]) -> float | None:
    some, whole = (
        float(words.replace(",", "")) if words[0].isdigit() else read_spelled(words)
        for words in (found["some"], found["all"])
    )
    # "Eight out of twelve stores" counts them, where "nine out of ten" gives a share.
    is_share = found["every"] or whole == 10 or ("in" in found["joint"].lower() and (some == 1 or whole <= 5))
    is_score = found["some"].isdigit() and "out" in found["joint"].lower() and not found["every"]
    if is_score and not re.match(r" (?!in\b|on\b|for\b|and\b|from\b)[a-z]", found.string[found.end() :][:8]):
        return None
    return some / whole if is_share and 0 < some < whole else None
