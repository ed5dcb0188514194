"""What a claim counts, adds up or averages in an export."""

from __future__ import annotations

import re
from dataclasses import dataclass

from truenib.index.facts.export import Column, Labels, Numbers
from truenib.index.language.figure import PERCENT, POINTS
from truenib.index.language.tokens import Token, word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.arithmetic.question import Ask, cue_words, questions_in
from truenib.index.verify.doubts import WHOLES
from truenib.index.verify.evidence import Operation
from truenib.index.verify.exports.records import MONEY, Records, column_name
from truenib.index.verify.exports.words import RowWords, meets
from truenib.index.verify.grids.additivity import names_a_rate

_AVERAGES = word_class("averages")
_OTHER_AMOUNTS, _QUANTITIES = frozenset(terms_of(" ".join(cue_words("other_amounts")))), {"qti", "quantiti", "unit"}
_TAX = re.compile(r"\b(?:vat|gst|(?:sales )?tax)\b(?: amount| amt)?\W*(?:[a-z]{3})?\W*")
_WITH_TAX = re.compile(r"\b(?:inc(?:l|luding|lusive of)?\.?|with) (?:vat|gst|tax)|\bgross\b")


@dataclass(frozen=True, slots=True)
class Measure:
    operation: Operation
    column: Numbers | None = None
    distinct: Labels | None = None


def measures_of(words: RowWords, records: Records) -> list[Measure]:
    """The likeliest first."""
    claim, figure = words.claim, words.claim.statement.figure
    key = records.key_column if records.key_column and len(records.key_column.values) < records.size else None
    per = next((one.against for one in questions_in(claim) if one.ask is Ask.RATE), ())
    numbers = [one for one in records.numbers if one.unit not in (PERCENT, POINTS)]
    money = records.money
    if figure.is_money and _names_another_amount(words, records, money):
        return []
    if figure.is_money:
        columns = _with_tax_as_said(_best_named(money, words.terms - records.nouns) or money, money, words)
    elif figure.unit == PERCENT:
        return _of_any_kind(words, records, numbers, money, Measure(Operation.COUNT, distinct=key))
    elif any(map(words.is_a_row, words.counted)) and not _best_named(numbers, _terms(words.counted), literally=True):
        columns = []
    else:
        others, said = [one for one in numbers if one not in money], words.counted or words.nouns
        columns = _best_named(others, _terms([one for one in said if not words.is_a_row(one)]))
        columns = columns or _best_named(
            others, {*terms_of(" ".join(one.word for one in said))} - records.nouns, literally=True
        )
        is_of_an_item = not words.counted and any(0 < one.start - figure.end < 3 for one in words.mentions)
        columns = columns or _best_named(numbers, _QUANTITIES if is_of_an_item else set(), literally=True)
    if (
        per[1:]
        and not words.is_a_row(per[1])
        and not any(names_a_rate(column_name(one)) or "pcm" in column_name(one) for one in columns)
    ):
        return []  # "a month", "a head"
    is_inherited = words.leans and any(
        token.word in _AVERAGES for token in claim.statement.tokens if token.start < figure.start
    )
    averages = [Measure(Operation.AVERAGE, one, None if names_a_rate(column_name(one)) else key) for one in columns]
    sums = [Measure(Operation.SUM, one) for one in columns if not names_a_rate(column_name(one))]
    if words.words & _AVERAGES or per:
        return [one for one in averages if one.column in {s.column for s in sums}] if sums and not per[1:] else averages
    if columns:
        return averages if is_inherited or not sums else sums
    return [] if figure.is_money else _counts(words, records, key)


def _counts(words: RowWords, records: Records, key: Labels | None) -> list[Measure]:
    counted, filtered = _terms(words.counted) or words.terms, {one.value[0] for one in words.mentions}
    distinct = [one for one in records.labels if _is_called(one, counted) and one is not records.key_column]
    distinct.sort(key=lambda one: -len(one.values))
    if counted & records.nouns and (words.counted or not words.terms & MONEY - records.nouns):
        return [Measure(Operation.COUNT, distinct=None if counted & {"line", "row"} else key)]
    if not words.counted and words.terms & MONEY:
        return []
    if distinct and words.counted:
        return [Measure(Operation.COUNT, distinct=distinct[0])] * (distinct[0] not in filtered)
    is_a_row = any(words.is_a_row(one) or words.may_be_a_row(one) for one in words.counted or words.nouns)
    return [Measure(Operation.COUNT, distinct=key)] * bool(
        is_a_row or (not words.counted and (words.leans or words.mentions))
    )


def _of_any_kind(
    words: RowWords, records: Records, numbers: list[Numbers], money: list[Numbers], count: Measure
) -> list[Measure]:
    """A share may be by number or by value."""
    whole = _terms([token for one in questions_in(words.claim) if one.ask is Ask.SHARE for token in one.against])
    amounts = [one for one in numbers if not names_a_rate(column_name(one))]
    if words.words & _AVERAGES:
        return []
    named = _best_named(amounts, words.terms - records.nouns, literally=True)
    sums = [Measure(Operation.SUM, one) for one in named or [one for one in amounts if one in money]]
    sums = [one for one in sums if one.column in _with_tax_as_said([s.column for s in sums if s.column], money, words)]
    previous = words.claim.statement.previous if words.leans or not words.mentions else None
    if named or (whole or words.terms) & MONEY:
        return sums
    if meets(whole, records.nouns) or records.is_snapshot:
        return [count]
    return [*sums, count] if previous and previous.is_money else [count, *sums]


def _names_another_amount(words: RowWords, records: Records, money: list[Numbers]) -> bool:
    """The profit on orders, or their discounts, are not their value."""
    held = records.nouns | {term for one in money for term in terms_of(column_name(one))}
    others = {term for one in records.numbers if one not in money for term in terms_of(column_name(one))}
    before = (one.word for one in words.nouns if one.start < words.claim.statement.figure.start)
    said = set(terms_of(" ".join(before)))
    return not meets(said & _OTHER_AMOUNTS, held) and bool(
        said & (_OTHER_AMOUNTS | others - MONEY - WHOLES - _QUANTITIES) - held
    )


def _with_tax_as_said(columns: list[Numbers], money: list[Numbers], words: RowWords) -> list[Numbers]:
    """Amounts are net of sales tax, unless the sentence says otherwise."""
    after = words.claim.sentence[words.claim.statement.figure.end :].lower()
    if _WITH_TAX.search(after[:30]):
        return [one for one in money if _WITH_TAX.search(column_name(one))]
    taxes = [one for one in columns if _TAX.fullmatch(column_name(one))]
    if taxes and _TAX.search(" ".join(words.words)) and not re.search(r"\b(?:ex|before|net)", " ".join(words.words)):
        return taxes
    return [one for one in columns if one not in taxes and not _WITH_TAX.search(column_name(one))] or columns


def _terms(tokens: list[Token]) -> set[str]:
    return {term for token in tokens for term in token.terms}


def _is_called(column: Column, terms: set[str]) -> bool:
    own = terms_of(column_name(column))
    return bool(own) and (own[0] in terms or own[-1] in terms)


def _best_named(columns: list[Numbers], terms: set[str], literally: bool = False) -> list[Numbers]:
    """Those whose names have the most of these terms, or else of their synonyms."""
    names = {one: set(terms_of(column_name(one))) for one in columns}
    scores = {
        one: 2 * len(name & terms) + (not literally and meets(name - terms, terms)) for one, name in names.items()
    }
    best = max(scores.values(), default=0)
    return [one for one in columns if scores[one] == best > 0]
