"""A calculation in one line: "Jul 1,635 + Aug 1,503 + Sep 1,765 = 4,903 (£000)"."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from truenib.index.fact import LONGEST_FACT, Fact
from truenib.index.facts.cells import timeless
from truenib.index.language.currencies import USUAL_SIGNS
from truenib.index.language.figure import PERCENT, POINTS, is_currency
from truenib.index.language.formatting import write_in_full
from truenib.index.language.intervals import name_of
from truenib.index.language.periods import MONTHS
from truenib.index.language.scenario import name_of_scenario
from truenib.index.verify.arithmetic.expression import signed
from truenib.index.verify.evidence import Evidence, Operation

_FORMS = {
    Operation.AVERAGE: "{0} ÷ {periods:g}",
    Operation.DIFFERENCE: "{0} − {1}",
    Operation.GROWTH: "{0} ÷ {1} − 1",
    Operation.COMPOUND_GROWTH: "({0} ÷ {1})^(1/{periods:g}) − 1",
    Operation.SHARE: "{0} ÷ {1}",
    Operation.RATIO: "{0} ÷ {1}",
    Operation.COMPLEMENT: "100% − {0}",
}
_SCALES = {1e9: "bn", 1e6: "m", 1e3: "000"}
_MOST_TERMS, _LONGEST_NAME = 12, 40


def working_of(result: Evidence) -> str:
    """The steps in order, each operand under the name that tells it from the others."""
    scale, note = _common_scale(result)
    return "; ".join(dict.fromkeys(_steps(result, scale))) + note


def cited(evidence: Evidence) -> Fact:
    """One fact for it: for a calculation its working, at the range of its inputs where they stand in one sheet."""
    if not evidence.expression or evidence.expression.selection:
        return evidence.fact
    first, last = (one.fact.source for one in (evidence.inputs[0], evidence.inputs[-1]))
    (sheet, _, start), (other, _, end) = ((one.cell or "").rpartition("!") for one in (first, last))
    is_a_run = evidence.expression.operation is Operation.SUM and sheet == other != "" and first.uri == last.uri
    name = ", ".join(_labels(evidence)) if evidence.expression.operation is Operation.SUM else ""
    text = f"{name}: {working_of(evidence)}".removeprefix(": ")[:LONGEST_FACT]
    return Fact(text, replace(first, cell=f"{sheet}!{start}:{end}") if is_a_run else first)


def _steps(result: Evidence, scale: float) -> Iterator[str]:
    if not (expression := result.expression):
        return
    answer = _number(result, result.reading.value, scale)
    if expression.selection:
        yield f"{expression.selection.describe(expression.operation)} = {answer}"
        return
    operation, operands = expression.operation, expression.operands
    for operand in operands if operation is not Operation.SUM or len(operands) < 4 else ():
        yield from _steps(operand, scale)
    terms = [
        f"{name} {_number(one, value, scale)}".strip()
        for name, one, value in zip(_names(operands), operands, signed(operation, operands), strict=True)
    ]
    if operation is not Operation.SUM:
        yield f"{_FORMS[operation].format(*terms, periods=expression.periods)} = {answer}"
    else:
        shown = terms if len(terms) <= _MOST_TERMS else [*terms[:2], f"{len(terms) - 3} more", terms[-1]]
        yield f"{' + '.join(shown)} = {answer}"


def _common_scale(result: Evidence) -> tuple[float, str]:
    """Amounts from one table in thousands are shown as it prints them. Without one, each carries its own unit."""
    units = {one.reading.unit for one in result.inputs}
    finest = min(one.reading.step for one in result.inputs)
    scale = next((scale for scale in _SCALES if scale <= finest * 10), 0)
    if not scale or len(units) > 1 or not is_currency(unit := units.pop()):
        return 0, ""
    is_an_amount = is_currency(result.reading.unit)
    if is_an_amount and result.expression and result.expression.operation is Operation.RATIO:
        return 0, ""
    return scale, f" ({'' if is_an_amount else 'amounts in '}{USUAL_SIGNS.get(unit, f'{unit} ')}{_SCALES[scale]})"


def _number(evidence: Evidence, value: float, scale: float) -> str:
    figure, sign = evidence.figure, "−" * (value < 0)
    if scale and figure.is_money:
        return f"{sign}{figure.value / scale:,.{max(0, round(math.log10(scale / figure.step)))}f}"
    if evidence.expression and figure.unit in (PERCENT, POINTS) and figure.value >= 1:
        figure = replace(figure, step=max(figure.step, 0.1))
    if evidence.expression and not figure.value % 1 and figure.step < 1 and not figure.unit:
        figure = replace(figure, step=1)
    return sign + write_in_full(figure).replace(" percentage point", " point")


def _names(operands: Sequence[Evidence]) -> list[str]:
    if len(operands) == 1:
        return [""]
    keys = [one.reading.key for one in operands]
    labels = [_labels(one) for one in operands]
    shared = set(map(timeless, labels[0])).intersection(*(map(timeless, own) for own in labels))
    columns = [[", ".join([label for label in own if timeless(label) not in shared][-2:]) for own in labels]]
    if (
        not any(columns[0])
        and len({one.table_id for one in operands}) > 1
        and len({key.intervals[:1] for key in keys}) == 1
    ):
        columns = [[next(iter(one.reading.captions), "") for one in operands]] * (
            len({key.scenario for key in keys}) == 1
        )
    if len({key.scenario for key in keys}) > 1:
        columns.append([name_of_scenario(key.scenario) for key in keys])
    elif len({one.period[:3] for one in operands if one.period}) > 1:
        columns.append(_periods(operands))
    return [" ".join(filter(None, parts))[:_LONGEST_NAME] for parts in zip(*columns, strict=True)]


def _labels(evidence: Evidence) -> list[str]:
    reading = evidence.reading
    if reading.span or reading.concept:
        return [reading.key.measure or reading.label]
    return [label for label in (*reading.rows, *reading.columns) if timeless(label)]


def _periods(operands: Sequence[Evidence]) -> list[str]:
    keys = [one.reading.key for one in operands]
    if not all(key.intervals and not key.intervals[0].is_floating for key in keys):
        return [one.reading.column for one in operands]
    intervals = [one.period or key.intervals[0] for one, key in zip(operands, keys, strict=True)]
    if all(one.months == 1 and one.closes == one.last for one in intervals):
        names = [MONTHS[one.last % 12][:3] for one in intervals]
        years = [f" {one.last // 12}" if len(set(names)) < len(names) and one.has_year else "" for one in intervals]
        return [name + year for name, year in zip(names, years, strict=True)]
    names = [name_of(one._replace(to_date=False), key.calendar) for one, key in zip(intervals, keys, strict=True)]
    short = [name[:2] if name[0] in "QH" else name for name in names]
    return [name.removeprefix("the ") + ":" * name[-1].isdigit() * (len(name) > 2) for name in
            (short if len(set(short)) == len(short) else names)]  # fmt: skip
