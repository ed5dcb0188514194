"""What each figure of a sentence is a figure of."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import dropwhile

from truenib.index.language.attribution import Dating, datings_of, paired_lists
from truenib.index.language.blanks import blank_spans, find_figures_and_blanks
from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.measures import EARNINGS_PER_SHARE, NET_INCOME, Measure
from truenib.index.language.periods import NOW
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import (
    DIRECTIONS,
    Role,
    has,
    is_about_a_change,
    is_adjusted,
    is_against_plan,
    role_of,
    side_of,
    speaks_of_change,
)
from truenib.index.language.scenario import NO_SCENARIO, Scenario, scenario_named, scenario_of
from truenib.index.language.subject import is_figure_of, names_in, qualifiers_of
from truenib.index.language.tokens import CONTRASTS, HEDGES, Kind, Token, tokenize, word_class

MOST_FIGURES = 40  # a sentence with more is data: reading it would be slow, and of no use
FAR = 0.15  # the closeness of a word that belongs to no figure of the sentence
TAKEN = 0.05  # and of one that belongs to another
_HEDGES = HEDGES | {"a", "an", "the"}
_PER_SHARE_TOO = frozenset({"net income", "dividend", "dividends paid", "funds from operations"})
_NEGATIONS, _PAST, _PRESENT = map(word_class, ("negations", "past", "present"))
_LOSS = re.compile(r"\b(?:loss|losses|lost|deficit|deficiency|negative|minus|used|outflow|burn\w*)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Statement:
    figure: Figure
    closeness: dict[str, float]  # every term of the sentence, by how surely it describes this figure
    phrase: frozenset[str]  # the terms that name it
    measure: Measure | None
    qualifiers: frozenset[str]  # what narrows the measure: "cloud" in "cloud revenue"
    names: frozenset[str]  # the terms of the proper names beside it
    datings: tuple[Dating, ...]  # what its period may be
    role: Role
    direction: int  # 1 for "rose", -1 for "fell"
    direction_span: tuple[int, int] | None
    scenario: Scenario  # as the words most likely mean it
    scenarios: Scenario  # all that it may be
    against_plan: bool  # a change from a budget or a target
    negated: bool
    adjusted: bool
    per_share: bool
    loss: bool  # the words carry a minus sign
    continues: bool  # it has no subject of its own, but that of the figure before
    lead: tuple[str, ...]  # the last words before it, nearest first
    trail: tuple[str, ...]
    previous: Figure | None
    others: tuple[Figure, ...]  # the rest of the sentence's figures
    tokens: tuple[Token, ...]  # of the whole sentence
    own: range  # the places among them of its own clause

    @property
    def own_words(self) -> set[str]:
        return {token.word for token in self.tokens[self.own.start : self.own.stop]}

    @property
    def counted(self) -> Token | None:
        """The noun straight after the figure."""
        following = next((token for token in self.tokens if token.start >= self.figure.end), None)
        return following if following and following.terms and following.kind is not Kind.VERB else None

    @property
    def is_past(self) -> bool:
        """By the tense of its own clause, or else of the clause that it continues."""
        own, every = self.own_words, {token.word for token in self.tokens}
        is_present = own & _PRESENT or (self.continues and every & _PRESENT and not every & _PAST)
        return not is_present and any(word in _PAST or word.endswith("ed") for word in own)

    @property
    def is_negative(self) -> bool:
        """By its sign, by "a loss of", or by "fell"."""
        if self.role is Role.CHANGE:
            return self.figure.negative or self.direction < 0
        return self.figure.negative or (self.loss and self.figure.unit != PERCENT)


@lru_cache(maxsize=8192)
def read_statements(sentence: str) -> tuple[Statement, ...]:
    return _read(sentence, find_figures(sentence))


@lru_cache(maxsize=8192)
def read_draft_statements(sentence: str) -> tuple[Statement, ...]:
    """A draft has blanks, too."""
    return _read(sentence, find_figures_and_blanks(sentence)) if blank_spans(sentence) else read_statements(sentence)


def read_open_statement(lead: str) -> Statement:
    """What a figure would be of, if it came next."""
    figures = find_figures(lead)
    statement = _read(f"{lead}#", (*figures, Figure(0, 0, "", len(lead), len(lead) + 1)))
    if len(statement) > 1 and re.fullmatch(r"\s?[-–]\s?| to | and ", joint := lead[figures[-1].end :]):
        low = statement[-2]
        is_range = low.role is Role.LEVEL or (low.scenario is Scenario.FORECAST and low.role is Role.CHANGE)
        if "between" in low.lead if joint == " and " else is_range:
            high = replace(statement[-1].figure, range_end="high")
            return replace(low, figure=high, previous=low.figure, others=figures, lead=statement[-1].lead)
    return statement[-1]


def _read(sentence: str, figures: tuple[Figure, ...]) -> tuple[Statement, ...]:
    if not figures:
        return ()
    tokens = tokenize(sentence, figures)
    places = [place for place, token in enumerate(tokens) if token.figure]
    gaps = [tokens[a + 1 : b] for a, b in zip([-1, *places], [*places, len(tokens)], strict=True)]
    cuts = [0, *(_end_of_trail(gap, gap is gaps[-1]) for gap in gaps[1:])]
    far = {term: FAR for token in tokens for term in token.terms}
    statements: list[Statement] = []
    for nth, place in enumerate(places):
        left = gaps[nth][cuts[nth] :] if cuts[nth] < len(gaps[nth]) else gaps[nth]
        right = gaps[nth + 1][: cuts[nth + 1]]
        before = statements[-1] if statements else None
        statement = _read_one(sentence, tokens, place, left, right, before, far)
        if before and statement.figure.range_end == "high":  # the two ends describe one thing
            statement = replace(statement, role=before.role, scenario=before.scenario, scenarios=before.scenarios)
            adjusted, per_share = before.adjusted or statement.adjusted, before.per_share or statement.per_share
            before, statement = (replace(end, adjusted=adjusted, per_share=per_share) for end in (before, statement))
            statements[-1] = replace(before, closeness=statement.closeness, measure=statement.measure)
        statements.append(statement)
    for measures, listed in paired_lists(tokens, Kind.MEASURE, places):
        for measure, place in zip(measures, listed, strict=True):
            nth = places.index(place)
            statements[nth] = _of_measure(statements[nth], tokens[measure], [tokens[other] for other in measures])
    is_paired = any(token.word == "respectively" for token in tokens)  # "Leeds and York took 5 and 4, respectively"
    for names, listed in paired_lists(tokens, Kind.CONTENT, places) if is_paired else ():
        others = {term: 0.0 for name in names for term in tokens[name].terms}
        for name, nth in zip(names, map(places.index, listed), strict=True):
            closeness = statements[nth].closeness | others | dict.fromkeys(tokens[name].terms, 1.0)
            statements[nth] = replace(statements[nth], closeness=closeness)
    roles = [Role.LEVEL if s.role is Role.BASE and Scenario.ACTUAL not in s.scenarios else s.role for s in statements]
    taken = {term for statement in statements for term in statement.phrase}
    return tuple(
        replace(
            statement,
            datings=_of_a_span(datings) if statement.measure and statement.measure.kind == "flow" else datings,
            closeness=_without_others(statement, taken),
            others=figures[:nth] + figures[nth + 1 :],
        )
        for nth, (statement, datings) in enumerate(zip(statements, datings_of(tokens, places, roles), strict=True))
    )


def _of_a_span(datings: tuple[Dating, ...]) -> tuple[Dating, ...]:
    """ "We ended the year with sales of" gives the year's sales, for a flow has no value at a moment."""
    return tuple(
        Dating(origin, tuple(p if p == NOW else replace(p, edge=0) for p in periods)) for origin, periods in datings
    )


