"""Whether a figure is a level, a change or what is compared with, and whether it is a forecast or adjusted."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto

from truenib.index.figures.tokens import CONTRASTS, Kind, Token

DIRECTIONS = {Kind.UP: 1, Kind.DOWN: -1}
_COMPARING = frozenset({"from", "versus", "vs", "compared", "against"})
_CHANGE_NOUNS = frozenset({"increase", "decrease", "growth", "decline", "rise", "fall", "drop", "jump", "reduction"})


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
