"""Judges a draft's figure by the sources, or finds the one that belongs in its place."""

from __future__ import annotations

from dataclasses import dataclass, replace

from truenib.index.fact import Fact
from truenib.index.figures.figure import Figure
from truenib.index.figures.role import Role
from truenib.index.figures.writing import rounded_like, style_of, write
from truenib.index.search.fact_index import FactIndex
from truenib.index.store.records import Hit
from truenib.index.store.terms import terms_of
from truenib.index.verify.candidates import Candidate, figure_of
from truenib.index.verify.claim import Claim
from truenib.index.verify.consistency import turned_round
from truenib.index.verify.filings import Filed, Filings, length_of, newer_than
from truenib.index.verify.finding import Finding, Verdict, quoted
from truenib.index.verify.matching import (
    SURE_TO_COMPLETE,
    SURE_TO_CONTRADICT,
    Match,
    Matcher,
    likeliest,
    weigh,
)
from truenib.index.verify.rules import bears_out
from truenib.index.verify.setting import forget_settings


@dataclass(frozen=True, slots=True)
class Answer:
    """The figure for an open claim, if the sources give exactly one, and those that were considered."""

    candidates: tuple[Fact, ...] = ()
    figure: Figure | None = None
    high_end: Figure | None = None  # where the source gives a range


class Verifier:
    """Good for one revision of the index."""

    def __init__(self, index: FactIndex) -> None:
        forget_settings()
        self.index, self.companies = index, index.companies
        self._matcher = Matcher(index)
        self._filings = Filings(index, self._matcher.retriever.is_tagged)
        documents = index.catalog.documents.values()
        self._is_about_many = len({self.companies.of(document) for document in documents} - {None}) > 1

    def answer(self, claim: Claim, exclude_uri: str | None) -> Answer:
        filed = (
            [] if claim.may_be_a_part or "margin" in " ".join(claim.statement.lead) else self._filings.answers(claim)
        )
        matches = self._matcher.matches(claim, exclude_uri)
        shown = [one.hits[0].fact for one in filed] + [m.candidate.hit.fact for m in matches if m.score > -2]
        candidates = tuple(dict.fromkeys(shown))[:5]
        best = likeliest(matches)
        if filed and not filed[0].is_derived:
            figure = filed[0].figure
            other_years = len({one.reading.end for one in filed}) > 1
            disputed = best and best.probability > SURE_TO_COMPLETE and _is_rival(claim, best.candidate, figure)
            return Answer(candidates, None if other_years or disputed or _is_no_loss(claim, figure) else figure)
        if best is None or best.probability < SURE_TO_COMPLETE or not self._speaks_for(claim, best.candidate):
            return Answer(candidates)
        chosen = best.candidate
        others = [
            m.candidate
            for m in matches
            if m.score > max(0, best.score - 3) and m.candidate.hit.document != chosen.hit.document
        ]
        if any(_is_rival(claim, other, chosen.figure) and other.period == chosen.period for other in others):
            return Answer(candidates)
        figure = replace(
            chosen.figure, negative=chosen.figure.negative or (chosen.statement.loss and _has_a_sign(claim))
        )
        if _is_no_loss(claim, figure):
            return Answer(candidates)
        later = [other for other in chosen.statement.others if other.start > figure.start]
        high_end = later[0] if figure.range_end == "low" and later else None
        return Answer(tuple(dict.fromkeys((chosen.hit.fact, *candidates))), figure, high_end)

    def judge(self, claim: Claim, exclude_uri: str | None) -> Finding:
        written = claim.statement.figure
        filed = self._filings.answers(claim)
        if agreeing := [one for one in filed if _filed_bears_out(one, written)]:
            return self._confirmed_by_filing(claim, agreeing[0])
        matches = self._matcher.matches(claim, exclude_uri)
        support, against = weigh(claim, matches)
        filed = [] if claim.may_be_a_part else filed
        if support and not (filed and (support.probability < SURE_TO_CONTRADICT or support.candidate.in_outlook)):
            return _confirmed_by_passage(claim, support, matches)
        if filed:
            return _contradicted(claim, filed[0].figure, filed[0].hits, self._other_period(claim), filed[0].is_derived)
        if confirming := self._filings.confirmation(claim):
            return _finding(claim, Verdict.SUPPORTED, quoted(confirming.hits[0].fact), (confirming.hits[0].fact,))
        if against and self._speaks_for(claim, against.candidate):
            return _contradicted(claim, against.candidate.figure, (against.candidate.hit,))
        if not claim.period.year and (hit := self._other_period(claim)):
            note = f"This is the figure for {hit.passage.readings[0].column}. {quoted(hit.fact)}"
            return _finding(claim, Verdict.SUPPORTED, note, (hit.fact,))
        nearest = tuple(dict.fromkeys(m.candidate.hit.fact for m in matches[:3] if m.probability > 0.1))
        return _finding(claim, Verdict.UNSUPPORTED, "No source gives this figure.", nearest)

    def judge_direction(self, claim: Claim) -> Finding | None:
        """For "revenue rose in 2023", with no figure."""
        filed = [] if claim.may_be_a_part else self._filings.answers(claim)
        if filed and all(one.direction == -claim.statement.direction for one in filed):
            return _wrong_direction(claim, filed[0].hits)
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
            return _wrong_direction(claim, filed.hits)
        says_negative = statement.loss or statement.figure.negative
        if statement.role is not Role.CHANGE and says_negative != filed.figure.negative and _has_a_sign(claim):
            message = (
                f"The source's figure is {'negative' if filed.figure.negative else 'positive'}. {quoted(facts[0])}"
            )
            return _finding(claim, Verdict.CONTRADICTED, message, facts)
        message = " ".join(map(quoted, facts))
        if not statement.figure.allows(filed.figure.value) and not filed.is_derived:
            restated = write(filed.figure, style_of(statement.figure, claim.sentence))
            message = f"This is the figure as first reported. It has since been restated to {restated}. {message}"
            return _finding(claim, Verdict.SUPPORTED, message, facts, restated)
        if reading.restated_from is not None:
            message += " This value is a restatement."
        values = [hit for series in self._filings.series(claim) for hit in series]
        if not filed.is_derived and (newer := newer_than(values, filed.hits[0])):
            message += f" A newer period exists: “{newer.passage.text}”"
        return _finding(claim, Verdict.SUPPORTED, message, facts)


