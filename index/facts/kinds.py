"""Whether a number is a flow, a balance or a ratio."""

from __future__ import annotations

from collections.abc import Iterable

from truenib.index.language.figure import PERCENT, POINTS, TIMES
from truenib.index.language.measures import Measure
from truenib.index.language.role import Role
from truenib.index.language.statement import Statement
from truenib.index.language.tokens import word_class

_BALANCES, _FLOWS = word_class("balances"), word_class("flows")
_MOVEMENTS = frozenset({"new", "joined", "left", "joiners", "starters", "leavers", "hires"})


def kind_of(measure: Measure | None, unit: str, words: Iterable[str], at_a_moment: bool = False) -> str:
    """ "" where the words do not tell."""
    if unit in (PERCENT, POINTS, TIMES):
        return "ratio"
    said = {part for word in words for part in word.split()}
    if measure:  # "new ARR" and "people who joined" are what flows into a balance
        return "flow" if measure.kind == "balance" and said & _MOVEMENTS else measure.kind
    if said & _FLOWS:
        return "flow"
    return "balance" if at_a_moment or said & _BALANCES else ""


def measure_of(statement: Statement) -> Measure | None:
    measure = statement.measure
    return (
        measure if measure and (statement.role is Role.CHANGE or may_measure(measure, statement.figure.unit)) else None
    )


def may_measure(measure: Measure, unit: str) -> bool:
    """ "Staff" in pounds is no head count, and "turnover" in per cent is no revenue."""
    if measure.name == "employees":
        return not unit
    return unit != PERCENT or measure.kind == "ratio" or any("margin" in name for name in measure.names)
