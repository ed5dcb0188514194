"""Words that compare, with no figure of their own: "ahead of budget", "sales rose"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.statement import read_draft_statements
from truenib.index.verify.claim import Claim
from truenib.index.verify.consistency import direction_word
from truenib.index.verify.direction import claimed_direction
from truenib.index.verify.evidence import CHANGES
from truenib.index.verify.finding import Finding
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.resolution import Proven
from truenib.index.verify.verdicts import turned_words

_PLAN = r"(?:the |our |its |their )?(?:budget|target|plan|forecast|goal|quota)\b(?! of)"
_PERIOD = (
    r"(?:in )?(?:the )?(?:same \w+ )?(?:(?:last|previous|prior) (?:year|quarter|month)|a year (?:ago|earlier)|Q[1-4]\b|"
    r"(?-i:[A-Z][a-z]{2,8})\b)(?: (?:19|20)\d\d)?(?!['’])"
)
_COMPARISON = re.compile(
    rf"\b(?:(?:ahead of|behind|above|below|over|under|short of|beat(?:ing)?|miss(?:ed|ing)|exceed(?:ed|ing)) {_PLAN}"
    rf"|(?:(?:up|down) on|(?:higher|lower) than|ahead of|behind|above|below) {_PERIOD}"
    r"|(?:rose|fell|grew|increased|decreased|declined|dropped|climbed)"
    rf"(?=[.,]| (?:in|during|again|this|and|but|on|sharply|slightly)\b)(?: on {_PERIOD})?)",
    re.IGNORECASE,
)
_UNREAL = re.compile(
    r"\b(?:not|never|no|if|unless|would|could|may|might|despite|excluding|without|except|apart|had|before)\b|n['’]t",
    re.I,
)
_SURE, _CONCEIVABLE = 0.8, 0.1


def check_comparatives(
    sentence: Claim, claims: Sequence[Claim], weigh: Callable[[Claim], list[Hypothesis]]
) -> Iterator[Finding]:
    """Each is read as if it went on "by xx%", and only the sign counts. `sentence` is any claim on the sentence."""
    text = sentence.sentence
    taken = [
        direction_word(one) for one in claims if one.statement.role is Role.CHANGE or one.statement.lead[:1] == ("to",)
    ]
    for found in _COMPARISON.finditer(text) if not _UNREAL.search(text) else ():
        if any(span and found.start() <= span[0] < found.end() for span in taken):
            continue
        asked = f"{text[: found.end()]} by xx%{text[found.end() :]}"
        statement = next((one for one in read_draft_statements(asked) if one.figure.start == found.end() + 4), None)
        if statement and statement.role is Role.CHANGE and statement.scenario is Scenario.ACTUAL:
            claim = replace(sentence, sentence=asked, statement=statement, is_open=False)
            word = direction_word(claim)
            if word and word[0] == found.start():
                yield from _if_false(claim, weigh(claim))


def _if_false(claim: Claim, found: list[Hypothesis]) -> list[Finding]:
    """Where it may be measured from either of two periods, it must be false of both."""
    changes = [one for one in found if one.evidence.expression and one.evidence.expression.operation in CHANGES]
    signs = [claimed_direction(claim, one.evidence) * one.evidence.reading.value for one in changes]
    against = [one for one, sign in zip(changes, signs, strict=True) if sign < 0 and one.may_overrule]
    is_clear = all(one.evidence.figure.value > one.evidence.error for one in against[:1])
    is_conceivable = any(one.probability > _CONCEIVABLE for one in changes if one not in against)
    if sum(one.probability for one in against) < _SURE or is_conceivable or not is_clear:
        return []
    change = against[0].evidence
    return turned_words(claim, Proven(change.figure, (change,), 1 if change.reading.value > 0 else -1))
