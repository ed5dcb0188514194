"""What a figure was in the last edition of a recurring report, from which this one may have been copied."""

from __future__ import annotations

from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.claim import Claim
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.grids.cells import Cells


def in_last_edition(claim: Claim, cells: Cells, evidence: Evidence) -> Evidence | None:
    months = next((period.months for period in claim.setting.periods[:1] if period.months), None)
    has_a_year = any(period.year for period in claim.setting.periods[:1])
    return _earlier(evidence, months or 12, cells) if months or has_a_year else None


def _earlier(evidence: Evidence, months: int, cells: Cells) -> Evidence | None:
    expression, intervals = evidence.expression, evidence.reading.key.intervals
    if not intervals:
        return evidence if not expression else None
    now = intervals[0]
    then = now._replace(last=now.last - months) if now.to_date and now.months > months else now.shifted(-months)
    is_a_series = not expression or expression.selection or cells.is_implied(evidence)
    if expression is None or is_a_series:
        return cells.at(evidence, then)
    operands = [_earlier(one, months, cells) for one in expression.operands]
    found = [one for one in operands if one]
    return calculate(expression.operation, found, expression.periods) if len(found) == len(operands) else None
