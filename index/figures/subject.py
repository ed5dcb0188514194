"""The words that narrow a measure to a part of a business, or to some other business."""

from __future__ import annotations

from itertools import pairwise

from truenib.index.figures.tokens import Kind, Token

_PREPOSITIONS = frozenset({"of", "from", "in", "for", "at", "on", "per", "within", "outside", "across", "related"})
_COSTS = frozenset({"expense", "expenses", "spending", "spend", "cost", "costs", "budget", "outlays", "bill"})
_UNTELLING = _COSTS | {"net", "diluted", "balance", "full", "time", "whole", "entire", "items"}
_UNTELLING |= {"attributable", "available", "common", "shareholders", "stockholders", "shareowners"}


def qualifiers_of(sentence: str, measure: Token | None, left: list[Token], right: list[Token]) -> frozenset[str]:
    """`left` and `right` are the tokens on either side that belong to the figure."""
    if measure is None:
        return frozenset()
    side = left if measure in left else right
    place = side.index(measure)
    found = [*_compound(side[:place][::-1]), *_attached(side[place + 1 :], ends_at_figure=side is left)]
    if side is left:
        if right and right[0].word in _PREPOSITIONS:
            found += _attached(right, ends_at_figure=False)
        if place > 1 and left[place - 1].word == "of":  # "the cost of ...", "the share of ..."
            found += _compound(left[: place - 1][::-1])
    if left and left[0].word in _PREPOSITIONS:  # "In China, ..."
        found += _attached(left, ends_at_figure=False)
    breaks = [place for place, token in enumerate(left) if token.kind is Kind.BOUNDARY]
    for clause in (left[: breaks[0]][:3], left[breaks[-1] :]) if breaks else (left,):
        found += (token for token, after in pairwise(clause) if _is_name(sentence, token, after))
    return frozenset(
        term for token in found if token is not measure and token.word not in _UNTELLING for term in token.terms
    )


def _compound(backwards: list[Token]) -> list[Token]:
    found = []
    for token in backwards:
        if token.kind in (Kind.CONTENT, Kind.MEASURE):
            found.append(token)
        elif token.kind not in (Kind.PERIOD, Kind.ADJUSTED) and token.word not in ("total", "gaap"):
            break
    return found


def _attached(following: list[Token], ends_at_figure: bool) -> list[Token]:
    """The nouns up to the next verb. The word that brings in the figure is a verb, known or not."""
    found = []
    for place, token in enumerate(following):
        is_verb = token.kind is Kind.CONTENT and token.word.endswith("ed") and token.word != "related"
        if is_verb and ends_at_figure and any(later.kind is Kind.VERB for later in following[place + 1 :]):
            is_verb = False  # "revenue recognised early was"
        if is_verb or token.kind in (Kind.VERB, Kind.BOUNDARY, Kind.UP, Kind.DOWN, Kind.FORECAST):
            break
        found.append(token)
    return found


def _is_name(sentence: str, token: Token, after: Token) -> bool:
    if token.kind is not Kind.CONTENT or sentence[token.start : token.end].islower():
        return False
    opens_sentence = not any(character.isalpha() for character in sentence[: token.start])
    return not opens_sentence or after.kind is Kind.VERB or after.word.endswith("ed") or after.kind is Kind.CONTENT
