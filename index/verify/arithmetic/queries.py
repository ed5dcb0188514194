"""Turns a claim into a count, a sum, an average or a share of an export's rows. Every word must be accounted for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from truenib.index.facts.export import Labels, Numbers
from truenib.index.facts.key import Key
from truenib.index.language.attribution import Origin
from truenib.index.language.figure import PERCENT, POINTS, TIMES, is_currency
from truenib.index.language.intervals import Interval, aligned
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.synonyms import synonyms_of
from truenib.index.language.tokens import Kind, Token, word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.arithmetic.additivity import names_a_rate
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.arithmetic.filters import Mention, filters_of, mentions_of
from truenib.index.verify.arithmetic.question import Ask, cue_words, questions_in
from truenib.index.verify.arithmetic.records import Records, Timeline, column_name
from truenib.index.verify.arithmetic.selection import Filter, Selection, Threshold
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import COSTS, INCOME, WHOLES, own_names, terms_in
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.timing import Periods

SURE, POSSIBLE = 0.99, 0.48
_COUNTING, _VOIDED, _PRONOUNS, _EXCEPTING = map(cue_words, ("counting", "voided", "pronouns", "excepting"))
_SUPERLATIVES = cue_words("largest") | cue_words("smallest")
_AVERAGES, _TOTALS, _EVENTS = word_class("averages"), word_class("totals"), terms_in("events")
_MONEY = INCOME | COSTS | frozenset(terms_of("value worth amount dollars pounds euros money"))
_SHORT = 40  # rows; a shorter list may be only the top of a longer one

Filters = tuple[Filter | Threshold, ...]


@dataclass(frozen=True, slots=True)
class _Measure:
    operation: Operation
    column: Numbers | None = None
    distinct: Labels | None = None


def aggregates(claim: Claim, records: Records, periods: Periods) -> Iterator[Hypothesis]:
    statement = claim.statement
    is_a_level = statement.role is not Role.CHANGE and statement.figure.unit not in (POINTS, TIMES)
    if is_a_level and statement.scenario is Scenario.ACTUAL and not (statement.adjusted or statement.per_share):
        yield from _Query(claim, records).hypotheses(periods)


class _Query:
    def __init__(self, claim: Claim, records: Records) -> None:
        self._claim, self._records, statement = claim, records, claim.statement
        self._figure = statement.figure
        self._limit = _limit_after(claim)
        self._tokens = _own_tokens(claim)
        self._words = {token.word for token in self._tokens}
        own = self._tokens[0].start, self._tokens[-1].end
        every = [one for one in mentions_of(records, claim.sentence)]
        self._mentions = [one for one in every if own[0] <= one.start < own[1]]
        self._earlier = [one for one in every if one.start < own[0]]
        free = [t for t in self._tokens if not any(one.start <= t.start < one.end for one in self._mentions)]
        self._nouns = [token for token in free if token.terms]
        has_no_subject = statement.previous and not self._mentions and all(t.word in _COUNTING for t in self._nouns)
        self._leans = statement.continues or bool(has_no_subject or self._words & _PRONOUNS)
        self._is_named_only = False  # by one of its values, which another table may have too

    def hypotheses(self, periods: Periods) -> Iterator[Hypothesis]:
        if not (self._nouns or self._mentions or self._leans) or _is_a_limit(self._claim):
            return
        if not (measures := self._measures()) or (certainty := self._certainty()) is None:
            return
        filters, spans = self._filters(), list(self._spans(periods))
        is_sole = len(measures) == len(filters) == 1 or (len(filters) == 1 and self._claim.is_open and not measures[0].column)
        for (nth, measure), chosen, (timeline, interval, is_first) in product(enumerate(measures), filters, spans):
            selection = Selection(self._records, chosen, measure.column, measure.distinct, timeline, interval)
            is_whole = not (measure.column and measure.column.unread) and (not timeline or timeline.is_complete)
            is_long = self._records.size > _SHORT or self._records.key_column is not None or interval is not None
            chance = certainty if is_sole and not nth and is_first and is_whole and is_long else POSSIBLE
            is_one_row = measure.column and self._records.size <= _SHORT and selection.mask().sum() == 1
            if not is_one_row and (result := self._result(selection, measure.operation)):
                features = {"probability": chance, "is exact": 1, "is named only": self._is_named_only}
                yield Hypothesis(result, features, may_overrule=chance == SURE)

    def _result(self, selection: Selection, operation: Operation) -> Evidence | None:
        part = selection.aggregate(operation)
        if self._figure.unit != PERCENT or part is None:
            return part
        # "Of web orders, 40% came from the North": what the phrase for the whole names is in both.
        whole = next((one.against for one in questions_in(self._claim) if one.ask is Ask.SHARE), ())
        in_part = {one.value[0] for one in self._mentions if not any(one.start <= t.start < one.end for t in whole)}
        if len(in_part) < len({one.value[0] for one in self._mentions}) and not in_part:  # "40% of orders in the North"
            in_part = {self._mentions[-1].value[0]}
        kept = tuple(one for one in selection.filters if one.column not in in_part and not isinstance(one, Threshold))
        total = replace(selection, filters=kept).aggregate(operation) if kept != selection.filters else None
        return total and calculate(Operation.SHARE, [part, total])

    def _measures(self) -> list[_Measure]:
        """What is counted or added up, the likeliest first."""
        records, figure = self._records, self._figure
        terms = {term for token in self._nouns for term in token.terms}
        key = records.key_column if records.key_column and len(records.key_column.values) < records.size else None
        is_averaged = bool(self._words & _AVERAGES) or self._is_per_row()
        numbers = [one for one in records.numbers if one.unit not in (PERCENT, POINTS)]
        numbers = [one for one in numbers if is_averaged or not names_a_rate(column_name(one))]
        money = [one for one in numbers if is_currency(one.unit) or _is_money(one)]
        if figure.is_money:
            columns = _best_named(money, terms) or money
        elif figure.unit == PERCENT or self._claim.is_open:
            columns = _best_named(numbers, terms - records.nouns) or (money if terms & _MONEY else [])
        else:
            columns = _best_named([one for one in numbers if one not in money], terms)
        if is_averaged:
            is_each = [names_a_rate(column_name(one)) for one in columns]
            averages = [_Measure(Operation.AVERAGE, one, None if rate else key) for one, rate in zip(columns, is_each, strict=True)]
            return averages * (figure.unit != PERCENT)
        sums = [_Measure(Operation.SUM, one) for one in columns]
        if sums or figure.is_money:
            return sums
        if figure.unit == PERCENT or self._claim.is_open:
            sums = [_Measure(Operation.SUM, one) for one in money[:1]]
            is_counted = self._counts_rows(figure.unit == PERCENT and not self._claim.is_open) or records.is_snapshot
            return [_Measure(Operation.COUNT, distinct=key), *sums * (self._claim.is_open or not is_counted)]
        if self._counts_rows(False) or not (counted := self._counted()):
            return [_Measure(Operation.COUNT, distinct=key)] * (self._counts_rows(False) or self._leans)
        return [_Measure(Operation.COUNT, distinct=one) for one in records.labels if _is_called(one, counted)]

    def _counted(self) -> set[str]:
        """The terms of the nouns straight after the figure, or else of all its nouns."""
        after = [token for token in self._tokens if token.start > self._figure.start][:4]
        ends = next((n for n, t in enumerate(after) if n and not t.terms and t.word not in ("our", "the")), len(after))
        nouns = [token for token in after[:ends] if token in self._nouns and token.word not in _COUNTING]
        return {term for token in nouns or self._nouns if token.word not in _COUNTING for term in token.terms}

    def _counts_rows(self, is_a_share: bool) -> bool:
        whole = {term for q in questions_in(self._claim) for token in q.against for term in token.terms} if is_a_share else None
        counted = self._counted() if whole is None else whole
        is_a_column = any(_is_called(one, counted) for one in self._records.labels if one is not self._records.key_column)
        return bool(counted & self._records.nouns) or (not is_a_column and _meets(counted, self._records.nouns))

    def _is_per_row(self) -> bool:
        rates = (one for one in questions_in(self._claim) if one.ask is Ask.RATE and one.against)
        return any(not one.against[1:] or _meets(set(one.against[1].terms), self._records.nouns) for one in rates)

    def _certainty(self) -> float | None:
        """None where a word narrows the claim in a way that no column records, or nothing ties it to this export."""
        records, claim = self._records, self._claim
        columns = {term for one in records.export.columns for term in terms_of(column_name(one))}
        known = records.nouns | columns | own_names(claim) | WHOLES | set(terms_of(records.name))
        per = next((one.against[1:] for one in questions_in(claim) if one.ask is Ask.RATE), ())
        if per and not _meets({term for token in per for term in token.terms}, records.nouns | columns):
            return None  # "a month", "a head"
        lacking = [t for t in self._nouns if t.word not in _COUNTING | _AVERAGES | _EXCEPTING and not _meets({*t.terms}, known)]
        lacking = [token for token in lacking if not self._describes_a_value(token)]
        is_income = bool(lacking) and all(INCOME.intersection(token.terms) for token in lacking)
        said = {term for token in self._nouns if token.word not in _COUNTING for term in token.terms}
        if self._leans and not self._mentions:
            said |= {term for term, near in claim.statement.closeness.items() if near > 0.5}
        around = set(terms_of(" ".join([claim.sentence, *claim.setting.previous[:1]])))
        is_about_it = _meets(said, records.nouns | {t for one in records.numbers for t in terms_of(column_name(one))})
        is_named = self._mentions and (self._figure.is_money or claim.is_open or _meets(around, records.nouns))
        if not (is_about_it or is_named) or claim.statement.negated != bool(self._negated()) or claim.stranger - known - self._named:
            return None
        self._is_named_only = not is_about_it
        for modifier, head in pairwise(self._nouns):  # "the order book" is not the orders
            is_compound = head.start - modifier.end == 1 and records.nouns.intersection(modifier.terms)
            if is_compound and head.word not in _COUNTING | _AVERAGES and not (columns | _MONEY).intersection(head.terms):
                return None
        if lacking:
            is_a_verb = all(_may_be_a_verb(token, claim, self._tokens) for token in lacking)
            return POSSIBLE if is_income or (is_a_verb and len(lacking) < 3) else None
        is_sales = said & INCOME and not (INCOME | {"invoic"}) & (records.nouns | columns)  # orders are not yet revenue
        is_a_cost = self._words & {"cost", "costs", "spent", "paid"} and not _meets(set(COSTS), records.nouns | columns)
        is_new = "new" in {token.word for token in self._nouns} and not _meets({"order"}, records.nouns)
        return POSSIBLE if is_sales or is_a_cost or is_new or not all(one.is_literal for one in self._mentions) else SURE

    @property
    def _named(self) -> set[str]:
        return {term for one in (*self._mentions, *self._earlier) for term in terms_of(one.value[0].values[one.value[1]])}

    def _negated(self) -> list[Filter]:
        own = filters_of(self._mentions, self._claim.sentence)
        return [one for one in own if one.is_negated and "not" in self._words]

    def _describes_a_value(self, token: Token) -> bool:
        """ "Our largest customer, Travis," picks no rows. "The largest order" does."""
        following = [term for one in self._tokens if token.start < one.start < token.end + 12 for term in one.terms]
        return token.word in _SUPERLATIVES and any(_is_called(one.value[0], set(following)) for one in self._mentions)

    def _filters(self) -> list[Filters]:
        """Each set of rows that may be meant."""
        claim, records = self._claim, self._records
        places = [[one for one in self._mentions if one.start == start] for start in {one.start for one in self._mentions}]
        variants: list[Filters] = [filters_of(sorted(named, key=lambda one: one.start), claim.sentence) for named in product(*places)][:4]
        is_overall = bool(self._words & _TOTALS - {"total", "together"} or self._words & {"company-wide", "company", "across"})
        heading = claim.setting.headings[-1][1] if claim.setting.headings else ""
        previous = "".join(claim.setting.previous[: bool(self._words & _PRONOUNS and not claim.statement.previous)])
        outer: list[tuple[Sequence[Mention], str, bool]] = [
            (self._earlier, claim.sentence, self._leans),
            (mentions_of(records, previous), previous, False),
            *((mentions_of(records, text), text, False) for text in (heading, claim.setting.title)),
        ]
        for mentions, text, is_certain in outer if not is_overall else ():
            taken = {one.column for one in variants[0]}
            if more := tuple(one for one in filters_of([m for m in mentions if m.is_literal], text) if one.column not in taken):
                variants = [*(own + more for own in variants), *(() if is_certain else variants)]
        if self._limit:
            limited = [one for one in records.numbers if is_currency(one.unit) == self._limit.is_money]
            variants = [(*own, Threshold(column, self._limit)) for own in variants for column in limited]
        for column in (one for one in records.labels if len(one.values) < 20):
            codes = frozenset(code for code, value in enumerate(column.values) if value.lower() in _VOIDED)
            if codes and variants and all(one.column is not column for one in variants[0]):
                variants += [(*own, Filter(column, codes, is_negated=True)) for own in variants]
        return variants[:6]

    def _spans(self, periods: Periods) -> Iterator[tuple[Timeline | None, Interval | None, bool]]:
        """Each period that may be meant, and whether it is the likeliest."""
        records = self._records
        asked = periods.intervals(Key((Interval(0, 0),), calendar=records.calendar))[:3]
        terms = {term for token in self._nouns for term in token.terms} - records.nouns
        named = [one for one in records.timelines if _meets(terms, set(terms_of(column_name(one.column))) - {"date"})]
        timelines = named or ([] if records.is_snapshot else records.timelines)
        is_own = bool(asked) and asked[0][0] <= Origin.IMPLIED
        if not timelines:
            issued = records.issued
            is_then = not asked or not issued or any(_is_of(issued, one, records.is_snapshot) for _, one in asked[: 1 if is_own else 3])
            if is_then and (issued or not is_own or asked[0][1].point):
                yield None, None, bool(issued or not asked or records.is_snapshot)
            return
        timeline, is_sole = timelines[0], len(timelines) == 1 or not records.is_snapshot
        for nth, (origin, interval) in enumerate(asked):
            interval = aligned(interval, timeline.span) if timeline.span.months <= 12 else interval
            is_listed = records.is_snapshot and interval.first <= timeline.span.last and not interval.day
            if not interval.point and (timeline.covers(interval) or is_listed) and (origin <= Origin.IMPLIED) == is_own:
                yield timeline, interval, is_sole and not any(timeline.covers(one) for _, one in asked[:nth])
        if not is_own and not (asked and asked[-1][1].has_year and abs(asked[-1][1].last - timeline.span.last) > 1):
            yield timeline, None, not asked


def _own_tokens(claim: Claim) -> list[Token]:
    """From the end of the clause of the figure before, to the end of its own."""
    statement = claim.statement
    before = [one.statement.own.stop for one in claim.neighbours if one.statement.figure.start < statement.figure.start]
    start = min(max(before, default=0), statement.own.start)
    tokens = list(statement.tokens[start : statement.own.stop])
    joints = [n for n, t in enumerate(tokens[: statement.own.start - start]) if t.word in (";", "but", "while", "whereas")]
    return tokens[joints[-1] + 1 if joints else 0 :]


def _limit_after(claim: Claim):  # type: ignore[no-untyped-def]
    """The £10,000 of "42 orders over £10,000"."""
    statement = claim.statement
    following = next((one for one in claim.neighbours if one.statement.figure.start > statement.figure.start), None)
    return following.statement.figure if following and _is_a_limit(following) else None


def _is_a_limit(claim: Claim) -> bool:
    figure, previous = claim.statement.figure, claim.statement.previous
    between = claim.sentence[previous.end : figure.start] if previous else ","
    return figure.bound in ("over", "under") and not figure.near and not re.search(r",| and | (?:worth|total\w+) .* in total", between)


def _is_of(issued: Interval, asked: Interval, is_snapshot: bool) -> bool:
    issued = aligned(issued, asked)
    return issued.closes == asked.closes or issued.last == asked.last if is_snapshot else issued[:2] == asked[:2]


def _may_be_a_verb(token: Token, claim: Claim, tokens: list[Token]) -> bool:
    """It stands before the figure, and neither names anything nor modifies the noun after it."""
    following = next((one for one in tokens if one.start > token.start), token)
    is_a_name = token.start > claim.statement.tokens[0].start and claim.sentence[token.start].isupper()
    is_before = token.start < claim.statement.figure.start and token is not tokens[0] and token.kind is not Kind.MEASURE
    return is_before and not (is_a_name or following.terms or _EVENTS.intersection(token.terms) or token.word in _VOIDED)


def _meets(terms: set[str], others: frozenset[str] | set[str]) -> bool:
    return any(term in others or not synonyms_of(term).isdisjoint(others) for term in terms)


def _is_called(column: Labels, terms: set[str]) -> bool:
    own = terms_of(column_name(column))
    return bool(own) and (own[0] in terms or own[-1] in terms) and len(column.values) > 1


def _is_money(column: Numbers) -> bool:
    return _meets(set(terms_of(column_name(column))), _MONEY | {"price", "salari", "total"})


def _best_named(columns: list[Numbers], terms: set[str]) -> list[Numbers]:
    """Those whose names have the most of these terms, or else of their synonyms."""
    names = {one: set(terms_of(column_name(one))) for one in columns}
    scores = {one: 2 * len(name & terms) + _meets(name - terms, terms) for one, name in names.items()}
    best = max(scores.values(), default=0)
    return [one for one in columns if scores[one] == best > 0]
