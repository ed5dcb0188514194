"""Words around a claim that turn it to something which no label shows: a rival, a department, a part of a month."""

from __future__ import annotations

import re

from truenib.index.language.tokens import Kind, tokenize, word_class
from truenib.index.language.words import WORD, terms_of
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import own_names
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.setting import OURSELVES

_OUTSIDERS = word_class("outsiders")
_ADJUSTED = re.compile(r"With(?:out)? [^,]+, (?:that|this|it|the (?:figure|total))\b")
_FROM_AN_EVENT = re.compile(
    r"\b(?:(?:since|until|till|before|after|by) th(?:en|at)\b(?! \w+ (?:of|was))|thereafter)", re.I
)
_POINTING = re.compile(r"^(?:Its|Their)\b|^(?:(?!and |but )\w+ ){1,3}(?<!, )there\b")
_COMPARATIVE = re.compile(r"\([^():]+: ?$")
_OPENING = 6  # tokens


def is_framed_otherwise(claim: Claim, evidence: Evidence) -> bool:
    """Such evidence may bear a figure out. It can neither contradict one nor fill a blank."""
    lead = claim.sentence[: claim.statement.figure.start]
    if _ADJUSTED.match(lead) or _FROM_AN_EVENT.search(lead) or _is_a_longer_comparative(claim, lead, evidence):
        return True
    if claim.company or OURSELVES.search(lead):
        return False
    given = {term for one in evidence.inputs for term in _terms_around(one)}
    previous = claim.setting.previous
    if previous and _POINTING.search(lead):
        before = {*terms_of(previous[0])} - {*terms_of(claim.sentence)}
        if not before & (given | own_names(claim)):
            return True
    texts = (*previous, *(heading for _, heading in claim.setting.headings[-1:] if heading != claim.setting.title))
    outsiders = {word for text in texts for word in WORD.findall(text.lower())} & _OUTSIDERS
    strangers = {*terms_of(" ".join(outsiders)), *_opening_names(previous[0] if previous else "")} - own_names(claim)
    return bool(strangers) and strangers.isdisjoint(given)


def _is_a_longer_comparative(claim: Claim, lead: str, evidence: Evidence) -> bool:
    """After a figure for part of a year, "(2025: £4m)" may mean the same part of 2025."""
    if not (_COMPARATIVE.search(lead) and evidence.period and evidence.period.months == 12) or evidence.period.to_date:
        return False
    periods = claim.neighbours[0].datings[0].periods[-1:] if claim.neighbours else ()
    return any(period.to_date or (period.months or 12) < 12 for period in periods)


def _opening_names(sentence: str) -> set[str]:
    """Of one that sets the scene: "Across the Lake District, September was slow."."""
    if any(map(str.isdigit, sentence)) or not sentence.startswith(("Across ", "In ", "At ")):
        return set()
    opening = sentence.partition(",")[0] if "," in sentence else ""
    names = (
        one for one in tokenize(opening, ())[1:_OPENING] if one.kind is Kind.CONTENT and opening[one.start].isupper()
    )
    return {term for token in names for term in token.terms}


def _terms_around(evidence: Evidence) -> list[str]:
    reading, hit = evidence.reading, evidence.hit
    own = [hit.passage.text] if reading.span else [*reading.rows, *reading.columns, *reading.captions]
    return terms_of(" ".join([*own, hit.passage.heading, hit.document.title]))