def _without_others(statement: Statement, taken: set[str]) -> dict[str, float]:
    return {term: TAKEN if term in taken and 0 < near <= FAR else near for term, near in statement.closeness.items()}


def _phrase(outwards: list[Token]) -> frozenset[str]:
    """The nearest run of nouns: "loss on sale" in "we also recorded a loss on sale of"."""
    terms: set[str] = set()
    for token in outwards:
        if token.kind in (Kind.CONTENT, Kind.MEASURE):
            terms.update(token.terms)
        elif terms and token.word not in ("on", "of", "from", "and", "for", "in") and token.kind is not Kind.PERIOD:
            break
    return frozenset(terms)


def _of_measure(statement: Statement, own: Token, listed: list[Token]) -> Statement:
    """For one figure of "revenue and profit were $5 and $1, respectively"."""
    closeness = statement.closeness | {term: FAR for token in listed for term in token.terms}
    closeness |= dict.fromkeys(own.terms, 1.0)
    return replace(
        statement,
        measure=own.measure,
        closeness=closeness,
        phrase=frozenset(own.terms),
        qualifiers=statement.qualifiers - {term for token in listed for term in token.terms},
        per_share=own.measure is EARNINGS_PER_SHARE,
    )


def _end_of_trail(gap: Sequence[Token], is_last: bool) -> int:
    """How many of the tokens after a figure still belong to it."""
    for place, token in enumerate(gap):
        opens_next = (
            not is_last
            and token.word in ("to", "from", "after", *HEDGES)
            and all(later.word in _HEDGES for later in gap[place + 1 :])
        )
        if token.kind is Kind.BOUNDARY or opens_next or token.word in ("due", "driven", "because", "primarily"):
            return place
    return len(gap)


