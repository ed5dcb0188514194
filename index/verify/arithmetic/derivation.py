"""Every calculation that a claim's words allow."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from truenib.index.language.attribution import Dating, Origin
from truenib.index.language.figure import PERCENT, POINTS, TIMES, Figure, is_currency
from truenib.index.language.intervals import aligned, locate
from truenib.index.language.periods import Period
from truenib.index.language.role import Role
from truenib.index.language.tokens import Kind, word_class
from truenib.index.verify.arithmetic.bases import Base, earlier_than, plans_for
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.arithmetic.formulas import formulas
from truenib.index.verify.arithmetic.groups import named_sums, sums_of_sheets
from truenib.index.verify.arithmetic.inquiry import Inquiry, labels_of
from truenib.index.verify.arithmetic.partners import Partners
from truenib.index.verify.arithmetic.question import ARITHMETIC_WORDS, Ask, Question, cue_words, is_plan, questions_in
from truenib.index.verify.arithmetic.subjects import Subject, subjects_of, tied_to
from truenib.index.verify.doubts import Doubt
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.grids.additivity import is_amount
from truenib.index.verify.hypothesis import Features, Hypothesis, ranking_features
from truenib.index.verify.support import leaves_no_doubt

_OTHER_BASES, _COMPOUNDING = cue_words("other_bases"), cue_words("compounding")
_SEASONS = word_class("seasons") | {"term", "week", "period", "cycle"}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}

Result = tuple[Evidence | None, Features]


def derivations(inquiry: Inquiry) -> list[Hypothesis]:
    found = [*formulas(inquiry), *named_sums(inquiry), *sums_of_sheets(inquiry), *_complements(inquiry)]
    for question in questions_in(inquiry.claim):
        partners, calculation = Partners(inquiry, question), _CALCULATIONS[question.ask]
        for subject in subjects_of(inquiry, question):
            if _is_on_another_basis(inquiry, subject.cell):
                continue
            for result, features in calculation(inquiry, question, subject, partners):
                if result and _has_unit_of(result, inquiry.claim.statement.figure):
                    asked = {f"asks for a {question.ask.name.lower()}": 1, "is explicit": question.is_explicit}
                    found.append(Hypothesis(result, subject.features | asked | features))
    if any(one.features.get("phrase is in partner", 0) > 0.99 for one in found):  # "of revenue" is not of customers
        return [one for one in found if not _misses_its_phrase(one.features)]
    return found


def _misses_its_phrase(features: Features) -> bool:
    return (
        bool(features.get("phrase words"))
        and max(features["phrase is in partner"], features["phrase has partner"]) < 0.2
    )


def _changes(inquiry: Inquiry, question: Question, subject: Subject, partners: Partners) -> Iterator[Result]:
    statement, cell = inquiry.claim.statement, subject.cell
    words = {token.word for token in statement.tokens}
    is_yearly = bool(statement.trail[1:] == ("year",) or "annum" in words or {"average", "annual"} <= words)
    for base, features in _bases(inquiry, question, subject, partners):
        if statement.figure.unit == TIMES:
            yield calculate(Operation.RATIO, [cell, base]), features
        elif statement.figure.unit != PERCENT:
            yield calculate(Operation.DIFFERENCE, [cell, base]), features
        elif features.get("lag", 0) > 12 and (words & _COMPOUNDING or is_yearly):
            yield calculate(Operation.COMPOUND_GROWTH, [cell, base], features["lag"] / 12), features
        elif not words & _COMPOUNDING:
            yield calculate(Operation.GROWTH, [cell, base]), features | {"is of a rate": cell.reading.unit == PERCENT}


def _bases(inquiry: Inquiry, question: Question, subject: Subject, partners: Partners) -> Iterator[Base]:
    claim, cell = inquiry.claim, subject.cell
    phrase = inquiry.phrase(one for one in question.against if not is_plan(one) and one.word not in ARITHMETIC_WORDS)
    unread = {"phrase lacking": phrase.lacking(labels_of(cell))}
    if question.is_from_a_plan or (claim.statement.against_plan and not question.against):
        plans = list(plans_for(subject, question.against))
        yield from ((plan, features | unread) for plan, features in plans)
        if not plans:
            yield from partners.of(subject, partial(_has_same_unit, cell))
        return
    has_a_period = any(token.kind is Kind.PERIOD for token in question.against)
    start = claim.statement.figure.start
    following = [one for one in claim.neighbours if one.statement.figure.start > start][:2]
    stated = next((one for one in following if one.statement.role is Role.BASE and one.statement.continues), None)
    earlier = [one for one in claim.neighbours if one.statement.figure.start < start][-2:-1]
    stated = stated or next((one for one in earlier if one.statement.lead[:1] == ("from",)), None)
    is_next = following and question.against and 0 < following[0].statement.figure.start - question.against[-1].end < 6
    stated = following[0] if is_next else stated  # "7% above the £221,500 budgeted"
    if stated and not has_a_period:  # "rose 5% from £4m"
        for base in tied_to(inquiry, stated)[:1]:
            yield base.cell, {"base is stated": base.strength, "base is named": 1, "bases": 1}
        return
    named = partners.of(subject, partial(_has_same_unit, cell)) if phrase.words and not has_a_period else []
    yield from named
    if not named:
        bases = list(earlier_than(subject, question, claim)) or _reported_before(inquiry, question, subject)
        is_unread = unread["phrase lacking"] and not any(token.word in _SEASONS for token in question.against)
        yield from ((base, features | unread) for base, features in bases if features["base is named"] or not is_unread)


def _reported_before(inquiry: Inquiry, question: Question, subject: Subject) -> list[Base]:
    """The subject's own words are asked again for the earlier period, which last quarter's paper may give."""
    cell, claim = subject.cell, subject.claim
    named = [token.period for token in question.against if token.kind is Kind.PERIOD][:1]
    if subject.strength < 0.5 or not cell.reading.key.intervals or (cell.expression and cell.expression.selection):
        return []
    datings = tuple(Dating(Origin.OWN, (one,)) for one in named or (Period(previous=True), Period(years_back=1)))
    now, found = cell.reading.key.intervals[0], []
    for ranked in inquiry.search(replace(claim, statement=replace(claim.statement, datings=datings))).ranking.ranked[
        :1
    ]:
        base, then = ranked.evidence, ranked.evidence.reading.key.intervals[:1]
        is_as_long = then and (then[0].months == now.months or subject.cells.is_flow(cell) is not True)
        if is_as_long and then[0].last < now.last and leaves_no_doubt(ranked) and base.table_id != cell.table_id:
            found.append((base, {"base is searched": ranked.probability, "base is named": bool(named), "bases": 1}))
    return found


def _remainders(inquiry: Inquiry, question: Question, subject: Subject, partners: Partners) -> Iterator[Result]:
    for plan, features in plans_for(subject, question.against):
        if abs(plan.reading.value) > abs(subject.cell.reading.value):
            yield calculate(Operation.DIFFERENCE, [plan, subject.cell]), features
    for other, features in partners.mentioned(subject):
        if abs(other.reading.value) > abs(subject.cell.reading.value):
            yield calculate(Operation.DIFFERENCE, [other, subject.cell]), features


def _shares(inquiry: Inquiry, question: Question, subject: Subject, partners: Partners) -> Iterator[Result]:
    cell = subject.cell

    def is_larger(whole: Evidence) -> bool:
        return _has_same_unit(cell, whole) and abs(whole.reading.value) > abs(cell.reading.value)

    if cell.reading.unit == PERCENT or (cell.expression and cell.expression.selection):
        return
    wholes = list(plans_for(subject, question.against)) if any(map(is_plan, question.against)) else []
    for whole, features in wholes or [*partners.of(subject, is_larger), *_longer_periods(inquiry, question, subject)]:
        yield calculate(Operation.SHARE, [cell, whole]), features


def _longer_periods(inquiry: Inquiry, question: Question, subject: Subject) -> Iterator[Base]:
    """August's part "of the quarter's bill"."""
    cell, key = subject.cell, subject.cell.reading.key
    named = tuple(token.period for token in question.against if token.kind is Kind.PERIOD)
    spans = locate((*inquiry.claim.setting.periods[:1], *named[:1]), key.calendar) if key.intervals else ()
    for span in (aligned(one, key.intervals[0]) for one in spans):
        is_around = span.first <= key.intervals[0].first <= key.intervals[0].last <= span.last
        if is_around and span.months > key.intervals[0].months and (whole := subject.cells.at(cell, span)):
            around = inquiry.phrase(question.against).is_in([*labels_of(cell), *cell.reading.captions])
            yield whole, {"is of a longer period": 1 + bool(named), "phrase is in its table": around}
            return


