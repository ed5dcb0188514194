"""Turns a claim into a count, a sum, an average or a share of an export's rows. Every word must be accounted for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise, product

from truenib.index.language.currencies import CURRENCIES
from truenib.index.language.figure import PERCENT, POINTS, TIMES, Figure, is_currency
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.tokens import Kind, tokenize, word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.arithmetic.question import Ask, cue_words, questions_in
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import COSTS, INCOME
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.exports.filters import Mention, filters_of, mentions_of
from truenib.index.verify.exports.measures import measures_of
from truenib.index.verify.exports.periods import gap_in, spans_of
from truenib.index.verify.exports.records import MONEY, Records, column_name
from truenib.index.verify.exports.selection import Filter, Selection, Threshold
from truenib.index.verify.exports.words import COUNTING, VOIDED, RowWords, meets
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.setting import GENERAL_HEADINGS
from truenib.index.verify.similarity import WordVector
from truenib.index.verify.timing import Periods

SURE, POSSIBLE, _CONCEIVABLE = 0.99, 0.48, 0.2
_OVERALL = (word_class("totals") | {"company-wide", "company", "across"}) - {"total", "together"}
_ANY_MONEY = frozenset(terms_of("value worth amount dollars pounds euros pay"))
_OUTGOINGS = COSTS | frozenset(terms_of("claim salary pay payroll purchase payment supplier fee rent"))
_TOPICS = GENERAL_HEADINGS | frozenset(terms_of(" ".join(cue_words("topics"))))
_STATUS = re.compile(r"status|stage|outcome|result")
_SHORT = 40  # rows
_MOST_READINGS = 16

Filters = tuple[Filter | Threshold, ...]


def aggregates(claim: Claim, records: Records, periods: Periods, vector_of: WordVector) -> Iterator[Hypothesis]:
    """A sentence that can be read in several ways gives several, none of them sure."""
    statement = claim.statement
    if statement.role is Role.CHANGE or statement.figure.unit in (POINTS, TIMES) or claim.is_open or _is_a_limit(claim):
        return
    if statement.scenario is not Scenario.ACTUAL or statement.adjusted or statement.per_share:
        return
    if records.size <= _SHORT and not (records.key_column or records.is_daily):
        return  # it may be a summary or the top of a longer list, and its cells and totals are readings anyway
    words = RowWords(claim, records, vector_of)
    if not _may_be_about(words, records) or not (measures := measures_of(words, records)) or words.guesses is None:
        return
    if words.leans and statement.previous and not words.mentions:  # it goes on about rows that could not be chosen
        before = [one for one in claim.neighbours if one.statement.figure.start < statement.figure.start]
        if RowWords(before[-1], records, vector_of).narrowing:
            return
    if _is_about_others(words, records):
        return
    filters, spans = _filters(words, records), list(spans_of(records, periods, words))
    is_sure = len(measures) == len(filters) == 1 and filters[0][1] and _is_plain(words, records)
    is_sure = is_sure and not _is_under_an_unknown_heading(words, records)
    is_tied = len({one.operation for one in measures}) == 1  # columns that the words name equally well
    features = {"is exact": 1.0, "is named only": not _names_its_rows_or_a_column(words, records)}
    for measure, (chosen, is_preferred), span in islice(product(measures, filters, spans), _MOST_READINGS):
        selection = Selection(records, chosen, measure.column, measure.distinct, span.timeline, span.interval)
        is_whole = not (measure.column and measure.column.unread) and (not span.timeline or span.timeline.is_complete)
        chance = SURE if is_sure and span.is_likeliest and is_whole else POSSIBLE
        chance = chance if is_preferred and (is_tied or measure is measures[0]) else _CONCEIVABLE
        is_one_cell = measure.column and records.size <= _SHORT and selection.mask().sum() == 1
        if not is_one_cell and (result := _result(words, selection, measure.operation)):
            yield Hypothesis(result, {**features, "probability": chance}, may_overrule=chance == SURE)


def why_no_aggregate(claim: Claim, records: Records, periods: Periods, vector_of: WordVector) -> str:
    words = RowWords(claim, records, vector_of)
    is_about_it = _names_its_rows_or_a_column(words, records) and not words.unknown
    return gap_in(records, periods, words) if is_about_it and claim.statement.scenario is Scenario.ACTUAL else ""


def _names_its_rows_or_a_column(words: RowWords, records: Records) -> bool:
    said = {term for token in words.nouns if token.word not in COUNTING for term in token.terms}
    if words.leans and not words.mentions:
        said |= {term for term, near in words.claim.statement.closeness.items() if near > 0.5}
    return meets(said, records.nouns | {term for one in records.numbers for term in terms_of(column_name(one))})


def _may_be_about(words: RowWords, records: Records) -> bool:
    claim, columns = words.claim, {term for one in records.export.columns for term in terms_of(column_name(one))}
    for modifier, head in pairwise(words.nouns):  # "the order book" is not the orders
        is_compound = head.start - modifier.end == 1 and records.nouns.intersection(modifier.terms)
        is_a_noun = head.start < claim.statement.figure.start and not head.word.endswith(("ed", "s"))
        if (
            is_compound
            and is_a_noun
            and head.word not in COUNTING | word_class("averages")
            and not (columns | MONEY) & {*head.terms}
        ):
            return False
    negated = [one for one in filters_of(words.mentions, claim.sentence) if one.is_negated]
    named = {term for one in (*words.mentions, *words.earlier) for term in terms_of(one.value[0].values[one.value[1]])}
    is_anothers = (
        bool(claim.stranger) and not claim.stranger & (named | columns | records.nouns) and claim.stranger & words.terms
    )
    is_untied = words.unknown and not (words.mentions or words.counted or _names_its_rows_or_a_column(words, records))
    return not (is_anothers or is_untied) and (not claim.statement.negated or bool(negated))


def _is_about_others(words: RowWords, records: Records) -> bool:
    """ "They raised 220 tickets", where nothing before says which rows are theirs."""
    previous = " ".join(words.claim.setting.previous[:1])
    has_them_act = words.tokens[0].word in ("they", "it", "he", "she") and not words.claim.statement.previous
    are_the_rows = not any(map(words.is_a_row, words.nouns)) and meets({*terms_of(previous)}, records.nouns)
    return has_them_act and not (are_the_rows or words.earlier or mentions_of(records, previous))


def _is_under_an_unknown_heading(words: RowWords, records: Records) -> bool:
    """Under "Canada", "we" may be a part of the firm that no column marks."""
    heading = " ".join(heading for _, heading in words.claim.setting.headings[-1:])
    if heading == words.claim.setting.title or words.words & _OVERALL or mentions_of(records, heading):
        return False
    known = _TOPICS | words.vocabulary | words.terms
    return any(not meets({*token.terms}, known) for token in tokenize(heading, ()) if token.kind is Kind.CONTENT)


def _is_plain(words: RowWords, records: Records) -> bool:
    """Every word is the export's own. Orders are not yet revenue, and what was sold is not what it cost."""
    names = records.nouns | {term for one in records.numbers for term in terms_of(column_name(one))}
    is_income = words.terms & INCOME and not (INCOME | {"invoic", "donat"}) & names
    is_a_cost = (words.terms & COSTS or words.words & {"spent", "paid"}) and not names & _OUTGOINGS
    is_other_money = (
        words.claim.statement.figure.is_money and words.terms & (MONEY - INCOME - COSTS) - names - _ANY_MONEY
    )
    is_new = "new" in {token.word for token in words.nouns} and "new" not in records.name.lower()
    is_tied = _names_its_rows_or_a_column(words, records) or (words.mentions and words.claim.statement.figure.is_money)
    is_literal = not words.unknown and all(one.is_literal for one in words.mentions)
    return bool(is_tied and is_literal) and not (is_income or is_a_cost or is_other_money or is_new)