def _read_one(
    sentence: str,
    tokens: list[Token],
    place: int,
    left: list[Token],
    right: list[Token],
    before: Statement | None,
    far: dict[str, float],
) -> Statement:
    figure = tokens[place].figure
    assert figure
    clause = _last_clause(left)
    follows_and = [token.word for token in left if token.word not in HEDGES][-1:] == ["and"]
    names_itself = follows_and and any(token.terms for token in right[:3])
    has_no_subject = not names_itself and not any(token.terms for token in clause)
    continues = before is not None and has_no_subject
    named = next((t for t in reversed(clause) if t.measure), None) or next((t for t in right[:4] if t.measure), None)
    if named in right and figure.unit == PERCENT and right[0].word == "of":  # "80% of assets" is no figure for assets
        named = None
    if named and named in right and before and not has(clause, Kind.UP, Kind.DOWN):
        continues = False  # "$5 million in revenue and $1 million in profit"
    inherited = before if continues else None
    if named is None and inherited is None and has_no_subject:
        named = next((token for token in reversed(left) if token.measure), None)
    elif named in clause and not is_figure_of(clause[clause.index(named) + 1 :]):
        named = None

    closeness = dict(far)
    if inherited:
        closeness |= {term: max(FAR, weight * 0.9) for term, weight in inherited.closeness.items()}
    _spread(closeness, reversed(left), 0.9)
    _spread(closeness, right, 0.8)

    own = [*clause, *right[:4]]
    measure = named.measure if named else inherited.measure if inherited else None
    lead = tuple(token.word for token in tokens[max(0, place - 8) : place][::-1] if token.word not in _HEDGES)
    if figure.bound and lead[:1] == ("than",):  # "more than" is part of the figure, and compares it with nothing
        lead = tuple(dropwhile(lambda word: word in ("no", "not"), lead[2:]))
    leads_on = any(token.word == "to" for token in tokens[place + 1 : place + 7])
    compares = speaks_of_change(tokens) or (
        lead[:1] == ("from",)
        and (
            leads_on
            or bool((before and before.figure.unit == figure.unit and not right[:1]) or has(right[:3], Kind.PERIOD))
        )
    )
    role = role_of(lead, clause, right, inherited.role if inherited else None, compares)
    if role is Role.LEVEL and (is_about_a_change(left) or _leads_to_an_amount(tokens[place : place + 3])):
        role = Role.CHANGE
    per_share = has(own, Kind.PER_SHARE) or bool(named and "share" in named.word.split()[1:]) or (
        measure is EARNINGS_PER_SHARE or bool(inherited and inherited.per_share)
    )  # fmt: skip
    is_in_cents = figure.is_money and 0 < figure.step < 0.05 and figure.value < 100
    per_share |= is_in_cents and bool(measure and measure.name in _PER_SHARE_TOO)
    is_large = figure.scale >= 1e3 if figure.is_blank else figure.value >= 1e4
    if per_share and is_large and (figure.step >= 1e3 or figure.is_blank or (inherited and not named)):
        is_income = measure is EARNINGS_PER_SHARE and figure.is_money and not named  # else a count of shares, perhaps
        per_share, measure = False, NET_INCOME if is_income else None if measure is EARNINGS_PER_SHARE else measure
    elif per_share and (measure is NET_INCOME or not (measure or inherited or any(token.terms for token in own))):
        measure = EARNINGS_PER_SHARE
    turn = next((t for t in [*clause[::-1], *right[:3]] if t.kind in DIRECTIONS), None)
    adjusted, names = is_adjusted(left, right), names_in(sentence, left)
    if adjusted is None and named and before and _opens_with_exclusion(tokens, place):
        adjusted = True
    qualifiers = qualifiers_of(named, left, right) | names if named else frozenset()
    against_plan = role is Role.CHANGE and is_against_plan(clause, right) and not has(clause, *DIRECTIONS)
    is_planned = inherited and Scenario.ACTUAL not in inherited.scenario and role is not Role.BASE
    if role is Role.BASE and has(tokens[:place], Kind.PLAN):  # "under budget, at 5 against 6"
        scenario_hint = scenario_named(token.word for token in tokens[:place])
    else:
        scenario_hint = NO_SCENARIO
    scenario, scenarios = scenario_of(
        clause, right, tokens[:place], inherited.scenario if inherited and is_planned else NO_SCENARIO
    )
    if role is Role.BASE and not has(clause + right, Kind.PLAN):  # "we forecast 5, against 4 last year"
        scenarios |= Scenario.ACTUAL | scenario_hint
    if against_plan:  # the budget is what it is measured from
        scenario, scenarios = Scenario.ACTUAL, scenarios | Scenario.ACTUAL
    side = side_of([*right[:3], *clause[::-1][:4]]) if role is Role.CHANGE and not turn else 0
    leans = not against_plan
    start = (clause or [tokens[place]])[0].start
    return Statement(
        figure=figure,
        closeness=closeness,
        phrase=(inherited and inherited.phrase if not _phrase(right[:3]) else None)
        or _phrase(clause[::-1])
        or _phrase(right),
        measure=measure,
        qualifiers=qualifiers | (inherited.qualifiers if inherited else frozenset()),
        names=names | (inherited.names if inherited else frozenset()),
        datings=(),
        role=role,
        direction=side or (DIRECTIONS[turn.kind] if turn else inherited.direction if inherited and leans else 0),
        direction_span=(turn.start, turn.end)
        if turn
        else inherited.direction_span
        if inherited and leans and not side
        else None,
        scenario=scenario,
        scenarios=scenarios,
        against_plan=against_plan,
        negated=any(token.word in _NEGATIONS or token.word == "t" for token in [*clause, *right])
        and figure.bound not in ("over", "under"),
        adjusted=bool(inherited and inherited.adjusted) if adjusted is None else adjusted,
        per_share=per_share,
        loss=bool(_LOSS.search(sentence, start, right[:3][-1].end if right else figure.end))
        or bool(inherited and inherited.loss and not named),
        continues=inherited is not None,
        lead=lead[:3],
        trail=tuple(token.word for token in tokens[place + 1 : place + 3]),
        previous=before.figure if before else None,
        others=(),
        tokens=tuple(tokens),
        own=range(place - len(clause), place + len(right) + 1),
    )


