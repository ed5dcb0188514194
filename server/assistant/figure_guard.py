"""Keeps the model from supplying a quantity, a date or a phone number."""

from __future__ import annotations

import re
from functools import lru_cache

from truenib.index.language.cues import Cue, cue_at_end
from truenib.index.language.currencies import CURRENCY, SYMBOLS
from truenib.index.language.labels import LABEL
from truenib.index.language.measures import find_measures
from truenib.index.language.numerals import DENOMINATORS, NUMBER_WORDS, SCALE, SCALES, UNIT, VULGAR_FRACTIONS
from truenib.index.language.periods import MONTH, MONTHS, YEAR, find_periods
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.words import WEEKDAYS

_LOOK_BACK = 48
_COUNTED = "|".join([*(word for word in NUMBER_WORDS if word != "one"), "hundred", "dozen", *SCALES])
_FRACTION = rf"(?:{'|'.join(name for name in DENOMINATORS if name != 'half')})s?"
_MULTIPLES = "half|halved|halving|twice|thrice|(?:doubl|tripl|trebl|quadrupl|quintupl)(?:e[sd]?|ing)"
_SPELLED = rf"""(?:
    (?:{_COUNTED})(?:s|-?fold)?\b(?:[-\ ](?:one|{_FRACTION})\b(?!\ of\ (?:our|the)\ (?:most|best)))?
  | one(?=[-\ ](?:{_COUNTED}|{UNIT}|half|{_FRACTION}|(?:year|month|week|day|hour|minute|point|in\ \w+|o'clock))\b)
  | (?<=\ba[-\ ])(?:{_FRACTION}(?=\ (?:of|to|from|more|less|higher|lower)\b|[.,;]|$)|decade|century|fortnight)
  | (?<!first.)(?<!second.)(?<!back.)(?<!latter.)(?:{_MULTIPLES})\b(?![-\ ](?:check|down|click|edged|hearted))
  | single[-\ ]digits?)"""
