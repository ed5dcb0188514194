"""The ranker's probabilities, gathered by value: two cells that give the same number do not compete."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from truenib.index.language.figure import PERCENT, Figure
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.doubts import WHOLES
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.shortlist import Candidate
from truenib.index.verify.timing import Fit


@dataclass(frozen=True, slots=True)
class Ranked:
    """Readings that give the same value, the likeliest first."""

    candidates: tuple[Candidate, ...]
    probability: float

    @property
    def evidence(self) -> Evidence:
        return self.candidates[0].evidence


@dataclass(frozen=True, slots=True)
class Ranking:
    ranked: Sequence[Ranked]
    ruled_out: Sequence[Evidence]  # the same things in other periods or scenarios, and the likeliest other misfits
    is_plain: bool  # the claim is one clause with one figure
    misfit_overlap: float = 0  # of the likeliest reading that breaks a constraint
    is_unfinished: bool = True  # the sentence stops at the figure's place

    def agreeing(self, written: Figure) -> Ranked | None:
        return next((one for one in self.ranked if bears_out(one.evidence.figure, written)), None)

    def look_alike(self, written: Figure) -> Evidence | None:
        """What the figure is, though the claim cannot mean it. The likeliest row's other cells come first."""
        alike = (one for one in self.ruled_out if (one.reading.unit == PERCENT) == (written.unit == PERCENT))
        series = self.ranked[0].evidence.series if self.ranked else None
        when = self.ranked[0].evidence.reading.key.intervals[:1] if self.ranked else None
        return min(
            (one for one in alike if bears_out(one.figure, written)),
            key=lambda one: (one.series != series, one.reading.key.intervals[:1] != when),
            default=None,
        )


def ranking_of(
    candidates: Sequence[Candidate], probabilities: Sequence[float], found: Sequence[Evidence], is_plain: bool
) -> Ranking:
    groups: list[list[tuple[Candidate, float]]] = []
    for candidate, probability in sorted(zip(candidates, probabilities, strict=True), key=lambda pair: -pair[1]):
        if isinstance(candidate.fit, Fit):
            same = next((g for g in groups if _same_value(g[0][0].evidence, candidate.evidence)), None)
            groups.append([(candidate, probability)]) if same is None else same.append((candidate, probability))
    ranked = sorted((_ranked(group) for group in groups), key=lambda one: -one.probability)
    kept = {candidate.evidence for one in ranked for candidate in one.candidates}
    likely = [
        candidate.evidence
        for candidate, p in zip(candidates, probabilities, strict=True)
        if p > 0.1 or (not isinstance(candidate.fit, Fit) and candidate.overlap > 0.3)
    ]
    series = {evidence.series[2:] for evidence in likely}
    ruled_out = [e for e in found if e not in kept and (e in likely or (not e.reading.span and e.series[2:] in series))]
    misfits = (candidate.overlap for candidate in candidates if not isinstance(candidate.fit, Fit))
    return Ranking(ranked, ruled_out, is_plain, max(misfits, default=0))


def _ranked(group: list[tuple[Candidate, float]]) -> Ranked:
    """Of two that are about as likely, the more exact is cited, and a cell before a sentence."""
    top = group[0][1]
    ordered = sorted(
        group,
        key=lambda pair: (
            pair[1] < 0.3 * top,
            pair[0].evidence.reading.step,
            bool(pair[0].evidence.reading.span),
            pair[0].evidence.expression is not None,
        ),
    )
    return Ranked(tuple(c for c, p in ordered if p >= 0.1 * top), sum(p for _, p in group))


def _same_value(one: Evidence, other: Evidence) -> bool:
    mine, theirs = one.figure, other.figure
    if one.expression or other.expression:  # a printed total may be a digit off the sum of its rounded parts
        is_one_line = one.table_id != other.table_id or one.series == other.series or one.terms <= other.terms | WHOLES
        slack = (one.error + other.error) * (is_one_line or other.terms <= one.terms | WHOLES)
        return mine.kind == theirs.kind and abs(mine.value - theirs.value) <= min(slack, mine.value / 20)
    if one.hit.id == other.hit.id or (
        one.reading.table == other.reading.table and one.hit.document is other.hit.document and not one.reading.span
    ):
        return one.reading.value == other.reading.value and mine.kind == theirs.kind
    return mine.agrees_with(theirs) and max(mine.step, theirs.step) <= max(mine.value / 10, min(mine.step, theirs.step))
