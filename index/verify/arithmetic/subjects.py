"""A calculation's first operand: what the sentence names, or the figure that it goes on from."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from truenib.index.language.attribution import Origin
from truenib.index.language.currencies import USUAL_SIGNS
from truenib.index.language.figure import PERCENT, POINTS, TIMES
from truenib.index.language.role import DIRECTIONS, Role
from truenib.index.language.scenario import Scenario, scenario_named
from truenib.index.language.tokens import Kind, Token
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.arithmetic.formulas import formulas
from truenib.index.verify.arithmetic.groups import named_sums
from truenib.index.verify.arithmetic.inquiry import Inquiry, labels_of
from truenib.index.verify.arithmetic.question import ARITHMETIC_WORDS, Ask, Question, as_level, cue_words, is_plan
from truenib.index.verify.claim import Claim, claims_before
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.grids.cells import Cells
from truenib.index.verify.hypothesis import Features, ranking_features
from truenib.index.verify.support import leaves_no_doubt

_PRONOUNS = cue_words("pronouns")
_LEAST, _SETTLED, _MOST = 0.02, 0.9, 3
_ALIKE = 0.5
_DETERMINERS = frozenset({"its", "their", "that", "this", "these", "those"})
_VAGUE = frozenset({"spending", "spend", "cost", "costs", "bill", "line", "figure", "number", "sum", "result"})


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    cell: Evidence
    cells: Cells
    features: Features
    claim: Claim  # that asks for it
    strength: float  # roughly, how likely it is to be meant


def subjects_of(inquiry: Inquiry, question: Question) -> list[Subject]:
    claim, nouns = inquiry.claim, own_nouns(inquiry.claim, question)
    neighbours = list(_neighbours(inquiry, question, nouns))
    found = [
        replace(one, features={**one.features, f"from {place}": one.strength})
        for place, neighbour in neighbours
        for one in _redated(tied_to(inquiry, neighbour), inquiry)
    ]
    own = inquiry.phrase(nouns)
    is_settled = not _has_a_subject(claim, nouns) and any(
        one.features.get("digits agree", 0) > 2 and not own.lacking(labels_of(one.cell)) for one in found
    )
    is_settled |= any(one.features.get("from the figure after", 0) > _SETTLED for one in found)
    if (nouns or not neighbours) and not is_settled:
        for view in _views(claim, question, inquiry.own.cells.currency):
            if any(one.features.get("from its words", 0) > _SETTLED for one in found):
                break
            found += (
                replace(one, features={**one.features, "from its words": one.strength})
                for one in tied_to(inquiry, view)
            )
    words = {token.word for token in claim.statement.tokens[claim.statement.own.start : claim.statement.own.stop]}
    named = {(one.cell.reading.value, one.cell.table_id) for one in found if "from its words" in one.features}
    merged: dict[tuple[object, ...], Subject] = {}
    scenarios = claim.statement.scenarios | Scenario.FORECAST * question.is_from_a_plan
    if question.ask is Ask.CHANGE and not scenario_named(words):  # a plan that was named before does not carry over
        scenarios = scenarios & Scenario.FORECAST | Scenario.ACTUAL
    for one in sorted(found, key=lambda one: -one.strength):
        if not one.cell.reading.key.scenario & scenarios:
            continue
        place = (one.cell.reading.value, one.cell.table_id)
        around = [*labels_of(one.cell), *one.cell.reading.captions]
        features = {"own nouns": len(own.words), "nouns lacking": own.lacking(around), "nouns met": own.is_in(around)}
        features |= {"has a pronoun": bool(words & _PRONOUNS), "subject strength": one.strength}
        features["has its own subject"] = _has_a_subject(claim, nouns)
        is_the_subjects = {"from its words", "from the figure after"} & one.features.keys() or place in named
        is_pointed_to = _points_back(claim) and (features["nouns met"] > _ALIKE or {t.word for t in nouns} <= _VAGUE)
        if features["has its own subject"] and not (is_the_subjects or is_pointed_to):
            continue
        first = merged.get(place, one)
        merged[place] = replace(first, features=one.features | features | first.features)
    best = max((one.features["nouns met"] for one in merged.values()), default=0) if _points_back(claim) else -1
    return [one for one in merged.values() if one.features["nouns met"] >= best - 0.1][: 2 * _MOST]


def tied_to(inquiry: Inquiry, claim: Claim) -> list[Subject]:
    """What a level may be. Its digits count here, for they are not those of the figure in question."""
    search, written = inquiry.search(claim), claim.written
    if cell := inquiry.confirmed(claim):
        return [Subject(cell, search.cells, {"probability": 1, "lead": 7, "digits agree": 4}, claim, 1)]
    found = []
    for ranked in search.ranking.ranked:
        is_telling = ranked.probability > _LEAST / 10 or bool(written and written.value > 100 * written.step)
        agrees = is_telling and written and bears_out(ranked.evidence.figure, written)
        if agrees or (ranked.probability >= _LEAST and leaves_no_doubt(ranked)):
            cells = {one.evidence.table_id: one.evidence for one in reversed(ranked.candidates)}
            features = ranking_features(ranked, search.ranking)
            found += [
                Subject(cell, search.cells, features, claim, ranked.probability) for cell in reversed(cells.values())
            ]
    inner = replace(inquiry, claim=claim)
    for other in (*search.others, *formulas(inner), *named_sums(inner)):
        found.append(Subject(other.evidence, search.cells, other.features, claim, other.features["probability"]))
    if not written:
        return sorted(found, key=lambda one: -one.strength)[: _MOST + 1]
    digits = min(4.0, math.log10(max(written.value / (written.step or 1), 1)) + 0.5)
    if agreeing := [one for one in found if bears_out(one.cell.figure, written)]:
        odds = 10**digits / 4
        return [
            replace(one, features={**one.features, "digits agree": digits}, strength=_raised(one.strength, odds))
            for one in agreeing[:_MOST]
        ]
    return [
        replace(one, features={**one.features, "digits agree": -1}, strength=one.strength * 0.8)
        for one in sorted(found, key=lambda one: -one.strength)[:2]
    ]


def own_nouns(claim: Claim, question: Question) -> list[Token]:
    """The words of its clause that name something, as against those that ask for the calculation."""
    statement = claim.statement
    return [
        token
        for token in statement.tokens[statement.own.start : statement.own.stop]
        if token.kind in (Kind.CONTENT, Kind.MEASURE) and token.word not in ARITHMETIC_WORDS and not is_plan(token)
        if token not in question.against or question.ask is Ask.REMAINDER
    ]


def _has_a_subject(claim: Claim, nouns: list[Token]) -> bool:
    """ "Contractors cost £5k more", as against "that was £5k more" or "beating budget by £5k"."""
    statement = claim.statement
    left = [
        token
        for token in statement.tokens[statement.own.start : statement.own.stop]
        if token.start < statement.figure.start
    ]
    first = next((token for token in left if token in nouns or token.word in _PRONOUNS - _DETERMINERS | {"we"}), None)
    if first is None or first not in nouns:
        return False
    following = [token for token in left if token.start > first.start]
    has_a_verb = any(token.kind in (Kind.VERB, *DIRECTIONS) for token in following)
    may_be_a_verb = first.word.endswith(("ing", "ed")) or left[0].word in ("that", "this")  # "that leaves"
    return has_a_verb or (bool(following) and not may_be_a_verb)


def _points_back(claim: Claim) -> bool:
    """ "That spending", "those sales"."""
    return claim.statement.tokens[claim.statement.own.start].word in _DETERMINERS - {"its", "their"}


def _raised(probability: float, odds: float) -> float:
    return probability * odds / (probability * odds + 1 - probability)


def _neighbours(inquiry: Inquiry, question: Question, nouns: list[Token]) -> Iterator[tuple[str, Claim]]:
    claim, start = inquiry.claim, inquiry.claim.statement.figure.start
    levels = [one for one in claim.neighbours if _is_level(one, claim, question)]
    before = [one for one in levels if one.statement.figure.start < start]
    after = [one for one in levels if one.statement.figure.start > start]
    following = [one for one in claim.neighbours if one.statement.figure.start > start][:1]
    between = [t for t in claim.statement.tokens if after and start < t.start < after[0].statement.figure.start]
    is_joined = following == after[:1] and not any(t.word in ("and", "so", "but", "while", ";") for t in between)
    after = after if is_joined and sum(t.kind is Kind.MEASURE for t in between) == 0 else []
    if nouns and after and after[0].statement.lead[:1] == ("to",):  # "rent rose 5% to £4m"
        yield "the figure after", after[0]
        return
    yield from zip(("the figure before", "an earlier figure"), reversed(before), strict=False)
    if after and (after[0].statement.continues or after[0].statement.lead[:1] in (("to",), ("at",), ("on",))):
        yield "the figure after", after[0]
    opening = claim.statement.tokens[: claim.statement.own.start]
    is_named_earlier = any(token.terms for token in opening) and opening[0].word not in _PRONOUNS | {"we"}
    if not before and not (_has_a_subject(claim, nouns) and not _points_back(claim)) and not is_named_earlier:
        earlier = [one for one in claims_before(claim, inquiry.companies) if _is_level(one, claim, question)]
        yield from zip(("the sentence before", "earlier in the sentence before"), earlier[::-1][:2], strict=False)


def _is_level(other: Claim, claim: Claim, question: Question) -> bool:
    mine, theirs = claim.statement.figure, other.statement.figure
    is_the_plan = Scenario.ACTUAL not in other.statement.scenarios and other.statement.scenario is not Scenario.FORECAST
    if (
        other.statement.role is not Role.LEVEL
        or theirs.unit == POINTS
        or (is_the_plan and claim.statement.scenario is Scenario.ACTUAL)
    ):
        return False
    if mine.unit == PERCENT:
        return theirs.unit != PERCENT or question.ask is Ask.CHANGE
    return theirs.unit in (PERCENT, "") if mine.unit == POINTS else mine.kind in (theirs.kind, "times")


def _redated(subjects: list[Subject], inquiry: Inquiry) -> Iterator[Subject]:
    """ "It took £704k in September. It made 40% of revenue in the quarter" goes on about the quarter."""
    for one in subjects:
        key = one.cell.reading.key
        origin, periods = inquiry.claim.datings[0]
        is_said = origin is Origin.OWN or any(period.to_date for period in periods[-1:])
        asked = [span for _, span in inquiry.own.periods.intervals(key)[:is_said]]
        is_a_span = inquiry.claim.statement.role is Role.CHANGE and not any(
            period.month or period.quarter or period.to_date for period in periods[-1:]
        )
        if not asked or is_a_span or inquiry.own.periods.fit(key):
            yield one
        elif cell := one.cells.at(one.cell, asked[0]):
            yield replace(one, cell=cell)


def _views(claim: Claim, question: Question, currency: str) -> Iterator[Claim]:
    """A percentage may be of an amount or of a count. `currency` is that of the tables at hand."""
    figure = claim.statement.figure
    money = [
        f"{USUAL_SIGNS.get(unit, f'{unit} ')}xx" for unit in [figure.unit if figure.is_money else currency] if unit
    ]
    blanks = {"money": money, "": ["xx"], POINTS: ["xx%", "xx"], TIMES: ["xx%", "xx"]}.get(figure.kind, [*money, "xx"])
    keeps_phrase = (
        question.ask is Ask.SHARE and not claim.statement.measure and not any(t.measure for t in question.dropped)
    )
    views = (as_level(claim, question, blank, keeps_phrase) for blank in blanks)
    return (view for view in views if view and view.statement.role is not Role.CHANGE)
