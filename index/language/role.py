"""Whether a figure is a level, a change or what is compared with, and whether it is a forecast or adjusted."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from itertools import dropwhile

from truenib.index.language.tokens import CONTRASTS, Kind, Token

DIRECTIONS = {Kind.UP: 1, Kind.DOWN: -1}
_COMPARING = frozenset({"from", "versus", "vs", "compared", "against"})
_CHANGE_NOUNS = frozenset({"increase", "decrease", "growth", "decline", "rise", "fall", "drop", "jump", "reduction"})
_ANY_CHANGE = _CHANGE_NOUNS | {"change", "changes", "difference", "variance", "movement"}
_EQUALS = frozenset({"is", "was", "are", "were", "totaled", "totalled", "amounted"})
_BEFORE_A_SUBJECT = frozenset({"the", "a", "an", "its", "our", "their", "percentage", "percent", "net", "total"})


class Role(Enum):
    LEVEL = auto()
    CHANGE = auto()  # "up 5%"
    BASE = auto()  # "from $3 million"


def has(tokens: Iterable[Token], *kinds: Kind) -> bool:
    return any(token.kind in kinds for token in tokens)


def role_of(lead: tuple[str, ...], clause: list[Token], right: list[Token], inherited: Role | None) -> Role:
    """`lead` is the words before the figure, nearest first."""
    nearest, second = (*lead, "", "")[:2]
    if second == "compared" or (nearest in _COMPARING and not second.startswith("rang")):
        return Role.BASE
    if nearest == "to":
        return Role.LEVEL
    if has(clause, *DIRECTIONS):
        turn = max(place for place, token in enumerate(clause) if token.kind in DIRECTIONS)
        if nearest == "by" or _gives_change(clause[turn], clause[turn + 1 :]):
            return Role.CHANGE
    for token in right[:3]:
        if token.word in _CHANGE_NOUNS or token.word in ("higher", "lower"):
            return Role.CHANGE
        if token.kind is Kind.VERB or token.kind in DIRECTIONS:
            break
    return inherited if inherited and nearest in ("or", "and", ",", "(") else Role.LEVEL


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
        joint = next((word for word in words if word not in _ANY_CHANGE), None)
        if joint in ("in", "between") and words[0] != joint:
            return True
    return False


def is_forecast(earlier: list[Token], right: list[Token]) -> bool:
    for place, token in reversed(list(enumerate(earlier))):
        if token.word in CONTRASTS or token.word in ("was", "were"):
            break
        if token.kind is Kind.FORECAST:
            words = {other.word for other in earlier[max(0, place - 5) : place]}
            if not words & {"than", "above", "exceeded", "exceeding", "ahead", "beat"}:  # these report what happened
                return True
    return has(right[:2], Kind.FORECAST)


def is_adjusted(left: list[Token], right: list[Token]) -> bool | None:
    """None where the words do not say."""
    for token in [*right[:6], *left[::-1]]:
        if token.kind is Kind.ADJUSTED or token.word == "gaap":
            return token.kind is Kind.ADJUSTED
    return None


def _gives_change(turn: Token, rest: list[Token]) -> bool:
    """True of "grew sales" and "the rise in sales was", but not of "raised it to" or "growth led to sales of"."""
    words, has_nouns = {token.word for token in rest}, any(token.terms for token in rest)
    if turn.word in _CHANGE_NOUNS:
        moves_on = words & {"to", "resulted", "drove", "led", "and", "at"} or sum(bool(t.measure) for t in rest) > 1
        return not (has_nouns and moves_on)
    is_adjective = turn.word in ("higher", "lower") and has_nouns
    return not is_adjective and not words & {"to", "of", "at", "was", "were"}
