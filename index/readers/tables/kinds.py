"""What the words of a label or a heading say that its values are."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache

from truenib.index.language.lists import any_of, word_lists
from truenib.index.language.periods import without_periods
from truenib.index.readers.tables.units import is_note, wording


class Kind(Enum):
    PERCENT = auto()
    POINTS = auto()
    BASIS_POINTS = auto()
    TIMES = auto()
    SHARES = auto()
    EACH = auto()  # a price, or an amount per something
    PLAIN = auto()  # days, ratios and scores, which no table gives in thousands
    COUNT = auto()
    THING = auto()  # a count, unless the table breaks money down by it
    EITHER = auto()  # as often money as a count


_LISTS = word_lists("tables")
_MEASUREMENT = any_of(_LISTS["measurements"])
_PHRASES = {
    Kind.BASIS_POINTS: r"\bbasis points\b|\bbps\b",
    Kind.POINTS: r"\b(?:percentage|%) ?[- ](?:points?|pts?)\b|\bp\.?p\.?\)?$|\bppts?\b",
    Kind.PERCENT: r"(?<![\d%])(?<!\d )(?<!\bor )%|(?:\d{4}|\b[qh]\d) %|"
    r"(?<!\d )(?<!\bor )\b(?:per ?cent|percentages?|pct)\b",
    Kind.TIMES: r"\((?:x|times)\)|^(?:x|times)$",
    Kind.SHARES: r"\(in shares\)|^(?:total |basic |diluted |common )*shares\b(?!.*(?:value|amount|cost))|"
    r"\bshares$(?<!of shares)(?<!common shares)(?<!treasury shares)(?<!own shares)|"
    r"number of (?:\w+ ){0,2}shares|shares (?:used|outstanding|excluded|issuable)|"
    r"(?:weighted.|^)average\b[^,]* (?:shares|stock(?: outstanding)?$|units)\b|"
    r"^denominator|effect of dilutive|dilutive effect",
    Kind.EACH: r"\bper\b(?! annum| year| month| \d)|/\s?share|[$€£₹]/\w|\beps\b|\bprice$|"
    r"\b(?:exercise|share|stock|average) price|grant.date fair value|\b(?:hourly|daily|day|room) rate\b|"
    r"\b(?:average|avg\.?) (?:order|basket|deal|ticket|transaction) (?:value|size)|\b(?:arpu|aov|cpc|cpa|cpl|cpm)\b",
    Kind.PLAIN: rf"\((?:in )?{_MEASUREMENT}\)|^(?:in )?{_MEASUREMENT}$(?<!units)(?<!people)(?<!persons)(?<!fte)|"
    r"\bin (?:years|days|months)\b|\bratios?\b|^(?:days|hours|hrs)\b|^(?:life|term)$|\bper \d|"
    r"^(?:[\w-]+ ){0,2}(?<!run.)(?<!burn )(?<!fixed.)(?<!floating.)(?<!variable.)(?<!\bin )(?<!\bof )rate$",
    Kind.COUNT: r"\b(?:number|no\.) of\b|^#|^(?:numbers?|nos?\.?|n)$|\((?:#|number|nos?\.?|n)\)",
}
_NOUNS = {Kind.PLAIN: "plain", Kind.COUNT: "counts", Kind.THING: "things", Kind.EITHER: "either"}
_KIND_OF_NOUN = {noun: kind for kind, name in _NOUNS.items() for noun in _LISTS[name]}
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _PHRASES.items()}
# "Common stock, $0.01 par value per share" and "Dividends ($0.50 per share)" label ordinary amounts.
_QUOTED_TERMS = re.compile(
    r"\([^()]*\d[^()]*\)|[,;:–—-]? ?(?:[$€£] ?[\d.]|(?:no )?par value|except\b).*", re.IGNORECASE
)
_AFTER_THE_HEAD = re.compile(
    r" ?[(,:].*| (?:of|from|to|for|on|in|at|by|with|and|&) .*|(?: (?:\w+ed|sold|won|lost|made|sent|held|total))+$"
)
_MONEY = re.compile(rf"(?<![a-z])(?<!staff ){any_of(_LISTS['money'])}(?![a-z])", re.IGNORECASE)
_SCENARIO = re.compile(rf"\b{any_of(_LISTS['scenarios'])}\b|[\W\d_]", re.IGNORECASE)
_UNIT = re.compile(
    rf"\(?(?:in )?(?:(?:%|per ?cent|percentage)(?: (?:points?|change|distribution))?|pp|bps|numbers?|nos?\.|#|count|"
    rf"(?:rates?|ratios?)(?: per .*)?|{_MEASUREMENT}(?<!\b[ht])|k)\)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def kind_of(words: str) -> Kind | None:
    words = _QUOTED_TERMS.sub("", words.replace("_", " ")).strip(" :*")
    kind = next((kind for kind, pattern in _PATTERNS.items() if pattern.search(words)), None)
    return kind or _kind_of_head(without_periods(words).lower().strip())


def _kind_of_head(words: str) -> Kind | None:
    """ "Revenue from customers" is revenue, and "Over 60 days" is whatever the table holds."""
    *before, head = _AFTER_THE_HEAD.sub("", _AFTER_THE_HEAD.sub("", words)).split()[-2:] or [""]
    kind = _KIND_OF_NOUN.get(" ".join([*before, head])) or _KIND_OF_NOUN.get(head)
    return None if kind is Kind.PLAIN and before and before[0].rstrip("+")[-1:].isdigit() else kind


@lru_cache(maxsize=4096)
def names_money(words: str) -> bool:
    return bool(_MONEY.search(words))


def names_a_measure(heading: str) -> bool:
    """ "Rent due" does, and "Budget 2026" does not."""
    return bool(_SCENARIO.sub("", without_periods(heading)))


def is_unit(text: str) -> bool:
    """Nothing but a unit: "£000", "Percent", "Number '000", "tonnes"."""
    return is_note(text) or bool(_UNIT.fullmatch(wording(text)))
