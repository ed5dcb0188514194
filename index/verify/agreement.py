"""Whether a written figure says what a source's does: in size, and then in currency and sign."""

from __future__ import annotations

import re
from dataclasses import replace

from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.measures import measure_named
from truenib.index.language.role import Role
from truenib.index.verify.claim import Claim
from truenib.index.verify.evidence import A_RESULT, Evidence

_A_LOSS = re.compile(r"loss|deficit|outflow|used in|burn", re.IGNORECASE)


def bears_out(theirs: Figure, written: Figure) -> bool:
    """In size. A draft may be rounder than its source, but not more exact."""
    if theirs.bound in ("over", "under") and not theirs.near:  # a threshold, which only the same threshold repeats
        is_alike = written.bound in (theirs.bound, "about") or (not written.bound and theirs.inclusive)
        return is_alike and replace(written, bound="", near=False).allows(theirs.value)
    if theirs.error:  # the writer may have had the inputs unrounded, but that explains no more than the last digit
        slack = min(theirs.error, written.step, theirs.value / 100)
        return written.allows(theirs.value) or (not written.bound and written.allows(_nearest(theirs, written, slack)))
    return written.allows(theirs.value) or (theirs.value == written.value and written.bound == theirs.bound)


def rules_out(theirs: Figure, written: Figure) -> bool:
    """However either was rounded. A source that gives only a bound rules out only what lies on its other side."""
    if theirs.bound and not written.bound:
        return theirs.excludes(written.value) or not 0.5 < written.value / (theirs.value or 1) < 1.5
    blur = theirs.step / 2 if theirs.step > written.step else 0
    nearest = _nearest(theirs, written, theirs.error)
    return written.excludes(nearest) and (not blur or abs(written.value - theirs.value) > blur)


def _nearest(theirs: Figure, written: Figure, slack: float) -> float:
    return min(max(written.value, theirs.value - slack), theirs.value + slack)


def in_other_currency(theirs: Figure, written: Figure) -> bool:
    return (
        written.is_money
        and theirs.is_money
        and not (
            written.is_in(theirs.unit)
            or theirs.is_in(written.unit)
            or (theirs.unit == "USD" and written.unit.endswith("D"))
        )
    )


def is_negative(claim: Claim, evidence: Evidence, value: Figure) -> bool | None:
    """Whether the source's level is a loss. None where its sign means nothing: accounts bracket costs."""
    reading, statement = evidence.reading, claim.statement
    if statement.role is Role.CHANGE:
        return None
    label = evidence.hit.passage.text if reading.span else f"{reading.rows[-1:]} {reading.column}"
    measure = measure_named(reading.key.measure) if reading.key.measure else None
    is_signed = bool(measure and measure.has_sign) or (not reading.span and bool(A_RESULT.search(label)))
    if not reading.span and not reading.concept and _A_LOSS.search(label) and not re.search(r"[/(]|and loss", label):
        return True if is_signed or claim.has_sign else None  # "Net loss 140"
    return value.negative if is_signed or claim.has_sign or value.unit == PERCENT or statement.figure.negative else None
