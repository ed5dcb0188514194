"""The words around a figure that make it a bound or an estimate: "no more than", "nearly", "or more"."""

from __future__ import annotations

import re
from dataclasses import replace

from truenib.index.language.figure import Bound, Figure
from truenib.index.language.lists import any_of, word_lists

_LISTS = word_lists("bounds")
_BEFORE_KINDS = {phrase: kind for kind, phrases in _LISTS["before"].items() for phrase in phrases}
_AFTER_KINDS = {phrase: kind for kind, phrases in _LISTS["after"].items() for phrase in phrases}
_BEFORE = re.compile(
    rf"""(?:(?P<negated>\bno|\bnot|\bnever|\bcannot|n['’]t|\bwithout)
        \ (?:(?:to|be|been|by|yet|expected|go|gone|going|went|rise|risen|rose|fall|fallen|fell|drop|dropped)\ ){{0,3}})?
    (?:\b(?P<near>{any_of(_LISTS["words"]["near"])})\ )?
    (?:(?<![\w.])|(?=\W))(?P<phrase>{any_of(_BEFORE_KINDS)})\ ?(?:minus\ |negative\ |an?\ )?$""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER = re.compile(
    rf"(?P<plus>\+(?! ?[\d$€£/])|-plus\b)|(?P<odd>-odd\b)"
    rf"| (?P<phrase>{any_of(_AFTER_KINDS)})\b(?! than|(?<=over|nder|bove|elow|most) (?!of|in|on|for|and)\w)",
    re.IGNORECASE,
)
_RISING = re.compile(rf"\b{any_of(_LISTS['words']['rising'].split())} $", re.IGNORECASE)
_HANDING = re.compile(rf"\b{any_of(_LISTS['words']['handing'].split())} $", re.IGNORECASE)
_KINDS: dict[str, tuple[Bound, bool]] = {  # and whether the figure itself meets the bound
    "over": ("over", False), "at_least": ("over", True), "under": ("under", False), "at_most": ("under", True),
    "nearly": ("under", True), "about": ("about", False),
}  # fmt: skip
_OPPOSITES = {"over": "at_most", "under": "at_least", "at_least": "under", "at_most": "over"}
_REACH = 44


def with_bound(figure: Figure, text: str, previous_end: int) -> Figure:
    """`previous_end` is where the figure before this one ends, or -1."""
    kind, near = _kind_before(text, figure.start, previous_end)
    if not kind and (after := _AFTER.match(text, figure.end)):
        kind = "at_least" if after["plus"] else "about" if after["odd"] else _AFTER_KINDS[after["phrase"].lower()]
    if not kind:
        return figure
    bound, inclusive = _KINDS[kind]
    return replace(figure, bound=bound, inclusive=inclusive, near=near or kind == "nearly")


def is_hedged(text: str, start: int) -> bool:
    return bool(_kind_before(text, start, -1)[0])


def _kind_before(text: str, start: int, previous_end: int) -> tuple[str, bool]:
    found = _BEFORE.search(text, max(0, start - _REACH), start)
    if found is None:
        return "", False
    phrase = found["phrase"].lower()
    kind = _BEFORE_KINDS[phrase]
    if kind in ("over", "under") and previous_end > 0 and found.start() == previous_end + 1:
        return "", False  # "5% above £40k" measures from exactly £40k
    if phrase == "up to" and _RISING.search(text, max(0, found.start() - 12), found.start()):
        return "", False
    if phrase == "over" and _HANDING.search(text, max(0, found.start() - 12), found.start()):
        return "", False
    if phrase == ">" and not text[max(0, found.start() - 3) : found.start()].rpartition("\n")[2].strip("> "):
        return ("", False) if text[start - 1] == " " else (kind, False)  # Markdown's quotation mark
    if found["negated"] and kind in _OPPOSITES:
        return _OPPOSITES[kind], False
    return kind, bool(found["near"]) and kind in ("over", "under")
