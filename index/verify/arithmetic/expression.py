"""Calculates one reading from others, and carries their rounding through."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from truenib.index.language.figure import PERCENT, POINTS, is_currency
from truenib.index.verify.evidence import Evidence, Expression, Operation

_FORMULAS: dict[Operation, Callable[..., float]] = {  # of the operands, and then the number of periods
    Operation.AVERAGE: lambda a, n: a / n,
    Operation.DIFFERENCE: lambda a, b, _: a - b,
    Operation.GROWTH: lambda a, b, _: 100 * (a / b - 1),
    Operation.COMPOUND_GROWTH: lambda a, b, n: 100 * ((a / b) ** (1 / n) - 1),
    Operation.SHARE: lambda a, b, _: 100 * a / b,
    Operation.RATIO: lambda a, b, _: a / b,
    Operation.COMPLEMENT: lambda a, _: 100 - a,
}
_CHANGES = (Operation.GROWTH, Operation.COMPOUND_GROWTH)
_DIVIDING = (*_CHANGES, Operation.SHARE, Operation.RATIO)


def calculate(operation: Operation, operands: Sequence[Evidence], periods: float = 1) -> Evidence | None:
    """It has the labels and the key of its first operand. None where the units or the signs make it meaningless."""
    unit = _unit_of(operation, [one.reading.unit for one in operands])
    values, errors = signed(operation, operands), [one.error for one in operands]
    if unit is None or (operation in _DIVIDING and values[1] <= errors[1]):
        return None
    if operation in _CHANGES and values[0] < errors[0]:  # from a profit to a loss is no percentage
        return None
    if operation is Operation.SUM:
        value, error = math.fsum(values), sum(errors)
    else:
        formula = _FORMULAS[operation]
        value = formula(*values, periods)
        corners = product(*((one - by, one + by) for one, by in zip(values, errors, strict=True)))
        error = max(abs(formula(*corner, periods) - value) for corner in corners)
    is_additive = operation in (Operation.SUM, Operation.DIFFERENCE, Operation.COMPLEMENT)
    step = max(one.reading.step for one in operands) if is_additive else _step_of(value, error)
    first = operands[0]
    reading = replace(first.reading, value=round(value, 9), step=step, unit=unit, span=None, restated_from=None)
    return Evidence(reading, first.hit, Expression(operation, tuple(operands), error, periods))


def signed(operation: Operation, operands: Sequence[Evidence]) -> list[float]:
    """Accounts may print a cost as negative. Only a result, which can be a loss, keeps its sign."""
    keeps_sign = operation is Operation.SUM or len({one.series[2:] for one in operands}) == 1 < len(
        {one.reading.value < 0 for one in operands}
    )
    return [one.reading.value if keeps_sign or one.is_a_result else abs(one.reading.value) for one in operands]


def _unit_of(operation: Operation, units: list[str]) -> str | None:
    first, *others = units
    if operation is Operation.RATIO:
        if others[0] == first:
            return ""
        return None if is_currency(others[0]) or {PERCENT, POINTS} & {*units} else first
    if any(other != first for other in others):
        return None
    if operation in _DIVIDING:
        return PERCENT
    return POINTS if operation is Operation.DIFFERENCE and first == PERCENT else first


def _step_of(value: float, error: float) -> float:
    """As many digits as the inputs' rounding leaves certain, between two and five."""
    size = math.floor(math.log10(abs(value))) if value else 0
    certain = math.floor(math.log10(2 * error)) if error else size - 4
    return float(10.0 ** min(max(certain, size - 4, min(-2, size - 1)), size - 1))