def _filters(words: RowWords, records: Records) -> list[tuple[Filters, bool]]:
    """Each set of rows that may be meant, and whether the words favour it."""
    claim, figure = words.claim, words.claim.statement.figure
    starts = sorted({one.start for one in words.mentions})
    places = [*([one for one in words.mentions if one.start == start] for start in starts), *(words.guesses or ())]
    variants: list[Filters] = [filters_of(named, claim.sentence) for named in islice(product(*places), 4)]
    wider: list[Filters] = []
    for mentions, text, is_certain, is_likelier in _surroundings(words, records) if not words.words & _OVERALL else ():
        taken = {one.column for one in variants[0]}
        last = [one for one in mentions if one.is_literal and one.value[0] not in taken]
        if more := filters_of(list({one.value[0]: one for one in last}.values()), text):
            narrower = [own + more for own in variants]
            wider += () if is_certain else variants if is_likelier else narrower
            variants = narrower if is_certain or is_likelier else variants
    if limit := _limit_after(claim):
        limited = [one for one in records.numbers if is_currency(one.unit) == limit.is_money]
        variants = [(*own, Threshold(column, limit)) for own in variants for column in limited]
    for column in (one for one in records.labels if len(one.values) < 40):
        is_a_status = len(column.values) < 12
        is_free = all(one.column is not column for own in variants for one in own)
        voided = frozenset(
            code for code, value in enumerate(column.values) if is_a_status and VOIDED & {*value.lower().split()}
        )
        own_currency = frozenset(
            code
            for code, value in enumerate(column.values)
            if figure.is_money and figure.is_in(CURRENCIES.get(value.upper(), "-"))
        )
        if is_free and voided and not (records.is_snapshot and words.timelines):  # those hired include leavers
            counted = [(*own, Filter(column, voided, is_negated=True)) for own in variants]
            is_rare = Filter(column, voided).mask().mean() < 0.2 and not words.unknown
            wider, variants = (
                (wider, variants + counted) if is_rare else (wider + variants, counted * (not words.unknown))
            )
        elif is_free and words.unknown and _STATUS.search(column_name(column)):  # "we completed" may name one
            wider, variants = wider + variants, []
        elif is_free and own_currency and len(column.values) > 1:  # the rows in its currency are not all the rows
            variants += [(*own, Filter(column, own_currency)) for own in variants]
    return [*((one, True) for one in variants[:6]), *((one, False) for one in wider[:2] if not limit)]


