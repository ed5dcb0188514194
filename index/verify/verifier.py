"""Judges a draft's figure by the sources, or finds the one that belongs in its place."""

from __future__ import annotations

from dataclasses import dataclass, replace

from truenib.index.fact import Fact
from truenib.index.language.figure import Figure
from truenib.index.language.formatting import style_of, write
from truenib.index.language.role import Role
from truenib.index.search.fact_index import FactIndex
from truenib.index.store.records import Hit
from truenib.index.verify.candidates import Candidate, figure_of
from truenib.index.verify.claim import Claim
from truenib.index.verify.entailment import Infer, second_opinion
from truenib.index.verify.filings import Filed, Filings, length_of, newer_than
from truenib.index.verify.finding import Finding, Verdict, quoted
from truenib.index.verify.matching import (
    SURE_TO_COMPLETE,
    SURE_TO_CONTRADICT,
    SURE_TO_OVERRULE,
    WORTH_A_SECOND_OPINION,
    Match,
    Matcher,
    likeliest,
    weigh,
)
from truenib.index.verify.setting import forget_settings
from truenib.index.verify.verdicts import confirmed_by_passage, contradicted, finding_on, wrong_direction


@dataclass(frozen=True, slots=True)
class Answer:
    """The figure for an open claim."""

    fact: Fact
    figure: Figure
    high_end: Figure | None = None  # where the source gives a range


class Verifier:
    """Good for one revision of the index."""

    def __init__(self, index: FactIndex) -> None:
        forget_settings()
        self.index, self.companies = index, index.companies
        self._matcher = Matcher(index)
        self._filings = Filings(index, self._matcher.retriever.is_tagged)
        self.is_empty = not index.catalog.size
        documents = index.catalog.documents.values()
        self._is_about_many = len({self.companies.of(document) for document in documents} - {None}) > 1

    def answer(self, claim: Claim, exclude_uri: str | None) -> Answer | None:
        """None unless the sources give exactly one figure."""
        # "Gross margin" may want an amount or a rate.
        is_unclear = claim.may_be_a_part or "margin" in " ".join(claim.statement.lead)
        filed = [] if is_unclear else self._filings.answers(claim)
        matches = self._matcher.matches(claim, exclude_uri)
        best = likeliest(matches)
        best = best if best and best.probability >= SURE_TO_COMPLETE else None
        if filed and not filed[0].is_derived:
            figure = filed[0].figure
            is_disputed = len({one.reading.end for one in filed}) > 1 or (
                best and _is_rival(claim, best.candidate, figure)
            )
            return None if is_disputed or _is_no_loss(claim, figure) else Answer(filed[0].hits[0].fact, figure)
        if best is None or not self._speaks_for(claim, best.candidate) or _is_disputed(claim, best, matches):
            return None
        chosen = best.candidate.statement
        figure = replace(chosen.figure, negative=chosen.figure.negative or (chosen.loss and claim.has_sign))
        if _is_no_loss(claim, figure):
            return None
        later = (other for other in chosen.others if other.start > figure.start)
        high_end = next(later, None) if figure.range_end == "low" else None
        return Answer(best.candidate.hit.fact, figure, high_end)

    def judge(self, claim: Claim, exclude_uri: str | None, infer: Infer) -> Finding:
        written = claim.statement.figure
        filed = self._filings.answers(claim)
        if agreeing := [one for one in filed if _filed_bears_out(one, written)]:
            return self._confirmed_by_filing(claim, agreeing[0])
        matches = self._matcher.matches(claim, exclude_uri)
        support, _ = weigh(claim, matches, SURE_TO_OVERRULE)
        filed = [] if claim.may_be_a_part else filed
        if support and not (filed and (support.probability < SURE_TO_OVERRULE or support.candidate.in_outlook)):
            return confirmed_by_passage(claim, support, matches)
        if filed:
            return contradicted(claim, filed[0].figure, filed[0].hits, self._other_period(claim), filed[0].is_derived)
        if confirming := self._filings.confirmation(claim):
            return finding_on(claim, Verdict.SUPPORTED, quoted(confirming.hits[0].fact), (confirming.hits[0].fact,))
        _, against = weigh(claim, matches, WORTH_A_SECOND_OPINION)
        is_about_it = against and self._speaks_for(claim, against.candidate)
        if against and is_about_it and second_opinion(claim, against, infer) > SURE_TO_CONTRADICT:
            return contradicted(claim, against.candidate.figure, (against.candidate.hit,))
        if not claim.period.year and (hit := self._other_period(claim)):
            note = f"This is the figure for {hit.passage.readings[0].column}. {quoted(hit.fact)}"
            return finding_on(claim, Verdict.SUPPORTED, note, (hit.fact,))
        nearest = tuple(dict.fromkeys(m.candidate.hit.fact for m in matches[:3] if m.probability > 0.1))
        return finding_on(claim, Verdict.UNSUPPORTED, "No source gives this figure.", nearest)

    def judge_direction(self, claim: Claim) -> Finding | None:
        """For "revenue rose in 2023", with no figure."""
        filed = [] if claim.may_be_a_part else self._filings.answers(claim)
        if filed and all(one.direction == -claim.statement.direction for one in filed):
            return wrong_direction(claim, filed[0].hits)
        return None

    def _speaks_for(self, claim: Claim, candidate: Candidate) -> bool:
        """A draft that names no company is not about whichever of several the index holds."""
        about = self.companies.of(candidate.hit.document)
        return claim.company is not None or about is None or not self._is_about_many

    def _other_period(self, claim: Claim) -> Hit | None:
        if claim.statement.role is Role.CHANGE:
            return None
        values = [hit for series in self._filings.series(claim) for hit in series]
        written = claim.statement.figure
        values = [hit for hit in values if length_of(hit) in (claim.period.months or 12, None)]
        agreeing = [hit for hit in values if written.agrees_with(figure_of(hit.passage.readings[0]))]
        return max(agreeing, key=lambda hit: hit.passage.readings[0].end or "", default=None)

    def _confirmed_by_filing(self, claim: Claim, filed: Filed) -> Finding:
        statement, reading = claim.statement, filed.reading
        facts = tuple(hit.fact for hit in filed.hits)
        if statement.role is not Role.BASE and statement.direction * filed.direction < 0 and _compares_years(claim):
            return wrong_direction(claim, filed.hits)
        says_negative = statement.loss or statement.figure.negative
        if statement.role is not Role.CHANGE and says_negative != filed.figure.negative and claim.has_sign:
            message = (
                f"The source's figure is {'negative' if filed.figure.negative else 'positive'}. {quoted(facts[0])}"
            )
            return finding_on(claim, Verdict.CONTRADICTED, message, facts)
        message = " ".join(map(quoted, facts))
        if not statement.figure.allows(filed.figure.value) and not filed.is_derived:
            restated = write(filed.figure, style_of(statement.figure, claim.sentence))
            message = f"This is the figure as first reported. It has since been restated to {restated}. {message}"
            return finding_on(claim, Verdict.SUPPORTED, message, facts, restated)
        if reading.restated_from is not None:
            message += " This value is a restatement."
        values = [hit for series in self._filings.series(claim) for hit in series]
        if not filed.is_derived and (newer := newer_than(values, filed.hits[0])):
            message += f" A newer period exists: “{newer.passage.text}”"
        return finding_on(claim, Verdict.SUPPORTED, message, facts)


