"""Whether the words written so far call for a figure next."""

from __future__ import annotations

import re
from enum import IntEnum

from truenib.index.language.currencies import CURRENCY
from truenib.index.language.numerals import SCALES
from truenib.index.language.quantities import find_figures
from truenib.index.language.tokens import Kind, Token, tokenize

_SCALE_BEGUN = "|".join(scale[:length] for scale in SCALES for length in range(1, len(scale)))
_BEGUN = re.compile(
    rf"(?<![\w.,$€£])(?:(?<![\w%])-)?(?:(?:{CURRENCY} ?)?\d[\d,]*(?:\.\d*)?(?: ?(?:{_SCALE_BEGUN}))?"
    r"|[A-Z]{0,2}[$€£¥₹])\Z"
)
_YEAR = re.compile(r"(?:19|20)\d\d[,.]?")
_HEDGES = frozenset("approximately about around roughly nearly almost over under than least just only some".split())  # noqa: SIM905
_NO_FIGURE_AFTER = frozenset("the its our their this these that his her your my in on for as it we is are".split())  # noqa: SIM905
_JOINING = frozenset({"of", "at", "to", "by", "from", "between", "versus", "vs"})
_MEASURING_VERBS = frozenset({"earned", "lost", "cost", "costs", "employ", "employs", "weighs", "measures"})
_NEEDS_A_NOUN = frozenset({"had", "has", "have", "said", "says", "announced", "came", "amounted", "stood", "stands"})


class Cue(IntEnum):
    NONE = 0
    WEAK = 1  # a figure is one of several things that could follow
    STRONG = 2


def split_begun_figure(text: str) -> tuple[str, str]:
    """The text before a figure that is still being typed, and that much of the figure."""
    begun = _BEGUN.search(text, max(0, len(text) - 40))
    if begun is None or _YEAR.fullmatch(begun[0]):
        return text, ""
    return text[: begun.start()], begun[0]


def cue_at_end(lead: str) -> Cue:
    lead = re.split(r"(?<=[a-z%\d]{2})[.!?]\s+(?=[A-Z]|\Z)", lead)[-1].rstrip(" *~")
    tokens = tokenize(lead, find_figures(lead))
    if not any(token.terms for token in tokens):
        return Cue.NONE
    last, earlier = tokens[-1], tokens[:-1]
    if lead.endswith(("-", "–")):
        return Cue.STRONG if any(token.figure for token in tokens[-2:]) else Cue.NONE
    has_measure = any(token.measure or token.kind is Kind.PER_SHARE for token in tokens)
    if lead.endswith(":"):
        return Cue.STRONG if has_measure else Cue.WEAK
    if last.word in _HEDGES or last.kind in (Kind.UP, Kind.DOWN):
        return Cue.STRONG if earlier and (has_measure or last.word in _HEDGES) else Cue.WEAK
    if (last.word in _MEASURING_VERBS and earlier) or (
        has_measure and last.kind is Kind.CONTENT and last.word.endswith("ed")
    ):
        return Cue.STRONG
    if last.kind is Kind.VERB and last.word not in _NEEDS_A_NOUN:
        return Cue.STRONG if _has_subject(earlier) or last.word == "spent" else Cue.WEAK
    if last.word in _JOINING and earlier:
        return Cue.STRONG if _is_joined(earlier, last.word) else Cue.WEAK
    if last.word in _NO_FIGURE_AFTER or last.figure or lead[-1] in ".!?'’":
        return Cue.NONE
    # Only a headline or a note puts a figure straight after its subject: "Q3 revenue $5 million".
    in_full = any(token.word in ("the", "its", "our", "their") or lead[token.end - 2] in "'’" for token in earlier[-4:])
    return Cue.NONE if in_full and (last.measure or last.kind is Kind.PERIOD) else Cue.WEAK


def _has_subject(earlier: list[Token]) -> bool:
    """ "Revenue was", and not "the company reported"."""
    words = [token for token in earlier if token.kind not in (Kind.VERB, Kind.PLAN, Kind.PERIOD)]
    return any(token.measure or token.kind is Kind.PER_SHARE for token in words) or (
        sum(bool(token.terms) for token in words) > 1 or earlier[-1:] != words[-1:]
    )


def _is_joined(earlier: list[Token], joint: str) -> bool:
    before = earlier[-1]
    if before.kind in (Kind.UP, Kind.DOWN) or before.word in ("range", "compared", "in"):
        return True
    if joint == "of":
        return any(token.measure or token.kind is Kind.PER_SHARE for token in earlier[-2:]) or (
            before.kind is Kind.CONTENT and any(token.kind is Kind.VERB for token in earlier[-6:])
        )
    if joint in ("at", "to") and (before.word.endswith("ed") or before.word == "out"):
        return True
    return before.kind is Kind.VERB or before.figure is not None or before.word in _HEDGES or joint.startswith("v")
