"""Finds the figures in a text, in digits and in words. Dates and names ("Q3", "Form 10-K") are not figures."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from truenib.index.language.currencies import CODES, CURRENCIES, CURRENCY
from truenib.index.language.figure import PERCENT, POINTS, TIMES, Bound, Figure
from truenib.index.language.periods import FALSE_LETTERS, find_periods

SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "lakh": 1e5, "crore": 1e7}
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "bln": 1e9, "tn": 1e12}
_UNIT_WORDS = (  # pattern, unit, what one of it is worth
    (r"(?:percentage|percent|%)[- ]points?|p\.?pts?|pp|pts", POINTS, 1.0),
    (r"basis[- ]points?|bps?", POINTS, 0.01),
    (r"%|per ?cent|pct", PERCENT, 1.0),
    (r"cents?|cts|¢", "USD", 0.01),
    (r"pence", "GBP", 0.01),
    (r"(?:US |U\.S\. )?dollars?|dlrs", "USD", 1.0),
    (r"euros?|€", "EUR", 1.0),
    (r"pounds sterling", "GBP", 1.0),
    (r"yen", "JPY", 1.0),
    (r"yuan", "CNY", 1.0),
    (r"rupees", "INR", 1.0),
    (r"x|times", TIMES, 1.0),
    *((f"(?-i:{code})", code, 1.0) for code in CODES),
)
_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(f"zero {_ONES} seventeen eighteen nineteen".split())}
NUMBER_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}

UNIT = "(?:" + "|".join(pattern for pattern, _, _ in _UNIT_WORDS) + ")(?![a-z])"
SCALE = rf"(?:[ \xa0-]?(?:{'|'.join(SCALES)})|[ \xa0]?(?:{'|'.join(SHORT_SCALES)}))(?![\w&-])"
NUMBER_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
# A number after one of these names something.
LABEL = (
    r"(?:form|item|note|section|rule|page|slide|table|figure|exhibit|chapter|part|phase|tier|level|step|version|no\.|"
    r"topic|schedule|article|appendix|regulation|series|class|scope|asc|asu|ifrs|ias|iso|s&p|fortune|ftse|russell)s?"
)
_DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}|\d+,\d\d?(?=\ ?(?:%|[mb]illion|bn))|\d*\.\d+|\d+"
_FIGURE = re.compile(
    rf"""(?<![\w.$€£])(?<!\d,)
    (?P<minus>(?<![\w%)])(?<![\d%]\ )[-−](?=[$€£\d]))?
    (?:(?P<currency>{CURRENCY})[ \xa0]?(?P<inner>[-−]|\(\ ?)?)?
    (?:(?P<digits>{_DIGITS})(?(inner)(?:\ ?\))?|(?:(?P<closed>\ ?\))(?=\ ?%))?)
      |(?P<words>(?:{NUMBER_WORD}|a(?=\ hundred))(?:[-\ ](?:hundred(?:\ and(?=\ {NUMBER_WORD}))?|{NUMBER_WORD}))*
        (?:\ and\ a\ half)?|(?:half\ )?a(?=\ [mb]illion)))
    (?P<scale>{SCALE})?(?:[ \xa0-]?(?P<unit>{UNIT}))?""",
    re.IGNORECASE | re.VERBOSE,
)
_NAME_BEFORE = re.compile(rf"(?:\b{LABEL} |[a-z]-|\d[-/:]|#|\[\^?)$", re.IGNORECASE)
_NAME_AFTER = re.compile(r"\w|\(\w\)|-[A-Z]\b|[/:]\d|-\d+-|\.\d")
_BOUND = re.compile(
    r"\b(?:(?P<over>over|more than|above|at least|exceed(?:s|ed|ing)?|in excess of|greater than|topp(?:ed|ing))"
    r"|(?P<under>under|less than|below|fewer than|at most)"
    r"|(?P<about>about|around|approximately|roughly|nearly|almost|some|close to|circa)) $|(?P<tilde>~ ?$)",
    re.IGNORECASE,
)
_RANGE_JOINT = re.compile(r"\s?[-–—]\s?|(?: (?:per|a)(?: diluted)? share)? (?:to|and) ")
_OPENS_CHANGE = re.compile(r"(?<!range )(?<!ranging )(?<!ranges )(?<!ranged )\bfrom (?:\w+ )?$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def find_figures(text: str) -> tuple[Figure, ...]:
    dates = find_periods(text)
    figures: list[Figure] = []
    upcoming = 0
    for match in _FIGURE.finditer(text.translate(FALSE_LETTERS)):
        while upcoming < len(dates) and dates[upcoming].end <= match.start():
            upcoming += 1
        in_date = upcoming < len(dates) and dates[upcoming].start <= match.start()
        if (match["currency"] or not in_date) and (figure := _read(match, text)):
            figures.append(figure)
            if len(figures) > 1:
                figures[-2:] = _as_range(figures[-2], figure, text)
    return tuple(figures)


def _read(match: re.Match[str], text: str) -> Figure | None:
    start, end = match.span()
    lead = text[max(0, start - 16) : start]
    scale_name = (match["scale"] or "").strip(" \xa0-").lower()
    unit, worth = CURRENCIES.get(match["currency"] or "", ""), 1.0
    if match["unit"]:
        named, worth = next((u, w) for p, u, w in _UNIT_WORDS if re.fullmatch(p, match["unit"], re.IGNORECASE))
        if named == TIMES and (unit or scale_name):  # "$5 times the price"
            end = match.end("scale" if scale_name else "digits" if match["digits"] else "words")
        elif not unit or match["currency"] == "$":
            unit = named
    if not unit and scale_name not in SCALES:
        if match["words"] or _NAME_BEFORE.search(lead) or _NAME_AFTER.match(text, end):
            return None
        if len(scale_name) == 1 and len(match["digits"]) == 1:  # 3M, 4K
            return None
    if match["digits"]:
        digits = re.sub(r",(?=\d\d?$)", ".", match["digits"]).replace(",", "")
        number, decimals = float(digits), len(digits.partition(".")[2])
    else:
        number = _spelled(match["words"].lower())
        decimals = int(number % 1 > 0)
    if len(match["digits"] or "") > 30:
        return None
    scale = (SCALES | SHORT_SCALES).get(scale_name, 1.0) * worth
    bracketed = bool(match["closed"]) and lead.rstrip().endswith("(")
    if bracketed:
        start -= len(lead) - lead.rindex("(")
    negative = bool(match["minus"] or match["inner"]) or bracketed or lead.lower().endswith(("negative ", "minus "))
    return Figure(number * scale, 10.0**-decimals * scale, unit, start, end, negative, scale, _bound(lead))


def _bound(lead: str) -> Bound:
    match = _BOUND.search(lead)
    if match is None:
        return ""
    return "over" if match["over"] else "under" if match["under"] else "about"


def _spelled(words: str) -> float:
    if words == "half a":
        return 0.5
    total = 0.0
    for word in re.split(r"[- ]", words.removesuffix(" and a half")):
        total = total * 100 if word == "hundred" else total + NUMBER_WORDS.get(word, word == "a")
    return total + 0.5 * words.endswith(" and a half")


def _as_range(low: Figure, high: Figure, text: str) -> tuple[Figure, Figure]:
    """Marks the ends of "$4.9 to $5.3 billion", and gives each the scale and unit that only the other prints."""
    joint = _RANGE_JOINT.fullmatch(text, low.end, high.start)
    lead = text[max(0, low.start - 30) : low.start]
    if not joint or (joint[0].endswith(" and ") and not re.search(r"between (?:\w+ )?$", lead, re.IGNORECASE)):
        return low, high
    if low.unit and high.unit and low.unit != high.unit:
        return low, high
    if low.scale == 1 and high.scale != 1 and 0.2 <= low.value * high.scale / (high.value or 1) <= 5:
        low = replace(low, value=low.value * high.scale, step=low.step * high.scale, scale=high.scale)
    if not low.unit and low.scale == high.scale:
        low = replace(low, unit=high.unit)
    if not high.unit and low.is_money:
        high = replace(high, unit=low.unit)
    if low.unit != high.unit or _OPENS_CHANGE.search(lead):
        return low, high
    # "Rose $2 million to $50 million" gives a change and a level.
    if re.search(r"\b(?:(?:in|de)creas\w+|rose|fell|grew|declined|up|down|by) $", lead) and high.value > 3 * low.value:
        return low, high
    return replace(low, range_end="low"), replace(high, range_end="high")