def _rates(inquiry: Inquiry, question: Question, subject: Subject, partners: Partners) -> Iterator[Result]:
    cell, statement = subject.cell, inquiry.claim.statement
    if not is_amount(cell) or (cell.expression and cell.expression.selection):
        return
    per = inquiry.claim.sentence[question.against[1].start : question.against[1].end] if question.against[1:] else ""
    per = per.lower() or next(
        (word[:-2] for word in ("monthly", "quarterly") if word in inquiry.claim.sentence.lower()), ""
    )
    spans = cell.reading.key.intervals[:1]
    if per in _MONTHS_IN:
        count = spans[0].months / _MONTHS_IN[per] if spans else 0
        if count > 1 and not count % 1 and subject.cells.is_flow(cell) is not False:
            yield calculate(Operation.AVERAGE, [cell], count), {"is per period": 1}
        return
    per_money = bool(statement.own_words & {"dollar", "pound", "euro"})

    def is_a_divisor(other: Evidence) -> bool:
        return is_amount(other) and is_currency(other.reading.unit) == per_money and other.reading.value > 1

    for divisor, features in partners.of(subject, is_a_divisor):
        yield calculate(Operation.RATIO, [cell, divisor]), features


_CALCULATIONS = {Ask.CHANGE: _changes, Ask.REMAINDER: _remainders, Ask.SHARE: _shares, Ask.RATE: _rates}


