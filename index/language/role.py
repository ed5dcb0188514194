"""Whether a figure is a level, a change or what is compared with, and whether it is adjusted."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from itertools import dropwhile

from truenib.index.language.tokens import COMPARING, Kind, Token, word_class

DIRECTIONS = {Kind.UP: 1, Kind.DOWN: -1}
CHANGES, DIFFERENCES, AGAINST_PLAN, INTENDED = map(word_class, ("changes", "differences", "against_plan", "intended"))
_ABOVE, _BELOW = word_class("above"), word_class("below")
_CHANGING, _PLANS = word_class("changing"), word_class("plans")
_AGENTS = frozenset({"driven", "offset", "supported", "helped", "followed", "led", "caused", "seen", "used"})
_EQUALS = frozenset({"is", "was", "are", "were", "totaled", "totalled", "amounted"})
_BEFORE_A_SUBJECT = frozenset({"the", "a", "an", "its", "our", "their", "percentage", "percent", "net", "total"})
_COMPARED_WITH = frozenset({"than", "of", "on", "from", "@"})


class Role(Enum):
    LEVEL = auto()
    CHANGE = auto()  # "up 5%", "£5k over budget"
    BASE = auto()  # "from $3 million"


def has(tokens: Iterable[Token], *kinds: Kind) -> bool:
    return any(token.kind in kinds for token in tokens)


def role_of(
    lead: tuple[str, ...], clause: list[Token], right: list[Token], inherited: Role | None, compares: bool
) -> Role:
    """`lead` is the words before the figure, nearest first. `compares`: the sentence speaks of a change."""
    nearest, second = (*(word for word in lead if word not in ("@", "s")), "", "")[:2]
    is_origin = nearest == "from" and not compares  # "orders from 500 shops"
    if second == "compared" or (nearest in COMPARING and not second.startswith("rang") and not is_origin):
        return Role.BASE
    if nearest == "after" and inherited:  # "5 this quarter, after 4 in the last"
        return Role.BASE
    if nearest == "to":
        return Role.LEVEL
    if _names_a_difference(right) or (nearest == "of" and second in CHANGES):
        return Role.CHANGE
    if nearest == "by":
        changes = compares or any(token.word in _CHANGING | DIFFERENCES for token in clause)
        return Role.CHANGE if changes and second not in _AGENTS else Role.LEVEL
    if has(clause, *DIRECTIONS):
        turn = max(place for place, token in enumerate(clause) if token.kind in DIRECTIONS)
        if _gives_change(clause[turn], clause[turn + 1 :]):
            return Role.CHANGE
    # In "up 5% and 40% of sales", the second is no change.
    is_a_share = inherited is Role.CHANGE and any(token.word in ("of", "each", "per") for token in right[:1])
    return inherited if inherited and nearest in ("or", "and", ",", "(") and not is_a_share else Role.LEVEL


def is_against_plan(clause: list[Token], right: list[Token]) -> bool:
    """Of a change: it is from a budget or a target, and not from an earlier period."""
    is_named = any(token.word in _PLANS for token in clause[-4:]) or has(right, Kind.PLAN)  # not "we expect 5% more"
    return is_named or any(token.word in AGAINST_PLAN for token in clause + right)


def speaks_of_change(tokens: Iterable[Token]) -> bool:
    words = (token for token in tokens if token.kind is not Kind.ADJUSTED)  # "adjusted profit" is no adjustment
    return any(t.kind in DIRECTIONS or t.word in _CHANGING or t.word in CHANGES for t in words)


def side_of(tokens: list[Token]) -> int:
    """1 for "ahead of" and "more than", -1 for "short of", and 0 for "better than", which depends on the measure."""
    return next((side for token in tokens if (side := (token.word in _ABOVE) - (token.word in _BELOW))), 0)


def is_about_a_change(left: list[Token]) -> bool:
    """True of "the change in sales from 2022 to 2023 was", but not of "after the change in tax, sales were"."""
    verbs = [place for place, token in enumerate(left) if token.kind is Kind.VERB and not token.terms]
    if not verbs or any(token.kind not in (Kind.VERB, Kind.FILLER) for token in left[verbs[0] :]):
        return False
    if left[verbs[0]].word not in _EQUALS:
        return False
    subject = [token for token in left[: verbs[0]] if token.kind is not Kind.PERIOD and token.word not in "()"]
    for start in (0, *(place + 1 for place, token in enumerate(subject) if token.word == ",")):
        words = [token.word for token in dropwhile(lambda token: token.word in _BEFORE_A_SUBJECT, subject[start:])]
        joint = next((word for word in words if word not in CHANGES), None)
        if joint in ("in", "between") and words[0] != joint:
            return True
    return any(token.word in AGAINST_PLAN for token in subject)


def is_adjusted(left: list[Token], right: list[Token]) -> bool | None:
    """None where the words do not say."""
    for token in [*right[:6], *left[::-1]]:
        if token.kind is Kind.ADJUSTED or token.word == "gaap":
            return token.kind is Kind.ADJUSTED
    return None


def _names_a_difference(right: list[Token]) -> bool:
    """True of "more than", "tonnes short of" and "increase", but not of "over the year" or "off the price"."""
    for place, token in enumerate(right[:3]):
        after = right[place + 1 : place + 4]
        if token.word in CHANGES and token.word not in ("gain", "gap"):
            return True
        if token.word in ("up", "down") and token.kind is Kind.FILLER:  # "signed up"
            break
        if token.word in ("over", "under", "off", "up", "down", "above", "below"):
            is_last = not after or (after[0].word in _COMPARED_WITH - {"@"} and token.word != "off")
            return (
                (is_last and token.word != "off")
                or has(after[:3], Kind.PLAN)
                or any(t.period.is_relative or t.word in INTENDED for t in after)
                or (token.word in ("above", "below") and not place)
            )
        if token.word in DIFFERENCES:
            return True
        if token.kind in (Kind.VERB, Kind.PERIOD, *DIRECTIONS) or token.word in ("of", "in", "for", "on", "to"):
            break
    return False


def _gives_change(turn: Token, rest: list[Token]) -> bool:
    """True of "grew sales" and "the rise in sales was", but not of "raised it to" or "growth led to sales of"."""
    words, has_nouns = {token.word for token in rest}, any(token.terms for token in rest)
    if turn.word in CHANGES:
        moves_on = words & {"to", "resulted", "drove", "led", "and", "at"} or sum(bool(t.measure) for t in rest) > 1
        return not (has_nouns and moves_on)
    is_adjective = turn.word in ("higher", "lower") and has_nouns
    return not is_adjective and not words & {"to", "of", "at", "was", "were"}
