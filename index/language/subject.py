"""The words that narrow a measure to a part of a business, or to some other business."""

from __future__ import annotations

from itertools import pairwise, takewhile

from truenib.index.language.tokens import Kind, Token

_PREPOSITIONS = frozenset({"of", "from", "in", "for", "at", "on", "per", "within", "outside", "across", "related"})
_COSTS = frozenset({"expense", "expenses", "spending", "spend", "cost", "costs", "budget", "outlays", "bill"})
_UNTELLING = _COSTS | {"net", "diluted", "balance", "full", "time", "whole", "entire", "items"}
_UNTELLING |= {"attributable", "available", "common", "stock", "shareholders", "stockholders", "shareowners"}
_STILL_IT = _UNTELLING | {"flat", "unchanged", "similar", "steady", "stable", "little", "changed", "high", "low", "new"}
_STILL_IT |= {"loss", "gain", "more", "less", "least", "excess", "out", "healthy", "impressive", "estimated", "close"}


def qualifiers_of(measure: Token | None, left: list[Token], right: list[Token]) -> frozenset[str]:
    """`left` and `right` are the tokens on either side that belong to the figure."""
    if measure is None:
        return frozenset()
    side = left if measure in left else right
    place = side.index(measure)
    found = [*_compound(side[:place][::-1]), *_attached(side[place + 1 :], ends_at_figure=side is left)]
    if side is left:
        if right and right[0].word in _PREPOSITIONS:
            found += _attached(right, ends_at_figure=False)
        if place > 1 and left[place - 1].word in ("of", "and", "to", "on"):  # "the share of", "assets and"
            found += _compound(left[: place - 1][::-1])
    else:  # "the takeover added $5 million of revenue"
        clause = takewhile(lambda token: token.kind is not Kind.BOUNDARY, reversed(left))
        found += (token for token in clause if token.kind is Kind.CONTENT)
    if left and left[0].word in _PREPOSITIONS:  # "In China, ..."
        found += _attached(left, ends_at_figure=False)
    return frozenset(
        term for token in found if token is not measure and token.word not in _UNTELLING for term in token.terms
    )


def names_in(sentence: str, left: list[Token]) -> frozenset[str]:
    """The capitalised words that open the sentence or stand in the figure's own clause."""
    breaks = [place for place, token in enumerate(left) if token.kind is Kind.BOUNDARY]
    clauses = (left[: breaks[0]][:3], left[breaks[-1] :]) if breaks else (left,)
    names = (token for clause in clauses for token, after in pairwise(clause) if _is_name(sentence, token, after))
    return frozenset(term for token in names if token.word not in _UNTELLING for term in token.terms)


def is_figure_of(between: list[Token]) -> bool:
    """Whether the words from a measure to a figure tie them: "was flat at" does, "was hurt by a fine of" does not."""
    subject = _attached(between, ends_at_figure=True)
    predicate = between[len(subject) :]
    if any(token.word in ("that", "those") for token in predicate):
        return False
    if predicate and predicate[-1].word == "from" and not any(t.kind in (Kind.UP, Kind.DOWN) for t in predicate):
        return any(token.word.startswith("rang") or token.word.endswith("ed") for token in predicate)
    verb = next((token for token in predicate[:2] if token.word.endswith("ed")), None)
    if verb and predicate[0].word in ("was", "were"):
        verb = None
    return all(token.kind is not Kind.CONTENT or token is verb or token.word in _STILL_IT for token in predicate)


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
        if is_verb or token.kind in (Kind.VERB, Kind.BOUNDARY, Kind.UP, Kind.DOWN, Kind.PLAN):
            break
        found.append(token)
    return found


def _is_name(sentence: str, token: Token, after: Token) -> bool:
    if token.kind is not Kind.CONTENT or sentence[token.start : token.end].islower():
        return False
    opens_sentence = not any(character.isalpha() for character in sentence[: token.start])
    return not opens_sentence or after.kind is Kind.VERB or after.word.endswith("ed") or after.kind is Kind.CONTENT
