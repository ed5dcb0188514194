"""Whether a figure is what happened, or a budget, a forecast or a target."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntFlag, auto
from functools import reduce
from itertools import pairwise
from operator import or_

from truenib.index.language.lists import word_lists
from truenib.index.language.tokens import CONTRASTS, Kind, Token, word_class


class Scenario(IntFlag):
    ACTUAL = auto()
    BUDGET = auto()
    FORECAST = auto()
    TARGET = auto()


NO_SCENARIO = Scenario(0)
_PLANNED = Scenario.BUDGET | Scenario.TARGET


def _table(name: str) -> dict[str, Scenario]:
    return {
        word: reduce(or_, (Scenario[one] for one in names.split()))
        for names, words in word_lists("clauses")[name].items()
        for word in words.split()
    }


_ASSERTED, _HINTED = _table("scenarios"), _table("hints")
_BEATING = word_class("differences") | {"than", "against", "versus", "vs", "on", "within", "line", "beat", "beating"}
_BEATING |= {"exceeded", "exceeding", "missed", "missing", "met", "meeting", "of", "to", "topped", "outside"}
_LINKS = frozenset({"of", "was", "is", "for", "at", "were", "had", "called", "set"})
_PAST = frozenset({"was", "were", "spent", "came", "reached", "took", "stood", "delivered", "achieved", "reported"})
_PAST |= {"ran", "cost", "got"}


def scenario_named(words: Iterable[str]) -> Scenario:
    """Every scenario that a label's words name."""
    return reduce(or_, (_ASSERTED.get(word, NO_SCENARIO) for word in words), NO_SCENARIO)


def scenario_hinted(words: Iterable[str]) -> Scenario:
    """By a loose word, such as "approved"."""
    return reduce(or_, (_HINTED.get(word, NO_SCENARIO) for word in words), NO_SCENARIO)


def name_of_scenario(scenario: Scenario) -> str:
    return next(one.name or "" for one in Scenario if one & scenario).lower()


def scenario_of(
    clause: Sequence[Token], right: Sequence[Token], earlier: Sequence[Token], inherited: Scenario
) -> tuple[Scenario, Scenario]:
    """What the words say that a figure is, and all that it may be.

    `clause` and `right` are its own tokens on either side, and `earlier` the whole sentence before it.
    """
    last = max((place for place, token in enumerate(earlier) if token.figure), default=0)
    since_last = earlier if inherited or not clause[1:] else earlier[last:]
    hinted = scenario_hinted(token.word for token in [*since_last, *right])
    if after := _named_after(right):
        return after, after
    if said := _named_before(clause, len(clause)):
        after_plan = [b.word for a, b in pairwise([*clause, clause[0]]) if a.word in ("plan", "plans", "guide")]
        if after_plan == ["to"]:
            return said, said | Scenario.FORECAST
        is_a_name = bool(after_plan)  # "the Team plan costs"
        words = {token.word for token in clause}
        looks_back = "expected" in words and not words & {"is", "are", "to"}  # "we had expected" may be the budget
        return said, said | (Scenario.ACTUAL | Scenario.FORECAST) * is_a_name | _PLANNED * looks_back
    before = _named_before(earlier, len(earlier) - len(clause)) if not _PAST & {t.word for t in clause} else NO_SCENARIO
    if inherited or before is Scenario.FORECAST:
        said = inherited or before
        looks_back = any(token.word in _PAST for token in earlier)  # "it cost 5 when we expected 4, and pay ran to"
        return said, said | hinted | (Scenario.ACTUAL if said is not Scenario.FORECAST or looks_back else NO_SCENARIO)
    own = scenario_hinted(token.word for token in clause if token.kind is Kind.PLAN)
    return own or Scenario.ACTUAL, Scenario.ACTUAL | hinted | before


def _named_after(right: Sequence[Token]) -> Scenario:
    """ "The £5m target", "20 in the plan", "£5m was budgeted", but not "£5m over budget"."""
    for token in right[:4]:
        if token.word in _ASSERTED:
            return _ASSERTED[token.word]
        if token.word in _BEATING or token.kind is Kind.BOUNDARY:
            break
    return NO_SCENARIO


def _named_before(tokens: Sequence[Token], end: int) -> Scenario:
    """By the last word that names one, unless it is only what something else is compared with."""
    for place in reversed(range(end)):
        word, following = tokens[place].word, tokens[place + 1 :]
        if word in CONTRASTS or (word in _PAST and end < len(tokens)):
            break
        if word not in _ASSERTED:
            continue
        lead = [t.word for t in tokens[max(0, place - 4) : place] if t.kind is not Kind.PERIOD]
        lead = [word for word in lead if word not in ("the", "a", "an", "our", "its", "their", "we", "had", "with")]
        gives_it = all(token.word in _LINKS - {"at"} or token.kind is Kind.PERIOD for token in following[:1])
        if gives_it or not (lead and lead[-1] in _BEATING and (lead[-1] not in ("of", "to") or len(lead) > 1)):
            return _ASSERTED[word]
    return NO_SCENARIO
