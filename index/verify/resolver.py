"""Finds what a claim is about. Checking, completing and citing all ask here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from truenib.index.facts.prose import UNSCALED
from truenib.index.language.figure import Figure
from truenib.index.language.role import Role
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.keywords import all_of, postings
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.claim import Claim
from truenib.index.verify.comparison import Comparer
from truenib.index.verify.constraints import Constraints
from truenib.index.verify.copies import Copies
from truenib.index.verify.decision import MOST_OPTIONS, decide
from truenib.index.verify.direction import direction_of
from truenib.index.verify.evidence import Evidence, document_id
from truenib.index.verify.filings import Filings
from truenib.index.verify.finding import Ties
from truenib.index.verify.ranker import probabilities
from truenib.index.verify.ranking import Ranking, ranking_of
from truenib.index.verify.resolution import Ambiguous, Expression, Missing, Proven, Resolution
from truenib.index.verify.segments import Segments
from truenib.index.verify.setting import forget_settings
from truenib.index.verify.thresholds import Thresholds
from truenib.index.verify.timing import Fit, Timing

_LONGEST_TIED_SOURCE = 5000  # passages
_TO_OVERRULE_A_FILING = Thresholds(support=0.7, crowded=0.7, unrivalled=0.7, named=0.7)


class Resolver:
    """Good for one revision of the index. Any thread may call it."""

    def __init__(self, index: FactIndex, segments: Segments) -> None:
        forget_settings()
        self.index, self.companies = index, index.companies
        self.is_empty = not index.catalog.size
        self._comparer = Comparer(index, segments)
        self._retriever = self._comparer.retriever
        self.filings = Filings(index, self._retriever)
        self.copies = Copies(index)

    def resolve(self, claim: Claim, excluded: frozenset[int], ties: Ties = Ties()) -> Resolution:  # noqa: B008
        """`excluded` are the documents that are the draft itself."""
        if self.is_empty:
            return Missing()
        written = None if claim.is_open else claim.statement.figure
        if tied := self._confirmed_cell(claim, ties):
            return tied
        filed = self.filings.answers(claim)
        if written and (agreeing := [one for one in filed if _filing_bears_out(one, written)]):
            return agreeing[0]
        ranking = self._ranking(claim, excluded)
        if filed and not claim.may_be_a_part:
            return _with_filings(filed, ranking, written, self._filed_look_alike(claim))
        resolution = decide(ranking, written)
        if isinstance(resolution, Proven):
            return replace(resolution, direction=direction_of(claim, resolution.inputs[0], ranking))
        if taught := self._confirmed_row(claim, ties):
            return taught
        if isinstance(resolution, Missing) and written:
            look_alike = resolution.look_alike or self._filed_look_alike(claim)
            options = resolution.options or tuple(filter(None, [self._filed_look_alike(claim)]))
            return Missing(options, look_alike, not options and self._stands_in_unread_table(claim, excluded))
        return resolution

    def _ranking(self, claim: Claim, excluded: frozenset[int]) -> Ranking:
        comparison = self._comparer.compare(claim, excluded)
        chances = probabilities(comparison.arrays).tolist() if comparison.candidates else []
        return ranking_of(comparison.candidates, chances, comparison.found, claim.is_plain)

    def _filed_look_alike(self, claim: Claim) -> Evidence | None:
        """The same measure in another period."""
        if claim.is_open or claim.statement.role is Role.CHANGE:
            return None
        values = (evidence for series in self.filings.series(claim) for evidence in series)
        agreeing = [evidence for evidence in values if bears_out(evidence.figure, claim.statement.figure)]
        return max(agreeing, key=lambda e: (e.reading.key.intervals[0].months, e.reading.end or ""), default=None)

    def _confirmed_cell(self, claim: Claim, ties: Ties) -> Proven | None:
        wanted = dict(ties.cells).get(claim.subject) if ties.cells else None
        found = (evidence for evidence in self._readings_of(wanted) if evidence.cell_id == wanted)
        return next((Proven(evidence.figure, (evidence,), confirmed=True) for evidence in found), None)

    def _confirmed_row(self, claim: Claim, ties: Ties) -> Proven | None:
        """The writer has said which row these words mean. The hard constraints still choose among its cells."""
        wanted = dict(ties.rows).get(claim.wording) if ties.rows else None
        constraints = Constraints(claim, self._retriever.calendar, by_any_name=True)
        fitting = [
            (fit, evidence)
            for evidence in self._readings_of(wanted)
            if evidence.row_id == wanted and isinstance(fit := constraints.check(evidence.reading), Fit)
        ]
        best = min((fit.timing.value for fit, _ in fitting), default=0)
        cells = [evidence for fit, evidence in fitting if fit.timing.value == best <= Timing.UNDATED.value]
        return Proven(cells[0].figure, (cells[0],)) if len({cell.reading.value for cell in cells}) == 1 else None

    def _readings_of(self, identity: str | None) -> Iterator[Evidence]:
        for document in self.index.catalog.documents.values() if identity else ():
            if identity and identity.startswith(document_id(document.uri)):
                yield from self._retriever.read(list(document.passages[:_LONGEST_TIED_SOURCE]))

    def _stands_in_unread_table(self, claim: Claim, excluded: frozenset[int]) -> bool:
        scope = self._retriever.scope(claim, excluded)
        ids = postings(self.index.store, all_of(term for term in claim.naming if term), 200, len(scope.mask))
        rows = (stored.passage for stored in self.index.store.passages(ids[scope.mask[ids]].tolist()))
        return any(not row.readings and (UNSCALED in row.text or " | " in row.text) for row in rows)


def _filing_bears_out(filed: Proven, written: Figure) -> bool:
    first_reported = filed.inputs[0].reading.restated_from if filed.expression is Expression.LOOKUP else None
    return bears_out(filed.value, written) or (first_reported is not None and written.allows(abs(first_reported)))


def _with_filings(
    filed: list[Proven], ranking: Ranking, written: Figure | None, look_alike: Evidence | None
) -> Resolution:
    """A filing's value stands, unless another source plainly gives another for the same thing."""
    first = filed[0]
    other = decide(ranking, written, _TO_OVERRULE_A_FILING)
    if isinstance(other, Proven) and not other.value.agrees_with(first.value):
        is_the_drafts = written and bears_out(other.value, written)
        if is_the_drafts and other.inputs[0].reading.key.narrowed:
            return other
        if is_the_drafts or not written:
            return Ambiguous((first.inputs[0], other.inputs[0]), disputed=True)
    periods = {one.inputs[0].reading.key.intervals for one in filed}
    if len(periods) > 1 and not written:
        return Ambiguous(tuple(one.inputs[0] for one in filed[:MOST_OPTIONS]))
    return replace(first, look_alike=look_alike)
