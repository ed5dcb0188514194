"""Sentence boundaries in business prose, as string offsets.

General splitters keep a whole quotation together and break at "incl." or "approx."; both lose figures their context.
"""

from __future__ import annotations

import re

Span = tuple[int, int]

_BLOCK_START = r"(?:[-*+•·▪◦‣]\s|\#{1,6}\s|\d{1,2}[.)]\s|\|)"
_BREAK = re.compile(
    rf"""(?<![.!?…])(?P<stop>[.!?…]++)["'”’)\]*_]*+(?:\[\^?\w{{1,20}}\])*+(?=\s)
    | \n(?=[^\S\n]*+(?:\n|{_BLOCK_START}))
    | ^[ ]{{0,3}}(?:\#{{1,6}}[ ]|\|).*""",
    re.VERBOSE | re.MULTILINE,
)
_STOP = re.compile(r"""[.!?]["”)]?$""")
_WORD_BEFORE = re.compile(r"(?:\w/)?[\w.&]*$")  # the "d" of "Ml/d." is no initial
_WORD_AFTER = re.compile(r"""\s*+["'“‘(\[*_]*+(\w*)""")
_LIST_NUMBER = re.compile(r"(?:^|\n)[ \t]*\d{1,2}$")
_INITIALS = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]")
_NEVER_LAST = re.compile(r"mrs?|ms|dr|prof|messrs|gov|sen|rep|vs?|e\.g|i\.e|cf|incl|excl|approx|ca|viz|mt")
_BEFORE_NUMBER = re.compile(r"nos?|figs?|pp?|vol|art|sec|ref|rs|est|avg|min|max|ext|tel")
_SOMETIMES_LAST = re.compile(
    r"inc|corp|co|cos|ltd|bros|plc|jr|sr|st|ave|blvd|rd|etc|al|dept|div|govt|intl|mfg|assn|adj|sq|ft|"
    r"jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_OPENER = re.compile(
    r"An?|The|Th(?:is|at|ese|ose|ere|ey|eir|en)|We|Our|I|Its?|He|She|His|Her|You|Your|In|On|At|As|For|If|But|And|"
    r"However|Also|Additionally|During|After|Although|While|When|With|To|By|All|Each|Such|So|Since|Because|Please"
)
_LOOK_AROUND = 2000


def sentence_spans(text: str) -> list[Span]:
    """Blank lines, headings, list items and table rows end a sentence too; a hard wrap does not."""
    cuts = [0]
    for found in _BREAK.finditer(text):
        if not found["stop"] or _ends_sentence(text, found):
            cuts.append(found.end())
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(stripped)))
    return spans


def sentence_at(text: str, offset: int) -> Span:
    """The sentence that holds `offset`, or else the last before it. Reads only the text nearby."""
    base = max(0, offset - _LOOK_AROUND)
    spans = sentence_spans(text[base : offset + _LOOK_AROUND])
    begun = [(base + start, base + end) for start, end in spans if base + start <= offset]
    return begun[-1] if begun else (offset, offset)


def is_at_full_stop(text: str) -> bool:
    """Whether a new sentence could begin here. The stop in "Inc." is none."""
    tail = text[-80:]
    return bool(_STOP.search(tail)) and sentence_spans(f"{tail} Next")[-1][0] > len(tail)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = _WORD_AFTER.match(text, stop.end())
    after = following[1] if following else ""
    after = after.upper() if after.startswith("xx") else after  # a blank, which may open a sentence
    if stop[0] != ".":
        return not after.islower()
    lead = text[max(0, stop.start() - 12) : stop.start()]
    preceding = _WORD_BEFORE.search(lead)
    before = preceding[0].lower() if preceding else ""
    if _NEVER_LAST.fullmatch(before) or _LIST_NUMBER.search(lead):
        return False
    if _BEFORE_NUMBER.fullmatch(before):
        return after[:1].isupper()
    if _SOMETIMES_LAST.fullmatch(before) or _INITIALS.fullmatch(before):
        return bool(_OPENER.fullmatch(after)) and not text.startswith(".", stop.end() + 1 + len(after))
    # A small letter after a stop betrays an unknown abbreviation, unless the word before is too long for one.
    return not after.islower() or not before.isalpha() or len(before) > 4
