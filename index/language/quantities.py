"""Finds the figures in a text, in digits and in words. Dates and names ("Q3", "Form 10-K") are not figures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from truenib.index.language.bounds import with_bound
from truenib.index.language.currencies import CURRENCIES, CURRENCY
from truenib.index.language.figure import POINTS, TIMES, Figure
from truenib.index.language.labels import label_spans
from truenib.index.language.lists import any_of
from truenib.index.language.numerals import (
    ALL_SCALES,
    DIGITS,
    MONEY_SCALES,
    PLAIN_MARKS,
    SCALE,
    SCALES,
    SPELLED,
    UNIT,
    read_digits,
    read_spelled,
    read_unit,
)
from truenib.index.language.periods import FALSE_LETTERS, find_periods
from truenib.index.language.proportions import FRACTION, find_proportions, read_fraction
from truenib.index.language.ranges import as_range
from truenib.index.language.words import STOP_WORDS

_PLAIN = PLAIN_MARKS | FALSE_LETTERS
# In "of the 45 100% replied" and "12 120,000-tonne ships" the space parts two numbers.
_BEFORE_ANOTHER = r"\d{1,3}(?=\ \d{3}(?:,\d{3}|(?:\.\d+)?%))"
_FIGURE = re.compile(
    rf"""(?:(?<![\w.$€£])(?<!\d,)|(?<=\bc\.))
    (?P<minus>(?<![%)-])(?<![\d%]\ )[-—](?={CURRENCY}|\.?\d))?
    (?:(?P<currency>{CURRENCY})\ ?(?P<inner>-|\(\ ?)?)?
    (?:(?P<digits>(?!(?<=c\.)\.)(?:{_BEFORE_ANOTHER}|{DIGITS}))(?(inner)(?:\ ?\))?|(?:(?P<closed>\ ?\))(?=\ ?%))?)
      |(?P<fraction>{FRACTION})(?:\ of)?\ (?:a|one)(?=\ (?:{any_of(SCALES)}|per\ ?cent|point))
      |(?P<words>{SPELLED}))
    (?P<scale>{SCALE}|(?(currency)\ ?{any_of(MONEY_SCALES)}|\ ?(?-i:Cr))(?![\w&-]))?
    (?:[\ -]?(?P<unit>{UNIT}))?""",
    re.IGNORECASE | re.VERBOSE,
)
_NAME_BEFORE = re.compile(r"(?:[a-z]-|\d[-/:]|#|\[\^?)$", re.IGNORECASE)
_NAME_AFTER = re.compile(r"\w|\(\w\)|-[A-Z]\b|[/:]\d|-\d+-|[.,]\d")
_RANGE_BEFORE = re.compile(r"(?<![\w/:.,-])\d[\d,.]*-$")
_MINUS_BEFORE = re.compile(r"(?<!plus or )\b(?:minus|negative) $", re.IGNORECASE)
_ANY_DOLLAR = re.compile(r"dollars?|dlrs?|cents?|cts|¢", re.IGNORECASE)
_WORD_BEFORE = re.compile(r"([\w'’]+) $")
_WORD_AFTER = re.compile(r"(?: ([\w'’]+))?")
_NOT_COUNTED = frozenset({"another", "day", "time", "thing", "way", "reason", "side", "step", "might", "must"})
_LONGEST = 30  # digits


@lru_cache(maxsize=4096)
def find_figures(text: str) -> tuple[Figure, ...]:
    plain = text.translate(_PLAIN)
    proportions = find_proportions(plain)
    if not proportions and not _FIGURE.search(plain):
        return ()
    taken = [(mention.start, mention.end) for mention in find_periods(text)] + label_spans(plain)
    numbers = list(_numbers(plain, sorted(taken + [(share.start, share.end) for share in proportions])))
    starts = {number.start for number in numbers}  # "a quarter of a million" is no share
    figures: list[Figure] = []
    for figure in sorted(numbers + [p for p in proportions if p.start not in starts], key=lambda found: found.start):
        previous_end = figures[-1].end if figures else -1
        if figure.start >= previous_end:
            figures.append(with_bound(figure, plain, previous_end))
            if len(figures) > 1:
                figures[-2:] = as_range(figures[-2], figures[-1], plain)
    return tuple(figures)


def _numbers(text: str, taken: list[tuple[int, int]]) -> Iterator[Figure]:
    """The figures that begin outside the spans `taken`, which are in order."""
    position = upcoming = 0
    while match := _FIGURE.search(text, position):
        position = match.end()
        while upcoming < len(taken) and taken[upcoming][1] <= match.start():
            upcoming += 1
        is_taken = upcoming < len(taken) and taken[upcoming][0] <= match.start()
        if is_taken and not match["currency"] and not match["fraction"]:
            position = taken[upcoming][1]  # "on March 12 400 came": the 400 is read on its own
        elif len(match["digits"] or "") <= _LONGEST and (figure := _read(match)):
            yield figure


def _read(match: re.Match[str]) -> Figure | None:
    text, (start, end) = match.string, match.span()
    lead = text[max(0, start - 20) : start]
    scale_name = (match["scale"] or "").strip(" -.").lower()
    unit, worth = CURRENCIES.get(match["currency"] or "", ""), 1.0
    any_dollar = match["currency"] == "$"
    if match["unit"]:
        named, named_worth = read_unit(text, *match.span("unit"))
        # "4 million times" and an index at "11,740 points" are counts.
        is_large = scale_name or (
            match["unit"].lower() == "points" and re.match(r"\d\d?,?\d{3}", match["digits"] or "")
        )
        if (named in (TIMES, POINTS) and is_large) or (unit and not named.isupper()):
            end = len(text[: match.start("unit")].rstrip(" -"))
        elif not unit or (any_dollar and named_worth == 1):
            unit, worth, any_dollar = named, named_worth, bool(_ANY_DOLLAR.fullmatch(match["unit"]))
    if scale_name in MONEY_SCALES and scale_name != "t" and unit not in ("INR", ""):
        scale_name, end = "", match.start("scale")
    if not unit and not _is_count(match, scale_name, lead, end):
        return None
    if match["digits"]:
        digits = read_digits(match["digits"])
        number, decimals = digits.number, digits.decimals
    else:
        number = read_fraction(match["fraction"]) if match["fraction"] else read_spelled(match["words"])
        decimals = len(f"{number:.2f}".rstrip("0").partition(".")[2])
    scale = ALL_SCALES.get(scale_name, 1.0) * worth
    bracketed = bool(match["closed"]) and lead.rstrip().endswith("(")
    if bracketed:
        start -= len(lead) - lead.rindex("(")
    negative = bool(match["minus"] or match["inner"] or bracketed or _MINUS_BEFORE.search(lead))
    step = 10.0**-decimals * scale
    return Figure(
        number * scale, step, unit, start, end, negative, scale, in_words=not match["digits"], any_dollar=any_dollar
    )


def _is_count(match: re.Match[str], scale_name: str, lead: str, end: int) -> bool:
    """Whether a number without a unit measures anything."""
    if scale_name in SCALES:
        return True
    if _NAME_AFTER.match(match.string, end) or (_NAME_BEFORE.search(lead) and not _ends_range(match, lead)):
        return False
    if not (digits := match["digits"]):
        return _is_count_in_words(match, lead)
    if scale_name:  # 3M is a company, 4K a screen, and 12 mm a length
        return not (len(scale_name) == 1 and len(digits) == 1) and match["scale"].strip() != "mm"
    read = read_digits(digits)
    return read.point != "," or bool(read.group)  # "4,2" may as well be a list


def _ends_range(match: re.Match[str], lead: str) -> bool:
    """The 50 of "40-50 staff", and not the 1 of "won 2-1"."""
    low = _RANGE_BEFORE.search(lead)
    if not low or not match["digits"] or not re.fullmatch(DIGITS, low[0][:-1], re.VERBOSE):
        return False
    return 1 < read_digits(match["digits"]).number / (read_digits(low[0][:-1]).number or 1) <= 5


def _is_count_in_words(match: re.Match[str], lead: str) -> bool:
    text, words = match.string, match[0].lower()
    preceding, following = _WORD_BEFORE.search(lead), _WORD_AFTER.match(text, match.end())
    before, after = preceding[1].lower() if preceding else "", (following and following[1]) or ""
    is_name = match[0][0].isupper() and (bool(before) or after[:1].isupper())  # the Big Four, Three Rivers
    if is_name or match["fraction"] or text.startswith("-", match.end()):
        return False
    if words == "one":  # mostly a pronoun
        is_counting = before in ("only", "just", "had", "has", "have", "lost", "won", "sold") or before.endswith("ed")
        is_noun = after.islower() and after not in STOP_WORDS and after not in _NOT_COUNTED
        return after in ("new", "additional", "further", "extra") or (is_counting and is_noun)
    return (before, words) not in (("the", "two"), ("these", "two"), ("those", "two"), ("net", "zero"))
