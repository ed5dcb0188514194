"""From weighed hypotheses, and from what the lookup alone decided, to a proof or to none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from truenib.index.language.figure import Figure
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.decision import MOST_OPTIONS
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.resolution import Ambiguous, Missing, Proven, Resolution
from truenib.index.verify.slips import is_mistyped
from truenib.index.verify.thresholds import Thresholds


def conclude(
    found: Sequence[Hypothesis],
    written: Figure | None,
    looked_up: Resolution,
    earlier: Callable[[Evidence], Evidence | None],
    limits: Thresholds = Thresholds(),  # noqa: B008 (frozen)
) -> Resolution:
    """`earlier` gives the same calculation for the draft's last edition."""
    if not found or (isinstance(looked_up, Ambiguous) and looked_up.disputed):
        return looked_up
    best = found[0]
    agreeing = next((one for one in found if written and bears_out(one.evidence.figure, written)), None)
    if agreeing and agreeing.probability >= max(limits.meant, limits.as_likely * best.probability):
        return _proven(agreeing)
    if isinstance(looked_up, Proven) and written and bears_out(looked_up.value, written):
        is_outweighed = best is not agreeing and best.probability >= limits.fill and not best.ranked
        if not is_outweighed:
            return looked_up
    rival = max(
        (one.probability for one in found[1:] if one.may_overrule or not one.features.get("is exact")), default=0
    )
    is_contested = agreeing is not None and agreeing.probability > limits.conceivable
    if written and not is_contested and (stale := _left_over(found, written, earlier, limits)):
        return stale
    if best.may_overrule and best is not agreeing and not is_contested and rival < limits.contested:
        look_alike = looked_up.look_alike if not isinstance(looked_up, Ambiguous) else None
        is_confirmed = isinstance(looked_up, Proven) and looked_up.inputs[0] is best.evidence
        is_a_slip = written and (agreeing or look_alike or is_mistyped(best.evidence.figure.value, written))
        if best.probability >= (limits.confirmed if is_confirmed else limits.slip if is_a_slip else limits.fill):
            return _proven(best, look_alike or (agreeing.evidence if agreeing else None))
    likely = [one.evidence for one in found if one.probability >= limits.option or one is agreeing]
    others = looked_up.inputs[:1] if isinstance(looked_up, Proven) else looked_up.options
    first = [agreeing.evidence] if agreeing and agreeing.probability > limits.option / 4 else []
    options = tuple(dict.fromkeys([*first, *likely, *others]))[:MOST_OPTIONS]
    if isinstance(looked_up, Missing) and best.probability <= 0.25:
        return replace(looked_up, options=options)
    return Ambiguous(options)


def _left_over(
    found: Sequence[Hypothesis], written: Figure, earlier: Callable[[Evidence], Evidence | None], limits: Thresholds
) -> Proven | None:
    """The figure is the last edition's, and that shows what its words mean. Few digits may agree by chance."""
    digits = written.value / (written.step or 1)
    least = limits.stale / 3 if digits >= 100 else limits.stale if digits >= 10 else limits.confirmed
    for one in found:
        if one.may_overrule and one.probability >= max(least, limits.as_likely * found[0].probability):
            then = earlier(one.evidence)
            if then and bears_out(then.figure, written) and not bears_out(one.evidence.figure, written):
                return _proven(one, then)
    return None


def _proven(hypothesis: Hypothesis, look_alike: Evidence | None = None) -> Proven:
    copies = [one.evidence for one in hypothesis.ranked.candidates[:MOST_OPTIONS]] if hypothesis.ranked else []
    return Proven(hypothesis.evidence.figure, tuple(copies) or (hypothesis.evidence,), look_alike=look_alike)