def _complements(inquiry: Inquiry) -> Iterator[Hypothesis]:
    """ "38% do not", where a source gives those who do."""
    statement, ranking = inquiry.claim.statement, inquiry.own.ranking
    if statement.figure.unit != PERCENT or statement.role is Role.CHANGE:
        return
    says_rest = bool(statement.own_words & {"remaining", "rest", "other", "remainder"})
    for ranked in ranking.ranked[:2]:
        is_opposite = Doubt.NEGATION in ranked.candidates[0].doubts or says_rest
        is_a_share = 0 <= ranked.evidence.reading.value <= 100 and not ranked.evidence.reading.key.is_change
        if is_opposite and is_a_share and (result := calculate(Operation.COMPLEMENT, [ranked.evidence])):
            features = ranking_features(ranked, ranking) | {"is a complement": 1, "says rest": says_rest}
            yield Hypothesis(result, features, may_overrule=False)


def _is_on_another_basis(inquiry: Inquiry, cell: Evidence) -> bool:
    """Growth "at constant currency" is not that of the reported figures."""
    said = inquiry.claim.statement.own_words & _OTHER_BASES
    labels = " ".join([*labels_of(cell), *cell.reading.captions]).lower()
    return any(word[:5] not in labels for word in said) and not cell.reading.key.adjusted


def _has_same_unit(cell: Evidence, other: Evidence) -> bool:
    return cell.reading.unit == other.reading.unit


def _has_unit_of(result: Evidence, figure: Figure) -> bool:
    unit, expression = result.reading.unit, result.expression
    if figure.unit == TIMES:
        return bool(expression and expression.operation is Operation.RATIO)
    if figure.unit == POINTS:
        return unit in (POINTS, "")
    return (
        unit == PERCENT
        if figure.unit == PERCENT
        else unit not in (PERCENT, POINTS)
        and (figure.is_money or not is_currency(unit) or figure.is_blank or figure.scale > 1)
    )