_NUMBER = rf"(?:(?:{CURRENCY}\ ?\(?)?[-−+]?\.?\d+(?:[.,:/–-]\d+)*|{_SPELLED})"
_CANDIDATE = re.compile(
    rf"""(?<!\w)(?:
      (?P<name>(?:{LABEL})\ \d[\w-]*(?![\w%]|[.,]\d|{SCALE}|\ {UNIT})
        | (?:10-[KQ]|[68]-K|[24]0-F|40[13]\([kb]\)|24/7|(?-i:[2-6]G|[23]D|3M|[1-4]Q|[12]H))(?!\w)
        | (?!{CURRENCY}\d|[FC]Y-?\d|[QH]\d\d|{MONTH}-?\d)[a-z]+-?\d+(?![.,]\d|\d*%|{SCALE})\w*)
    | (?P<date>(?:\d\d?(?:st|nd|rd|th)?\ )?(?-i:{MONTH})\b(?:\.?\ \d\d?(?:st|nd|rd|th)?\b)?(?:,?\ \d+)?
        | (?-i:{"|".join(WEEKDAYS)})|noon\b|midnight\b|(?:[FC]Y-?|[QH]\d|\d[QH])\d+|['’]\d\d\b
        | {YEAR}(?![\d%]|[.,]\d|{SCALE}))
    | (?P<quantity>[(+−-]{{0,2}}{_NUMBER}(?:[-\ ](?:and\ a\ half|{_SPELLED}))*\)?(?:{SCALE})?
        (?:[-\ ]?(?:{UNIT}|[ap]\.?m\b\.?|o'clock))?\w*
        | \(?(?:[A-Z]{{0,2}}[{SYMBOLS}]|[{VULGAR_FRACTIONS}]|(?-i:Â)(?![a-z])))
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# The "Â" is how a model that has read badly encoded pages begins a pound sign.
# Every match above holds a digit, a sign or one of these words. Most suggestions hold none.
_SIGN = re.compile(rf"[\d%¢Â{SYMBOLS}{VULGAR_FRACTIONS}]")
_TELLING_WORD = re.compile(
    rf"(?:one|{_COUNTED}|{_FRACTION}|{_MULTIPLES}|{MONTH}|{'|'.join(WEEKDAYS)}|noon|midnight|digit|decade|century"
    r"|fortnight)(?:s|fold)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]+")
_CODE = re.compile(r"[A-Z]{0,3}-?\d")
_CLAUSE_END = re.compile(r";\s|\n")
_CLAUSE_REACH = 300
_FILLER = frozenset(
    "a an the of to in on at by for as and or is are was were be been has have had it its our their we this that "  # noqa: SIM905
    "with which so about approximately around came reached totaled totalled stood again noted above said s".split()
)


def unsourced_figure_start(before: str, suggestion: str) -> int | None:
    """Where in `suggestion` the first figure begins that the draft has not already given for the same thing."""
    tail = before[-_LOOK_BACK:]
    nearby = " ".join(tail.rsplit(" ", 3)[-3:]) + suggestion
    if not _SIGN.search(nearby) and not any(map(_is_telling, _WORD.findall(nearby.lower()))):
        return None
    text, cursor = before + suggestion, len(before)
    for match in _CANDIDATE.finditer(text, cursor - len(tail)):
        if match["name"] and match.start() >= cursor and _stands_in_for_a_figure(match, cursor):
            return match.start() - cursor
        if match.end() <= cursor or match["name"] or _is_harmless(match, cursor):
            continue
        if not _is_repeated(match, before):
            return max(0, match.start() - cursor)
    return None


@lru_cache(maxsize=16384)
def _is_telling(word: str) -> bool:
    return bool(_TELLING_WORD.fullmatch(word))


def _stands_in_for_a_figure(name: re.Match[str], cursor: int) -> bool:
    """Barred from digits, the model answers "revenue of $5 million to" with "Q5"."""
    lead = name.string[max(0, name.start() - _CLAUSE_REACH) : name.start()]
    opens_it = not name.string[cursor : name.start()].strip()
    return opens_it and bool(_CODE.match(name[0])) and cue_at_end(lead.rpartition("\n")[2]) is not Cue.NONE


def _is_harmless(match: re.Match[str], cursor: int) -> bool:
    if match[0] == "May":  # as a verb it opens a question
        return not match.string[: match.start()].rstrip(" ")[-1:].isalnum()
    if match[0] in MONTHS or match[0] in WEEKDAYS:  # three letters have already chosen it
        return cursor - match.start() >= 3
    return match.string[cursor : match.end()] == ")"


def _is_repeated(match: re.Match[str], before: str) -> bool:
    text, start = match.string, match.start()
    written = re.escape(match[0])  # a pattern with a literal start is found quickly
    same = re.compile(rf"{written}(?<![\w$€£.,]{written})(?![\w%]|[.,]\d)")
    for earlier in same.finditer(before, 0, min(start, len(before))):
        lead, earlier_lead = _clause_before(text, start), _clause_before(text, earlier.start())
        if match["date"]:
            begun = len(before) - start > 3  # the writer chose which date
            if begun or (_words(lead) and _words(lead)[-1:] == _words(earlier_lead)[-1:]):
                return True
        elif not re.match(SCALE, before[earlier.end() :]) or match.end() == len(text):
            rest = _clause_from(before, earlier.start())[len(match[0]) :]
            if _same_thing(lead, earlier_lead, rest):
                return True
    return False


def _same_thing(lead: str, earlier_lead: str, earlier_rest: str) -> bool:
    """The sentence so far says nothing that the earlier one did not, and the words nearest the figures match."""
    said, earlier = _words(lead), _words(earlier_lead)
    if not said or not earlier or said[-1] != earlier[-1] or not set(said) <= {*earlier, *_words(earlier_rest)}:
        return False
    if len(said) == 1 and len(earlier) > 1 and earlier_lead.count(",") == 0:  # "revenue" is not "cloud revenue"
        return False
    periods = {mention.period for mention in find_periods(f"{earlier_lead} … {earlier_rest}")}
    return all(mention.period in periods for mention in find_periods(lead))


def _clause_before(text: str, offset: int) -> str:
    lead = _CLAUSE_END.split(text[max(0, offset - _CLAUSE_REACH) : offset])[-1]
    return lead[sentence_spans(f"{lead}The")[-1][0] :]  # a capital, so that a stop just before it ends a sentence


def _clause_from(text: str, offset: int) -> str:
    rest = _CLAUSE_END.split(text[offset : offset + _CLAUSE_REACH], maxsplit=1)[0]
    return rest[: sentence_spans(rest)[0][1]]


def _words(text: str) -> list[str]:
    for mention in reversed(find_measures(text)):
        text = text[: mention.start] + mention.measure.name + text[mention.end :]
    return [word for word in _WORD.findall(text.lower()) if word not in _FILLER]
