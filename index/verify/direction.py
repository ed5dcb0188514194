"""Which way the sources say that a figure went: 1 for up, -1 for down, and 0 where they do not show it."""

from __future__ import annotations

from truenib.index.language.measures import measure_named
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.tokens import Kind, word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import COSTS, INCOME
from truenib.index.verify.evidence import CHANGES, Evidence
from truenib.index.verify.grids.cells import Cells

_BETTER, _WORSE = word_class("bettered"), word_class("missed")
_PROFITS = frozenset(measure_named(name).name for name in ("gross profit", "operating profit", "EBITDA", "net income"))


def claimed_direction(claim: Claim, evidence: Evidence) -> int:
    """To beat a budget is to go above it for income, and below it for a cost."""
    statement, reading = claim.statement, evidence.reading
    if statement.role is Role.CHANGE and statement.figure.negative:
        return -1
    if statement.direction or statement.role is not Role.CHANGE:
        return statement.direction
    terms = set(terms_of(" ".join([*reading.rows, *reading.columns])))
    is_better = bool(statement.own_words & _BETTER) - bool(statement.own_words & _WORSE)
    is_income = terms & INCOME or any(one.reading.key.measure in _PROFITS for one in evidence.inputs)
    terms |= {term for one in evidence.inputs for term in terms_of(" ".join(one.reading.rows))}
    return is_better * (-1 if terms & COSTS else 1 if is_income or terms & INCOME else 0)


def direction_of(claim: Claim, evidence: Evidence, cells: Cells) -> int:
    reading, statement = evidence.reading, evidence.statement
    if evidence.expression and evidence.expression.operation in CHANGES and claim.statement.role is Role.CHANGE:
        return (reading.value > 0) - (reading.value < 0)
    if statement:
        return statement.direction if statement.role is claim.statement.role is not Role.BASE else 0
    if claim.statement.role is Role.LEVEL and claim.statement.direction and not reading.key.is_change:
        return _movement(claim, evidence, cells)
    if reading.key.against_plan:  # accountants sign a variance either way, but the row's other cells tell
        row = [
            r for r in evidence.hit.passage.readings if r.key.intervals == reading.key.intervals and not r.key.is_change
        ]
        actual = [r.value for r in row if r.key.scenario in (Scenario.ACTUAL, Scenario.FORECAST)]
        planned = [r.value for r in row if r.key.scenario & (Scenario.BUDGET | Scenario.TARGET)]
        gaps = [abs(a) - abs(p) for a in actual for p in planned]
        gap = next(
            (gap for gap in gaps if abs(abs(gap) - abs(reading.value)) <= 2 * reading.step),
            gaps[0] if len(gaps) == 1 else 0,
        )
        return (gap > 0) - (gap < 0)
    says_fall = (
        any(
            word in label.lower()
            for label in (*reading.rows, *reading.columns)
            for word in ("decreas", "reduc", "declin")
        )
        and "increas" not in reading.column.lower()
    )
    return (reading.value > 0) - (reading.value < 0) if reading.key.is_change and not says_fall else 0


def _movement(claim: Claim, evidence: Evidence, cells: Cells) -> int:
    """From the period before and from a year earlier, if the row has either, they agree, and no other base is named."""
    statement, now = claim.statement, evidence.reading
    periods = [token for token in statement.tokens if token.kind is Kind.PERIOD]
    names_a_base = len(periods) > 1 or any(token.period.is_relative for token in periods)
    if names_a_base or any(token.kind is Kind.PLAN for token in statement.tokens) or not now.key.intervals:
        return 0
    mine = now.key.intervals[0]
    bases = (cells.at(evidence, mine.shifted(-lag)) for lag in {mine.months, 12, *_reporting(claim, now.key.kind)})
    earlier = [base.reading.value for base in bases if base and now.key.scenario is Scenario.ACTUAL]
    if any(value * now.value <= 0 for value in earlier):  # costs and losses may be printed with either sign
        return 0
    signs = {(abs(now.value) > abs(value)) - (abs(now.value) < abs(value)) for value in earlier}
    return signs.pop() if len(signs) == 1 and not (now.value < 0 and claim.has_sign and not statement.loss) else 0


def _reporting(claim: Claim, kind: str) -> list[int]:
    """In a quarter's report, a balance may be compared with where it stood a quarter ago."""
    return [period.months for period in claim.setting.periods[:1] if period.months and kind != "flow"]
