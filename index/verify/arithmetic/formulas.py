"""Named measures that follow from two others: a margin, free cash flow, the current ratio."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truenib.index.language.figure import PERCENT, TIMES
from truenib.index.language.lists import any_of, word_lists
from truenib.index.language.measures import measure_named
from truenib.index.language.role import Role
from truenib.index.language.tokens import Kind, Token
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.arithmetic.inquiry import Inquiry, labels_of
from truenib.index.verify.arithmetic.question import reworded
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.support import leaves_no_doubt

_FORMULAS = {name.lower(): formula for formula in word_lists("arithmetic")["formula"] for name in formula["names"]}
_NAME = re.compile(rf"\b{any_of(_FORMULAS)}s?\b", re.IGNORECASE)
_UNITS = {Operation.SHARE: (PERCENT,), Operation.DIFFERENCE: ("money", ""), Operation.RATIO: (TIMES, "")}
_OF_SOMETHING_ELSE = Doubt.MY_NAME | Doubt.MY_QUALIFIER | Doubt.THEIR_NAME | Doubt.THEIR_QUALIFIER


def formulas(inquiry: Inquiry) -> Iterator[Hypothesis]:
    claim = inquiry.claim
    named = None if claim.statement.role is Role.CHANGE else _name_in(claim) or _margin_on_the_last(claim)
    formula = named and (_FORMULAS.get(named.word) or _FORMULAS[named.word[:-1]])
    if (
        not named
        or not formula
        or claim.statement.figure.kind not in _UNITS[operation := Operation[formula["operation"]]]
    ):
        return
    printed = inquiry.own.ranking.ranked[:1]
    if (
        printed
        and printed[0].probability > 0.5
        and inquiry.phrase([named]).is_in(labels_of(printed[0].evidence)) > 0.85
    ):
        return  # a source's own figure may follow another definition
    operands = [_operand(inquiry, named, name) for name in formula["operands"]]
    if not (operands[0] and operands[1]):
        return
    (first, chance), (second, other_chance) = operands[0], operands[1]
    keys = [one.reading.key for one in (first, second)]
    spans = {tuple(one.closes if key.kind == "balance" else one[:2] for one in key.intervals[:1]) for key in keys}
    is_alike = len(spans) == len({(key.scenario, key.adjusted) for key in keys}) == 1
    if is_alike and (result := calculate(operation, [first, second])):
        yield Hypothesis(result, {"is a formula": 1, "probability": min(chance, other_chance)})


def _name_in(claim: Claim) -> Token | None:
    """The last that stands before the figure and describes it, or else one straight after: "a 40% gross margin"."""
    statement = claim.statement
    for found in reversed(list(_NAME.finditer(claim.sentence, 0, statement.figure.end + 30))):
        terms = [
            term for token in statement.tokens if found.start() <= token.start < found.end() for term in token.terms
        ]
        is_in_place = found.end() <= statement.figure.start or found.start() <= statement.figure.end + 4
        if is_in_place and terms and all(statement.closeness[term] > 0.6 for term in terms):
            return Token(Kind.MEASURE, *found.span(), found[0].lower(), tuple(terms))
    return None


def _margin_on_the_last(claim: Claim) -> Token | None:
    """In "EBITDA was £324k, a margin of 19%", the margin is the EBITDA margin."""
    statement = claim.statement
    before = [one.statement.measure for one in claim.neighbours if one.statement.figure == statement.previous]
    own = statement.tokens[statement.own.start : statement.own.stop]
    bare = next((token for token in own if token.word == "margin"), None)
    for name, formula in _FORMULAS.items() if bare and before else ():
        if bare and name.endswith("margin") and measure_named(formula["operands"][0]) is before[0]:
            return Token(Kind.MEASURE, bare.start, bare.end, name, bare.terms)
    return None


def _operand(inquiry: Inquiry, named: Token, name: str) -> tuple[Evidence, float] | None:
    """Asks the same sentence for the operand, so that its region, period and scenario carry over."""
    if not (claim := reworded(inquiry.claim, "$xx", {named: name})):
        return None
    search, measure = inquiry.search(claim), measure_named(name).name
    if filed := [one.evidence for one in search.others if one.evidence.reading.concept]:
        return filed[0], 1
    for ranked in search.ranking.ranked[:1]:
        exact = [one for one in ranked.candidates if one.period_fit.is_exact and not one.doubts & _OF_SOMETHING_ELSE]
        if leaves_no_doubt(ranked) and (
            cell := next((c for c in exact if c.evidence.reading.key.measure == measure), None)
        ):
            return cell.evidence, ranked.probability / sum(one.probability for one in search.ranking.ranked)
    return None