def _leads_to_an_amount(tokens: list[Token]) -> bool:
    """ "5% to $0.92", whatever the verb."""
    rate, joint, amount = (*tokens, None, None)[:3]
    is_a_rate = rate and rate.figure and rate.figure.unit == PERCENT
    return bool(is_a_rate and joint and joint.word == "to" and amount and amount.figure and amount.figure.is_money)


def _opens_with_exclusion(tokens: list[Token], place: int) -> bool:
    """ "Excluding a charge of $5, profit was"."""
    words = [token.word for token in tokens[:place]]
    return words[0] in ("excluding", "adjusting") and "," in words and CONTRASTS.isdisjoint(words)


def _last_clause(left: list[Token]) -> list[Token]:
    """An "and" between two nouns, as in "legal and audit fees", ends no clause."""
    for place in range(len(left) - 1, -1, -1):
        token = left[place]
        joins = token.word in ("and", "or") and place and left[place - 1].terms
        if token.kind is Kind.BOUNDARY and not joins:
            return left[place + 1 :]
    return left


def _spread(closeness: dict[str, float], outwards: Iterable[Token], decay: float) -> None:
    weight = 1.0
    for token in outwards:
        for term in token.terms:
            closeness[term] = max(closeness[term], weight * (0.7 if token.kind is Kind.VERB else 1))
        if token.terms:
            weight *= decay
        elif token.kind is Kind.BOUNDARY and weight < 1:
            weight *= 0.7 if token.word in ("and", "or", "(", ")") else 0.5
        elif token.kind is Kind.VERB and weight < 1:
            weight *= 0.8
