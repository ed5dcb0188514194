"""What no likeness of words can outweigh: whether two figures agree, and whether they can be of the same thing."""

from __future__ import annotations

from dataclasses import replace

from truenib.index.language.figure import PERCENT, POINTS, SHARES, Figure
from truenib.index.language.periods import period_of
from truenib.index.language.role import Role
from truenib.index.language.statement import FAR
from truenib.index.language.words import terms_of
from truenib.index.search.timing import reported_period
from truenib.index.verify.candidates import Candidate
from truenib.index.verify.claim import Claim
from truenib.index.verify.siblings import is_worked_out

_STILL_THE_WHOLE = frozenset(terms_of("continuing operations"))
_WIDEST_SLIP = 12  # a figure further off than this many times is of something else, unless only its scale is wrong


def bears_out(candidate: Candidate, written: Figure) -> bool:
    """Whether the draft's figure is a fair way to write the source's."""
    source = candidate.figure
    if source.is_money and written.is_money and source.unit != written.unit:
        return False
    if written.bound == source.bound:  # "at least 60%" misquotes "at least 80%"
        written = replace(written, bound="")
    values = [source.value]
    is_unscaled = candidate.in_table or (source.scale == 1 and source.value >= 1000)
    if is_unscaled and source.step <= 1 and source.unit != PERCENT and not candidate.statement.per_share:
        values += [source.value * 1e3, source.value * 1e6]  # the scale may be stated pages away
    finer = source.step > written.step and source.step <= source.value / 10 and source.same_size(written)
    return finer or any(map(written.allows, values))


def can_confirm(claim: Claim, candidate: Candidate) -> bool:
    """Equal digits alone are a coincidence: the source must share a word, and not name another period."""
    theirs = candidate.statement
    words = claim.statement.closeness.keys() - claim.names
    shares_a_word = not words or not words.isdisjoint(theirs.closeness.keys() | candidate.context)
    return shares_a_word and not claim.period.conflicts_with(replace(theirs.period, months=None))


def is_same_thing(claim: Claim, candidate: Candidate) -> bool:
    """Rules out what no likeness of words can make up for: another period, or another kind of figure."""
    mine, theirs = claim.statement, candidate.statement
    period, stated = claim.period, theirs.period
    implied = candidate.period if stated.months or claim.is_open else replace(candidate.period, months=None)
    if candidate.is_uncertain or period.conflicts_with(implied) or _is_too_early(claim, candidate):
        return False
    if mine.previous and theirs.previous and mine.figure.range_end == theirs.figure.range_end == "high":
        return mine.previous.agrees_with(theirs.previous) or (
            mine.measure is theirs.measure and _is_alike(claim, candidate)
        )
    is_other = (
        _is_other_instance(claim, candidate)
        or _names_differ(claim, candidate)
        or is_worked_out(claim, candidate)
        or _is_a_part(claim, candidate)
        or _is_a_strangers(claim, candidate)
    )
    return _is_alike(claim, candidate) and not is_other


def _names_differ(claim: Claim, candidate: Candidate) -> bool:
    """The Pro plan is not the Team plan."""
    mine, theirs = claim.statement, candidate.statement
    only_mine = mine.names - theirs.closeness.keys() - claim.names
    return bool(only_mine and theirs.names - mine.closeness.keys() - claim.names)


def _is_a_part(claim: Claim, candidate: Candidate) -> bool:
    """Kettle sales are not sales."""
    mine, theirs = claim.statement, candidate.statement
    if (
        not mine.measure
        or mine.measure is not theirs.measure
        or mine.qualifiers
        or mine.per_share
        or "total" in theirs.lead
    ):
        return False
    said = mine.closeness.keys() | claim.names | claim.setting.section | _STILL_THE_WHOLE
    is_anchored = any(one.agrees_with(other) for one in mine.companions for other in theirs.companions)
    return bool((theirs.qualifiers & (theirs.phrase | theirs.names)) - said) and not is_anchored


def _is_a_strangers(claim: Claim, candidate: Candidate) -> bool:
    """In a source about others too, the company must be named beside the figure."""
    if claim.company is None or candidate.hit.document.id in claim.company.documents:
        return False
    closeness = candidate.statement.closeness
    return not any(closeness.get(term, 0) > FAR for term in claim.names) and bool(candidate.statement.qualifiers)


def _is_too_early(claim: Claim, candidate: Candidate) -> bool:
    """An undated sentence in last year's report is not about this year."""
    written = period_of(candidate.hit.document.date or "")
    if not written.year or not claim.period.year or claim.statement.forecast or candidate.period.year:
        return False
    # A fiscal year may bear the name of the calendar year in which it ends.
    return (
        (claim.period.year, claim.period.month) > (written.year, written.month)
        if claim.period.month and written.month
        else claim.period.year > written.year + 1
    )


def _is_other_instance(claim: Claim, candidate: Candidate) -> bool:
    """Reports use one sentence for every segment and period. Where all its figures differ, it is about another."""
    mine, theirs = claim.statement, candidate.statement
    if claim.period.year and claim.period.year == theirs.period.year and claim.period.months == theirs.period.months:
        return False
    pairs = [(a, b) for a in mine.companions for b in theirs.companions if a.kind == b.kind]
    return bool(pairs) and not any(a.agrees_with(b) for a in mine.others for b in (theirs.figure, *theirs.others))


def _is_alike(claim: Claim, candidate: Candidate) -> bool:
    mine, theirs = claim.statement, candidate.statement
    looks_ahead = theirs.forecast or (mine.forecast and (candidate.in_outlook or bool(theirs.figure.range_end)))
    if mine.forecast != looks_ahead or (mine.role is Role.CHANGE) != (theirs.role is Role.CHANGE):
        return False
    if mine.measure and theirs.measure and (mine.measure is not theirs.measure or mine.adjusted != theirs.adjusted):
        return False
    if mine.per_share and theirs.figure.value > 1e4:
        return False
    return not (mine.measure and mine.qualifiers) or bool(
        mine.qualifiers & (theirs.closeness.keys() | candidate.context)
    )


def is_on_occasion(claim: Claim, candidate: Candidate) -> bool:
    """A report on one quarter speaks of another only where it names it."""
    occasion = claim.period if claim.period.year and not claim.statement.forecast else claim.setting.occasion
    if claim.setting.occasion.quarter and claim.statement.role is Role.BASE:
        occasion = claim.setting.occasion
    report = replace(reported_period(candidate.hit.document), months=None)
    if not report.conflicts_with(occasion) or (
        not report.conflicts_with(claim.setting.occasion) and claim.setting.occasion.year
    ):
        return True
    stated = candidate.statement
    if claim.statement.forecast or stated.forecast or not stated.period:
        return False
    return bool(candidate.period.year) and not candidate.period.conflicts_with(claim.period)


def is_comparable(written: Figure, candidate: Candidate) -> bool:
    source = candidate.figure
    kinds = {written.kind, source.kind}
    if (
        len(kinds) > 1
        and kinds != {PERCENT, POINTS}
        and not (kinds == {"money", ""} and _lacks_sign(written, candidate))
    ):
        return False
    if not written.value or not source.value or bears_out(candidate, written):
        return True
    ratio = written.value / source.value
    rescaled = any(written.allows(source.value * factor) for factor in (1e-6, 1e-3, 1e3, 1e6))
    return 1 / _WIDEST_SLIP <= ratio <= _WIDEST_SLIP or rescaled


def _lacks_sign(written: Figure, candidate: Candidate) -> bool:
    """Tables and transcripts often leave the currency out."""
    return candidate.figure.unit != SHARES and (candidate.in_table or bears_out(candidate, written))
