"""What a draft gets wrong by its own account: a rate that does not follow, or two values for one thing."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from truenib.index.language.attribution import Origin
from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.formatting import rounded_like, style_of, write
from truenib.index.language.intervals import Calendar, locate
from truenib.index.language.measures import find_measures
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.statement import Statement
from truenib.index.language.tokens import Kind, tokenize, word_class
from truenib.index.verify import finding as findings
from truenib.index.verify.claim import Claim
from truenib.index.verify.finding import Finding, Verdict

_PAIRS = (
    "rose fell, rise fall, rises falls, risen fallen, rising falling, up down, higher lower, grew declined, "
    "increased decreased, increase decrease, increases decreases, increasing decreasing, growth decline, "
    "climbed dropped, jumped plunged, expanded contracted, ahead_of behind, above below, over under, more less, "
    "better worse, beat missed, beating missing, overspent underspent, overspend underspend, favourable adverse"
)
_SOME_PART = re.compile(r"\b(?:segment|division|unit|excluding|basis)\b", re.IGNORECASE)
_OPPOSITES = {
    a.replace("_", " "): b.replace("_", " ")
    for pair in _PAIRS.split(", ")
    for a, b in (pair.split(), pair.split()[::-1])
} | {
    "favorable": "unfavorable",
    "unfavorable": "favorable",
    "unfavourable": "favourable",
    "short of": "ahead of",
    "fewer": "more",
    "exceeded": "fell short of",
    "exceeding": "falling short of",
}
_SIDE = re.compile(
    r"(?:ahead of|short of|behind|above|below|over|under|more|less|fewer|better|worse|beat(?:ing)?|miss(?:ed|ing)"
    r"|exceed(?:ed|ing)|(?:over|under)spen[dt]|(?:un)?favou?rable|adverse)\b",
    re.IGNORECASE,
)


_ABOVE = word_class("above")
_COMPARED = re.compile(
    r"(?: (?:in|for|at|on) [\w ]{1,25})?, (?:well |just |slightly |still )?(above|below|higher|lower)(?: than)? "
    r"(?:(?:the|our|its|a) )?(?:[\w'’-]+ ){0,3}?(?:(?<=[’']s )|(?<=the )|(?<=our )|of )"
)


def direction_word(claim: Claim) -> tuple[int, int] | None:
    """Where "rose" or "ahead of" stands."""
    statement = claim.statement
    own = statement.tokens[statement.own.start : statement.own.stop]
    sides = (found for token in own if (found := _SIDE.match(claim.sentence, token.start)) and token.word != "#")
    is_a_bound = statement.figure.bound in ("over", "under")
    side = next((one.span() for one in sides if not (is_a_bound and one.end() < statement.figure.start)), None)
    is_inherited = statement.direction_span and statement.direction_span[0] < own[0].start
    return side if side and (is_inherited or not statement.direction_span) else statement.direction_span


def turned_round(claim: Claim, message: str) -> Finding:
    """A finding on that word."""
    start, end = direction_word(claim) or (0, 0)
    word = claim.sentence[start:end]
    is_past = word.endswith(("ed", "nk", "id")) and (start, end) == claim.statement.direction_span
    fix = _OPPOSITES.get(word.lower(), ("fell" if claim.statement.direction > 0 else "rose") if is_past else None)
    fix = fix.capitalize() if fix and word[:1].isupper() else fix
    return Finding(start, end, word, Verdict.CONTRADICTED, message, fix=fix, kind=findings.Kind.WORDING)


def check_arithmetic(claims: Sequence[Claim], found: Mapping[int, Finding]) -> Iterator[Finding]:
    """Findings on changes, such as the 10% of "rose 10% from $5 million to $6 million".

    `found` is what the sources say of each figure, by where it starts. Their word stands.
    """
    for run in _runs(claims):
        if any(claim.statement.figure.is_blank for claim in run):
            continue
        levels, bases, changes = (
            [c for c in run if c.statement.role is role] for role in (Role.LEVEL, Role.BASE, Role.CHANGE)
        )
        if len(levels) != 1 or len(bases) != 1:
            continue
        now, before = levels[0].statement, bases[0].statement
        if now.figure.unit != before.figure.unit or now.loss or before.loss or now.figure.negative:
            continue
        if before.figure.negative or now.figure.range_end or before.figure.range_end or now.figure.bound:
            continue
        ends = [
            found[claim.statement.figure.start] for claim in (*levels, *bases) if claim.statement.figure.start in found
        ]
        # A rate is not to blame for a wrong figure beside it.
        if Verdict.CONTRADICTED in (end.verdict for end in ends) or now.scenario != before.scenario:
            continue
        sentence, rise = run[0].sentence, now.figure.value - before.figure.value
        words = f"{_text(sentence, before.figure)} to {_text(sentence, now.figure)}"
        turning = next((claim for claim in run if claim.statement.direction), None)
        if turning and turning.statement.direction * rise < 0 and not now.figure.same_size(before.figure):
            yield turned_round(turning, f"From {words} is a {'rise' if rise > 0 else 'fall'}.")
        if len({claim.statement.figure.kind for claim in changes}) == len(changes):
            for finding in filter(None, (_check_change(claim, now.figure, before.figure, words) for claim in changes)):
                if (sourced := found.get(finding.start)) and sourced.verdict is Verdict.UNSUPPORTED:
                    yield from _as_proven(finding, ends)


def check_sides(claims: Sequence[Claim], found: Mapping[int, Finding]) -> Iterator[Finding]:
    """Findings on the "above" of "4.4%, above the target of 5%"."""
    for first, second in pairwise(claims):
        one, other, sentence = first.statement.figure, second.statement.figure, first.sentence
        word = _COMPARED.fullmatch(sentence, one.end, other.start)
        verdicts = [found[figure.start].verdict for figure in (one, other) if figure.start in found]
        is_vague = any(
            figure.bound or figure.is_blank or figure.negative or figure.range_end for figure in (one, other)
        )
        if not word or is_vague or one.unit != other.unit or one.same_size(other) or Verdict.CONTRADICTED in verdicts:
            continue
        is_above = one.value > other.value
        if first.statement.role is Role.LEVEL and not first.statement.loss and is_above != (word[1] in _ABOVE):
            message = f"{_text(sentence, one)} is {'above' if is_above else 'below'} {_text(sentence, other)}."
            fix, kind = _OPPOSITES[word[1]], findings.Kind.WORDING
            yield Finding(*word.span(1), word[1], Verdict.CONTRADICTED, message, fix=fix, kind=kind)


def _as_proven(finding: Finding, ends: list[Finding]) -> Iterator[Finding]:
    """A change is proven only if both of its ends are. Otherwise any of the three may be the one that is wrong."""
    if len(ends) == 2 and all(end.verdict is Verdict.SUPPORTED for end in ends):
        yield replace(finding, facts=tuple(dict.fromkeys(end.facts[0] for end in ends)))
    elif finding.verdict is Verdict.CONTRADICTED:
        yield replace(finding, fix=None)


def identity(claim: Claim) -> Hashable | None:
    """Equal for two figures that must be equal. None where the draft does not say enough to tell."""
    statement, (origin, periods) = claim.statement, claim.datings[0]
    figure = statement.figure
    if (
        not statement.measure
        or not figure.unit
        or figure.is_blank
        or figure.range_end
        or statement.scenario is not Scenario.ACTUAL
        or claim.may_be_a_part
    ):
        return None
    if statement.role is Role.BASE and origin is not Origin.OWN:
        return None
    period = tuple(interval[:3] for interval in locate(periods, Calendar())[:1])
    lead = claim.sentence[: figure.start]
    if _SOME_PART.search(lead) or not find_measures(lead):
        return None
    words = frozenset(term for token in tokenize(lead, ()) if token.kind is Kind.CONTENT for term in token.terms)
    section = claim.setting.section if origin is not Origin.OWN else frozenset()
    flags = statement.role is Role.CHANGE, statement.adjusted, statement.per_share
    is_aside = statement.lead[:1] in (("with",), ("including",), (",",), ("(",), ("or",), ("and",))
    if is_aside or (statement.continues and statement.role is Role.LEVEL and statement.lead[:1] != ("to",)):
        return None
    return claim.company, statement.measure, statement.qualifiers, words, period, section, figure.kind, flags


def disagree(one: Figure, other: Figure) -> bool:
    return not (one.agrees_with(other) or one.allows(other.value) or other.allows(one.value)) or one.unit != other.unit


def _runs(claims: Sequence[Claim]) -> list[list[Claim]]:
    """Figures that share one subject."""
    runs: list[list[Claim]] = []
    for claim in claims:
        if runs and claim.statement.continues and _alike(runs[-1][-1].statement, claim.statement):
            runs[-1].append(claim)
        else:
            runs.append([claim])
    return runs


def _alike(one: Statement, other: Statement) -> bool:
    return (one.per_share, one.adjusted, one.qualifiers) == (other.per_share, other.adjusted, other.qualifiers)


def _check_change(claim: Claim, now: Figure, before: Figure, words: str) -> Finding | None:
    written = claim.statement.figure
    # Both figures are rounded, so the change may lie anywhere between these.
    ends = [(now.value + side * now.step / 2, before.value - side * before.step / 2) for side in (-1, 0, 1)]
    if written.unit == PERCENT != now.unit and before.value > before.step:
        low, exact, high = (100 * (a - b) / b for a, b in ends)
        right = rounded_like(Figure(abs(exact), 0.01, PERCENT), written)
    elif written.unit == now.unit != PERCENT:
        low, exact, high = (a - b for a, b in ends)
        right = Figure(abs(exact), max(now.step, before.step), now.unit, scale=0)
    else:
        return None
    nearest = min(
        (min(max(sign * written.value, low), high) for sign in (1, -1)), key=lambda v: abs(abs(v) - written.value)
    )
    text, fix = _text(claim.sentence, written), write(right, style_of(written, claim.sentence))
    if written.allows(abs(nearest)):
        return Finding(written.start, written.end, text, Verdict.SUPPORTED, f"Follows from {words}.")
    message = f"From {words} is a change of {fix}."
    return Finding(written.start, written.end, text, Verdict.CONTRADICTED, message, fix=fix)


def _text(sentence: str, figure: Figure) -> str:
    return sentence[figure.start : figure.end]
