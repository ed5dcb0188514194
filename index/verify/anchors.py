"""The cells that a claim's neighbouring figures agree with. Writers go along a row or down a column."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from truenib.index.language.figure import Figure
from truenib.index.language.quantities import find_figures
from truenib.index.verify.claim import Claim
from truenib.index.verify.evidence import Evidence

_MOST_MATCHES = 6  # a figure that agrees with more cells points to none


class Anchors:
    def __init__(self, claim: Claim, found: list[Evidence]) -> None:
        statement = claim.statement
        sizes = np.array([abs(evidence.reading.value) for evidence in found])
        start = statement.figure.start
        before = [figure for figure in statement.others if figure.start < start]
        previous = [figure for sentence in claim.setting.previous[::-1] for figure in find_figures(sentence)]
        groups = (
            before[-1:],
            before[:-1],
            [f for f in statement.others if f.start > start],
            previous[-1:],
            previous[:-1],
        )
        self._groups = [_agreeing(figures[-6:], found, sizes) for figures in groups]
        self.passages = {evidence.hit.id for group in self._groups for evidence, _ in group}

    def features(self, evidence: Evidence) -> list[float]:
        """For each group of neighbours: one is this very reading, or in its row, series, column, table or document."""
        reading, features = evidence.reading, []
        for group in self._groups:
            best = [0.0] * 7
            for other, weight in group:
                theirs = other.reading
                in_document = other.hit.document is evidence.hit.document
                in_table = in_document and theirs.table == reading.table and not reading.span
                shared = (
                    other is evidence or theirs.value == reading.value,
                    other.hit.id == evidence.hit.id,
                    in_document and other.series[2:] == evidence.series[2:] and bool(reading.span) == bool(theirs.span),
                    in_table and theirs.columns == reading.columns,
                    in_table and theirs.rows[:1] == reading.rows[:1],
                    in_table or (in_document and abs(other.hit.id - evidence.hit.id) < 3),
                    in_document,
                )
                best = [max(old, weight * new) for old, new in zip(best, shared, strict=True)]
            features += [*best, max((weight for _, weight in group), default=0.0)]
        return features


def _agreeing(figures: Sequence[Figure], found: list[Evidence], sizes: np.ndarray) -> list[tuple[Evidence, float]]:
    agreeing = []
    for figure in figures:
        near = [found[nth] for nth in np.flatnonzero(abs(sizes - figure.value) <= figure.step * 0.5001)]
        near = [evidence for evidence in near if (evidence.reading.unit == "%") == (figure.unit == "%")]
        if len(near) <= _MOST_MATCHES and figure.step:
            # Few digits agree by chance.
            weight = min(1.0, np.log10(max(figure.value / figure.step, 1)) / 2.5) / max(len(near), 1) ** 0.5
            agreeing += [(evidence, float(weight)) for evidence in near]
    return agreeing
