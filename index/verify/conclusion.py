"""From weighed hypotheses, and from what the lookup alone decided, to a proof or to none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from truenib.index.language.attribution import Origin
from truenib.index.language.figure import Figure
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.decision import MOST_OPTIONS
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.resolution import Ambiguous, Missing, Proven, Resolution
from truenib.index.verify.slips import is_mistyped
from truenib.index.verify.thresholds import Thresholds

Earlier = Callable[[Evidence], Evidence | None]  # gives the same calculation for the draft's last edition


def conclude(
    found: Sequence[Hypothesis],
    written: Figure | None,
    looked_up: Resolution,
    earlier: Earlier,
    limits: Thresholds = Thresholds(),  # noqa: B008 (frozen)
) -> Resolution:
    """`found` has the likeliest first. `written` is None for a blank."""
    if not found or (isinstance(looked_up, Ambiguous) and looked_up.disputed):
        return looked_up
    agreeing = next((one for one in found if written and bears_out(one.evidence.figure, written)), None)
    is_printed = isinstance(looked_up, Proven) and written is not None and bears_out(looked_up.value, written)
    if agreeing and _is_meant(agreeing, found[0], is_printed, limits):
        return _proven(agreeing)
    if is_printed and not agreeing and found[0].probability < limits.slip:
        return looked_up
    if not (agreeing and _is_conceivable(agreeing, found[0], limits)):
        if written and (stale := _left_over(found, written, earlier, limits)):
            return stale
        look_alike = None if isinstance(looked_up, Ambiguous) else looked_up.look_alike
        look_alike = look_alike or (agreeing.evidence if agreeing else None)
        is_a_slip = bool(written and (look_alike or is_mistyped(found[0].evidence.figure.value, written)))
        if _overrules(found, looked_up, written is not None, is_a_slip, limits):
            return _proven(found[0], look_alike)
    return _open(found, agreeing, looked_up, limits)


def _is_meant(agreeing: Hypothesis, best: Hypothesis, is_printed: bool, limits: Thresholds) -> bool:
    """The digits choose among hypotheses that are about as likely. They never outweigh a likelier one."""
    if agreeing.features.get("is exact"):
        least = limits.exact
    elif is_printed:
        least = limits.printed
    elif agreeing.ranked:
        least = limits.slip if agreeing.evidence.reading.span else limits.looked_up
    else:
        least = limits.calculated
    return agreeing.probability >= max(least, limits.as_likely * best.probability)


def _is_conceivable(agreeing: Hypothesis, best: Hypothesis, limits: Thresholds) -> bool:
    """So is the same row for another period that the constraints allow, such as the title's."""
    is_another_period = agreeing.ranked and best.ranked and agreeing.evidence.series == best.evidence.series
    return agreeing is best or agreeing.probability > limits.conceivable or bool(is_another_period)


def _overrules(
    found: Sequence[Hypothesis], looked_up: Resolution, is_written: bool, is_a_slip: bool, limits: Thresholds
) -> bool:
    best, *others = found
    rivals = (one for one in others if one.may_overrule or best.probability < limits.fill)
    if not best.may_overrule or any(one.probability >= limits.contested for one in rivals):
        return False
    key = best.evidence.reading.key
    if not is_written and key.is_prose and key.measure and key.intervals and key.origin > Origin.SENTENCE:
        return (
            False  # a release gives the quarter's and the year's in like words, and only digits would tell them apart
        )
    if isinstance(looked_up, Proven) and looked_up.inputs[0] is best.evidence:
        return best.probability >= (limits.confirmed if is_written else limits.slip)
    if best.evidence.reading.span:  # a sentence may lean on those before it, which a cell never does
        return best.probability >= limits.complete and not best.features.get("doubts")
    return best.probability >= (limits.slip if is_a_slip else limits.fill)


def _left_over(found: Sequence[Hypothesis], written: Figure, earlier: Earlier, limits: Thresholds) -> Proven | None:
    """The figure is the last edition's, and that shows what its words mean. Few digits may agree by chance."""
    digits = written.value / (written.step or 1)
    least = limits.stale if digits >= 100 else 2 * limits.stale if digits >= 10 else limits.slip
    for one in found:
        if one.may_overrule and one.probability >= max(least, limits.as_likely * found[0].probability):
            then = earlier(one.evidence)
            if then and bears_out(then.figure, written) and not bears_out(one.evidence.figure, written):
                return _proven(one, then)
    return None


def _open(
    found: Sequence[Hypothesis], agreeing: Hypothesis | None, looked_up: Resolution, limits: Thresholds
) -> Resolution:
    first = [agreeing.evidence] if agreeing and agreeing.probability > limits.option / 4 else []
    likely = [one.evidence for one in found if one.probability >= limits.option]
    others = looked_up.inputs[:1] if isinstance(looked_up, Proven) else looked_up.options
    by_value = {one.reading.value: one for one in reversed([*first, *likely, *others])}
    options = tuple(one for one in dict.fromkeys([*first, *likely, *others]) if by_value[one.reading.value] is one)
    options = tuple(dict.fromkeys([*options, *(line for one in options for line in _lines_in(one))]))
    if isinstance(looked_up, Missing) and found[0].probability <= limits.conceivable:
        return replace(looked_up, options=options[:MOST_OPTIONS])
    return Ambiguous(options[:MOST_OPTIONS])


def _lines_in(evidence: Evidence) -> list[Evidence]:
    """Words that may mean a total that no table prints may as well mean one of its lines, the largest first."""
    expression = evidence.expression
    lines = expression.operands if expression and expression.operation is Operation.SUM else ()
    return sorted(lines, key=lambda one: -one.figure.value) if len({one.series for one in lines}) > 1 else []


def _proven(hypothesis: Hypothesis, look_alike: Evidence | None = None) -> Proven:
    copies = [one.evidence for one in hypothesis.ranked.candidates[:MOST_OPTIONS]] if hypothesis.ranked else []
    return Proven(hypothesis.evidence.figure, tuple(copies) or (hypothesis.evidence,), look_alike=look_alike)