def _is_rival(claim: Claim, candidate: Candidate, figure: Figure) -> bool:
    theirs, mine = candidate.statement, claim.statement
    alike = (theirs.measure, theirs.adjusted, theirs.figure.kind) == (mine.measure, mine.adjusted, figure.kind)
    whole = theirs.qualifiers <= mine.closeness.keys() | set(_names(claim))
    return alike and whole and theirs.figure.range_end == figure.range_end and not theirs.figure.agrees_with(figure)


def _names(claim: Claim) -> list[str]:
    return terms_of(" ".join(claim.company.names)) if claim.company else []


def _filed_bears_out(filed: Filed, written: Figure) -> bool:
    if written.is_money and written.unit != filed.figure.unit:
        return False
    first_reported = None if filed.is_derived else filed.reading.restated_from
    return written.allows(filed.figure.value) or (first_reported is not None and written.allows(abs(first_reported)))


def _compares_years(claim: Claim) -> bool:
    statement = claim.statement
    return statement.role is Role.CHANGE or (statement.lead[:1] == ("to",) and claim.period.months in (None, 12))


def _is_no_loss(claim: Claim, figure: Figure) -> bool:
    return (
        claim.statement.loss and not figure.negative and claim.statement.role is not Role.CHANGE and _has_a_sign(claim)
    )


def _has_a_sign(claim: Claim) -> bool:
    measure = claim.statement.measure
    return measure is not None and measure.has_sign


def _confirmed_by_passage(claim: Claim, support: Match, matches: list[Match]) -> Finding:
    mine, theirs, fact = claim.statement, support.candidate.statement, support.candidate.hit.fact
    is_sure = support.probability > SURE_TO_CONTRADICT and mine.role is theirs.role is not Role.BASE
    agreeing = [m.candidate.statement for m in matches if bears_out(m.candidate, mine.figure) and m.score > 0]
    if is_sure and mine.direction * theirs.direction < 0 and all(s.direction != mine.direction for s in agreeing):
        return _wrong_direction(claim, (support.candidate.hit,))
    return _finding(claim, Verdict.SUPPORTED, quoted(fact), (fact,))


def _wrong_direction(claim: Claim, hits: tuple[Hit, ...]) -> Finding:
    facts = tuple(hit.fact for hit in hits)
    went = "fell" if claim.statement.direction > 0 else "rose"
    return replace(turned_round(claim, f"By the source it {went}. {' '.join(map(quoted, facts))}"), facts=facts)


def _contradicted(
    claim: Claim, right: Figure, hits: tuple[Hit, ...], other_period: Hit | None = None, is_derived: bool = False
) -> Finding:
    written, facts = claim.statement.figure, tuple(hit.fact for hit in hits)
    right = replace(right, unit=right.unit if right.kind else written.unit)
    style = style_of(written, claim.sentence)
    fix = write(rounded_like(right, written) if is_derived and not right.is_money else right, style)
    if right.negative and (
        written.negative
        or (_has_a_sign(claim) and not claim.statement.loss and claim.statement.role is not Role.CHANGE)
    ):
        fix = f"-{fix}"
    message = f"The {'sources work out to' if is_derived else 'source gives'} {fix}."
    if other_period:
        message += f" {claim.sentence[written.start : written.end]} is for {other_period.passage.readings[0].column}."
    return _finding(claim, Verdict.CONTRADICTED, " ".join([message, *map(quoted, facts)]), facts, fix)


def _finding(claim: Claim, verdict: Verdict, message: str, facts: tuple[Fact, ...], fix: str | None = None) -> Finding:
    figure = claim.statement.figure
    return Finding(figure.start, figure.end, claim.sentence[figure.start : figure.end], verdict, message, facts, fix)
