"""Finds what a claim is about. Checking, completing, filling a blank and citing all ask here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from truenib.index.facts.prose import UNSCALED
from truenib.index.language.figure import Figure
from truenib.index.language.role import Role
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.keywords import all_of, postings
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.arithmetic.derivation import derivations
from truenib.index.verify.arithmetic.editions import in_last_edition
from truenib.index.verify.arithmetic.inquiry import Inquiry, Search
from truenib.index.verify.claim import Claim
from truenib.index.verify.conclusion import conclude
from truenib.index.verify.constraints import Constraints
from truenib.index.verify.copies import Copies
from truenib.index.verify.decision import MOST_OPTIONS, decide
from truenib.index.verify.direction import direction_of
from truenib.index.verify.evidence import Evidence, document_id
from truenib.index.verify.finding import Ties
from truenib.index.verify.framing import is_framed_otherwise
from truenib.index.verify.hypothesis import Hypothesis, lookups
from truenib.index.verify.ranking import Ranking
from truenib.index.verify.resolution import Ambiguous, Missing, Proven, Resolution
from truenib.index.verify.searching import Searcher
from truenib.index.verify.segments import Segments
from truenib.index.verify.setting import forget_settings
from truenib.index.verify.thresholds import Thresholds
from truenib.index.verify.timing import Fit, Timing
from truenib.index.verify.weighing import weighed

_LONGEST_TIED_SOURCE = 5000  # passages
_TO_OVERRULE_A_FILING = Thresholds(support=0.7, crowded=0.7, unrivalled=0.7, named=0.7)


class Resolver:
    """Good for one revision of the index. Any thread may call it."""

    def __init__(self, index: FactIndex, segments: Segments) -> None:
        forget_settings()
        self.index, self.companies = index, index.companies
        self.is_empty = not index.catalog.size
        self._searcher = Searcher(index, segments)
        self._retriever, self.filings = self._searcher.retriever, self._searcher.filings
        self.copies = Copies(index)

    def resolve(self, claim: Claim, excluded: frozenset[int], ties: Ties = Ties()) -> Resolution:  # noqa: B008
        """`excluded` are the documents that are the draft itself."""
        if self.is_empty:
            return Missing()
        written, inquiry = claim.written, self.inquiry(claim, excluded, ties)
        if tied := self._confirmed_cell(claim, ties):
            return Proven(tied.figure, (tied,), confirmed=True, was_tied=_has_changed(claim, tied, ties))
        filed = self.filings.answers(claim)
        if written and (agreeing := [one for one in filed if _filing_bears_out(one, written)]):
            return agreeing[0]
        if filed and not claim.may_be_a_part:
            return _with_filings(filed, inquiry.own.ranking, written, self._filed_look_alike(claim))
        resolution = self._decided(inquiry, ties)
        if isinstance(resolution, Proven) and _overrules_on_a_guess(claim, resolution):
            return Ambiguous(resolution.inputs[:1])
        if isinstance(resolution, Proven):
            return replace(resolution, direction=direction_of(claim, resolution.inputs[0], inquiry.own.cells))
        if taught := self._confirmed_row(inquiry, ties):
            return taught
        is_disputed = isinstance(resolution, Ambiguous) and resolution.disputed
        if not (is_disputed or claim.is_open) and (gap := self._searcher.gap_for(claim, excluded)):
            return Missing(resolution.options, gap=gap)
        if isinstance(resolution, Missing) and written:
            look_alike = resolution.look_alike or self._filed_look_alike(claim)
            options = resolution.options or tuple(filter(None, [self._filed_look_alike(claim)]))
            return Missing(options, look_alike, self._stands_in_unread_table(claim, excluded))
        return resolution

    def inquiry(self, claim: Claim, excluded: frozenset[int], ties: Ties) -> Inquiry:
        search = partial(self._searcher.search, excluded)

        def tied(other: Claim) -> Evidence | None:
            wanted = (ties.cell_for(other.subject) or ties.earlier_for(other.identity)) if ties else None
            found = _with_id(wanted, search(other), search(other).others) if wanted else None
            return found or self._confirmed_cell(other, ties)

        return Inquiry(claim, search, tied, self._searcher.vector_of, self.companies)

    def weigh(self, claim: Claim, excluded: frozenset[int], ties: Ties) -> list[Hypothesis]:
        """All that a claim may be about, the likeliest first."""
        return [] if self.is_empty else weighed(claim, hypotheses(self.inquiry(claim, excluded, ties)))

    def _decided(self, inquiry: Inquiry, ties: Ties) -> Resolution:
        claim, written = inquiry.claim, inquiry.claim.written
        looked_up = decide(inquiry.own.ranking, written)
        if claim.is_open:  # the rest of the sentence may yet ask for any calculation
            return looked_up
        if claim.statement.figure.range_end:  # no calculation gives one, and only its digits tell two ranges apart
            return looked_up if written or not isinstance(looked_up, Proven) else Ambiguous(looked_up.inputs[:1])
        found = weighed(claim, hypotheses(inquiry, looked_up))
        if cell := _with_id(ties.cell_for(claim.subject) if ties else None, inquiry.own, found):
            return Proven(cell.figure, (cell,), confirmed=True, was_tied=_has_changed(claim, cell, ties))
        resolution = conclude(found, written, looked_up, partial(in_last_edition, claim, inquiry.own.cells))
        is_settled = isinstance(resolution, Proven) and written and bears_out(resolution.value, written)
        is_disputed = isinstance(resolution, Ambiguous) and resolution.disputed
        cell = _with_id(ties.earlier_for(claim.identity) if ties else None, inquiry.own, found)
        if cell and not (is_settled or is_disputed) and _has_changed(claim, cell, ties):
            return Proven(cell.figure, (cell,), was_tied=True)
        return resolution

    def _filed_look_alike(self, claim: Claim) -> Evidence | None:
        """The same measure in another period."""
        if not (written := claim.written) or claim.statement.role is Role.CHANGE:
            return None
        values = (evidence for series in self.filings.series(claim) for evidence in series)
        agreeing = [evidence for evidence in values if bears_out(evidence.figure, written)]
        return max(agreeing, key=lambda e: (e.reading.key.intervals[0].months, e.reading.end or ""), default=None)

    def _confirmed_cell(self, claim: Claim, ties: Ties) -> Evidence | None:
        wanted = ties.cell_for(claim.subject) if ties else None
        return next((evidence for evidence in self._readings_of(wanted) if evidence.cell_id == wanted), None)

    def _confirmed_row(self, inquiry: Inquiry, ties: Ties) -> Proven | None:
        """The writer has said which row these words mean. The hard constraints still choose among its cells."""
        claim = inquiry.claim
        if not (wanted := ties.row_for(claim.wording) if ties else None):
            return None
        constraints = Constraints(claim, self._retriever.calendar, by_any_name=True)
        fitting = [
            (fit, evidence)
            for evidence in (*self._readings_of(wanted), *inquiry.own.cells.implied(inquiry.own.periods))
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


def hypotheses(inquiry: Inquiry, looked_up: Resolution | None = None) -> list[Hypothesis]:
    """A figure that a source plainly prints needs no calculation."""
    search, written = inquiry.own, inquiry.claim.written
    is_printed = isinstance(looked_up, Proven) and written and bears_out(looked_up.value, written)
    is_settled = (
        is_printed and search.ranking.ranked[0].probability > 0.9 and inquiry.claim.statement.role is not Role.CHANGE
    )
    others = [one for one in search.others if not one.evidence.reading.concept]
    return [*lookups(inquiry.claim, search.ranking), *others, *(() if is_settled else derivations(inquiry))]


def _overrules_on_a_guess(claim: Claim, proven: Proven) -> bool:
    is_settled = proven.confirmed or proven.was_tied or (claim.written and bears_out(proven.value, claim.written))
    return not is_settled and is_framed_otherwise(claim, proven.inputs[0])


def _with_id(wanted: str | None, search: Search, found: Sequence[Hypothesis]) -> Evidence | None:
    ranked = (candidate.evidence for one in search.ranking.ranked for candidate in one.candidates)
    return (
        next((one for one in chain((one.evidence for one in found), ranked) if one.cell_id == wanted), None)
        if wanted
        else None
    )


def _has_changed(claim: Claim, cell: Evidence, ties: Ties) -> bool:
    was_tied = ties.earlier_for(claim.identity) == cell.cell_id
    return was_tied and claim.written is not None and not bears_out(cell.figure, claim.written)


def _filing_bears_out(filed: Proven, written: Figure) -> bool:
    first_reported = filed.inputs[0].reading.restated_from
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