def _is_disputed(claim: Claim, best: Match, matches: list[Match]) -> bool:
    """Another source gives another figure, for the same period or for one that the draft may equally mean."""
    chosen, is_dated = best.candidate, claim.period.year or claim.setting.occasion.year
    return any(
        _is_rival(claim, match.candidate, chosen.figure) and (match.candidate.period == chosen.period or not is_dated)
        for match in matches
        if match.score > best.score - 2 and match.candidate.hit.document != chosen.hit.document
    )


def _is_rival(claim: Claim, candidate: Candidate, figure: Figure) -> bool:
    theirs, mine = candidate.statement, claim.statement
    alike = (theirs.measure, theirs.adjusted, theirs.figure.kind) == (mine.measure, mine.adjusted, figure.kind)
    whole = theirs.qualifiers <= mine.closeness.keys() | claim.names
    return alike and whole and theirs.figure.range_end == figure.range_end and not theirs.figure.agrees_with(figure)


def _filed_bears_out(filed: Filed, written: Figure) -> bool:
    if written.is_money and written.unit != filed.figure.unit:
        return False
    first_reported = None if filed.is_derived else filed.reading.restated_from
    return written.allows(filed.figure.value) or (first_reported is not None and written.allows(abs(first_reported)))


def _compares_years(claim: Claim) -> bool:
    statement = claim.statement
    return statement.role is Role.CHANGE or (statement.lead[:1] == ("to",) and claim.period.months in (None, 12))


def _is_no_loss(claim: Claim, figure: Figure) -> bool:
    return claim.has_sign and claim.statement.loss and not figure.negative and claim.statement.role is not Role.CHANGE
