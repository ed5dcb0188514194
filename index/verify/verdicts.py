"""Puts a verdict into words, with its sources and its fix."""

from __future__ import annotations

from dataclasses import replace

from truenib.index.fact import Fact
from truenib.index.language.figure import Figure
from truenib.index.language.formatting import rounded_like, style_of, write
from truenib.index.language.role import Role
from truenib.index.store.records import Hit
from truenib.index.verify.claim import Claim
from truenib.index.verify.consistency import turned_round
from truenib.index.verify.finding import Finding, Verdict, quoted
from truenib.index.verify.matching import Match
from truenib.index.verify.rules import bears_out

_SURE_OF_DIRECTION = 0.2  # low, because the opposite word has already counted against the match


def confirmed_by_passage(claim: Claim, support: Match, matches: list[Match]) -> Finding:
    mine, theirs, fact = claim.statement, support.candidate.statement, support.candidate.hit.fact
    is_sure = support.probability > _SURE_OF_DIRECTION and mine.role is theirs.role is not Role.BASE
    agreeing = [m.candidate.statement for m in matches if bears_out(m.candidate, mine.figure) and m.probability > 0.05]
    if is_sure and mine.direction * theirs.direction < 0 and all(s.direction != mine.direction for s in agreeing):
        return wrong_direction(claim, (support.candidate.hit,))
    return finding_on(claim, Verdict.SUPPORTED, quoted(fact), (fact,))


def wrong_direction(claim: Claim, hits: tuple[Hit, ...]) -> Finding:
    facts = tuple(hit.fact for hit in hits)
    went = "fell" if claim.statement.direction > 0 else "rose"
    return replace(turned_round(claim, f"By the source it {went}. {' '.join(map(quoted, facts))}"), facts=facts)


def contradicted(
    claim: Claim, right: Figure, hits: tuple[Hit, ...], other_period: Hit | None = None, is_derived: bool = False
) -> Finding:
    written, facts = claim.statement.figure, tuple(hit.fact for hit in hits)
    right = replace(right, unit=right.unit if right.kind else written.unit)
    style = style_of(written, claim.sentence)
    fix = write(rounded_like(right, written) if is_derived and not right.is_money else right, style)
    if right.negative and (
        written.negative or (claim.has_sign and not claim.statement.loss and claim.statement.role is not Role.CHANGE)
    ):
        fix = f"-{fix}"
    message = f"The {'sources work out to' if is_derived else 'source gives'} {fix}."
    if other_period:
        message += f" {claim.sentence[written.start : written.end]} is for {other_period.passage.readings[0].column}."
    return finding_on(claim, Verdict.CONTRADICTED, " ".join([message, *map(quoted, facts)]), facts, fix)


def finding_on(
    claim: Claim, verdict: Verdict, message: str, facts: tuple[Fact, ...], fix: str | None = None
) -> Finding:
    figure = claim.statement.figure
    return Finding(figure.start, figure.end, claim.sentence[figure.start : figure.end], verdict, message, facts, fix)