def _surroundings(words: RowWords, records: Records) -> Iterator[tuple[list[Mention], str, bool, bool]]:
    """Values named before the clause, and whether they certainly, or at least probably, carry over."""
    claim, setting = words.claim, words.claim.setting
    is_a_part = any(token.word in ("which", "them", "those", "these", "including", "that") for token in words.tokens)
    yield words.earlier, claim.sentence, words.leans and (is_a_part or not words.mentions), words.leans
    refers_back = words.refers_back and not words.earlier
    for text in (
        *setting.previous[: bool(refers_back)],
        *(heading for _, heading in setting.headings[-1:]),
        setting.title,
    ):
        mentions = mentions_of(records, text)
        yield mentions, text, False, len(mentions) == 1 and text != setting.title


def _result(words: RowWords, selection: Selection, operation: Operation) -> Evidence | None:
    part = selection.aggregate(operation)
    if words.claim.statement.figure.unit != PERCENT or part is None:
        return part
    # "Of web orders, 40% came from the North": what the phrase for the whole names is in both.
    whole = next((one.against for one in questions_in(words.claim) if one.ask is Ask.SHARE), ())
    in_whole = [one.value[0] for one in words.mentions if any(one.start <= token.start < one.end for token in whole)]
    kept = tuple(
        one
        for one in selection.filters
        if one.column in in_whole
        or (isinstance(one, Filter) and one.is_negated and one.column not in {m.value[0] for m in words.mentions})
    )
    if kept == selection.filters and in_whole:  # "40% of orders came from the North"
        kept = tuple(one for one in kept if one.column is not in_whole[-1])
    total = replace(selection, filters=kept).aggregate(operation) if kept != selection.filters else None
    return total and calculate(Operation.SHARE, [part, total])


def _limit_after(claim: Claim) -> Figure | None:
    """The £10,000 of "42 orders over £10,000"."""
    following = next(
        (one for one in claim.neighbours if one.statement.figure.start > claim.statement.figure.start), None
    )
    return following.statement.figure if following and _is_a_limit(following) else None


def _is_a_limit(claim: Claim) -> bool:
    figure, previous = claim.statement.figure, claim.statement.previous
    between = claim.sentence[previous.end : figure.start] if previous else ","
    return figure.bound in ("over", "under") and not figure.near and not re.search(r",| and ", between)
