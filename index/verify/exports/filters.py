"""The values of an export's columns that some words of a sentence name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from truenib.index.facts.export import Labels
from truenib.index.language.synonyms import synonyms_of
from truenib.index.language.words import term_spans, terms_of
from truenib.index.verify.arithmetic.question import cue_words
from truenib.index.verify.exports.records import Records, Value, column_name
from truenib.index.verify.exports.selection import Filter
from truenib.index.verify.similarity import WordVector

_EXCEPTING = re.compile(
    rf"\b(?:{'|'.join(cue_words('excepting'))}|other than|apart from)[- ](?:(?:the|in|of|from|our|by) )*$"
)
_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){1,2}\b")
_CODE = re.compile(r"\b[A-Z]{2,4}\b")
_SPELLED = {"f": "women", "m": "men"}
_FEW, _ALIKE = 12, 0.55
_OUTCOMES = cue_words("voided") | {"won"}
_YES = ("yes", "y", "true")
_UNTELLING = cue_words("counting") - {"new"}


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    value: Value
    is_literal: bool = True  # and not a synonym


def mentions_of(records: Records, text: str) -> list[Mention]:
    """The longest at each place. Several at one place leave its column in doubt."""
    found = sorted(_candidates(records, text), key=lambda one: (not one.is_literal, one.start - one.end))
    kept: list[Mention] = []
    for one in found:
        overlapping = [other for other in kept if other.start < one.end and one.start < other.end]
        if all(
            (other.start, other.end, other.is_literal) == (one.start, one.end, one.is_literal) for other in overlapping
        ):
            kept += [one] * (one not in kept)
    return sorted(kept, key=lambda one: one.start)


def filters_of(mentions: Sequence[Mention], text: str) -> tuple[Filter, ...]:
    """Several values of one column are alternatives: "Leeds and York"."""
    by_column: dict[Labels, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_column[mention.value[0]].append(mention)
    return tuple(
        Filter(
            column, frozenset(one.value[1] for one in named), bool(_EXCEPTING.search(text[: named[0].start].lower()))
        )
        for column, named in by_column.items()
    )


def _candidates(records: Records, text: str) -> Iterator[Mention]:
    spans = term_spans(text)
    terms = [term for term, _, _ in spans]
    for place, (term, start, end) in enumerate(spans):
        entries = records.values.get(term, [])
        for words, value in entries:
            name = value[0].values[value[1]]
            is_a_code = name.isupper() and len(name) < 4 and text[start:end] != name
            is_before_a_row = not records.nouns.isdisjoint(terms[place + 1 : place + 2])  # "paid invoices"
            is_untelling = text[start:end] in _UNTELLING and not (is_before_a_row and text[start:end] == name.lower())
            is_plain = len(words) == 1 and (term in records.nouns or is_untelling)
            if tuple(terms[place : place + len(words)]) == words and not (is_a_code or is_plain or term in _YES):
                stop = spans[place + len(words) - 1][2]
                if words[1:] or _is_a_form_of(text[start:stop], name):
                    yield Mention(start, stop, value)
        if (
            len(entries) == 1 and text[start].isupper() and len(words := entries[0][0]) > 1
        ):  # "Travis", for its full name
            shared = next((n for n, word in enumerate(words) if terms[place + n : place + n + 1] != [word]), len(words))
            is_cut_short = not text[spans[place + shared - 1][2] :].lstrip()[:1].isupper()
            if is_cut_short and (len(entries[0][1][0].values) > 6 or "," in entries[0][1][0].values[entries[0][1][1]]):
                yield Mention(start, spans[place + shared - 1][2], entries[0][1])
    yield from _abbreviated(records, text)
    for column in (one for one in records.labels if len(one.values) <= _FEW):  # "won", for "Closed Won"
        for code, name in enumerate(column.values):
            if (last := name.lower().rpartition(" ")[2]) in _OUTCOMES and " " in name:
                yield from (Mention(*found.span(), (column, code)) for found in re.finditer(rf"\b{last}\b", text, re.I))
    for column in records.labels:  # "Gift Aid" over a column of "Yes" and "No"
        yes = [code for code, value in enumerate(column.values[:3]) if value.lower() in _YES]
        named = [span for span in spans if span[0] in terms_of(column_name(column))]
        if yes and len(column.values) < 3 and named and len(named) >= len(terms_of(column_name(column))):
            yield Mention(named[0][1], named[-1][2], (column, yes[0]))


def resembling(records: Records, text: str, start: int, end: int, vector_of: WordVector) -> list[Mention]:
    """The value that is most like some words in meaning. A name resembles nothing, for "Leeds" is not "York"."""
    words = text[start:end]
    if start and words[0].isupper():
        return []
    others = (other for term in terms_of(words)[:1] for other in sorted(synonyms_of(term) - records.nouns))
    if synonyms := [value for other in others for terms, value in records.values.get(other, []) if not terms[1:]]:
        return [Mention(start, end, synonyms[0], is_literal=False)] * (len(synonyms) == 1 and " " not in words)
    values = [
        (column, code) for column in records.labels if len(column.values) <= _FEW for code in range(len(column.values))
    ]
    vector = vector_of(words.lower())
    cosines = [
        float(vector @ vector_of(_SPELLED.get(name := column.values[code].lower(), name))) for column, code in values
    ]
    best = sorted(range(len(values)), key=lambda nth: -cosines[nth])[:1]
    return [Mention(start, end, values[nth], is_literal=False) for nth in best if cosines[nth] > _ALIKE]


def _is_a_form_of(word: str, value: str) -> bool:
    """ "Hotels" is, of "Hotel". "Managers" only has the stem of "Management"."""
    shorter, longer = sorted((word.lower(), value.lower()), key=len)
    return longer.startswith(shorter.rstrip("ey")) and len(longer) - len(shorter) < 4


def _abbreviated(records: Records, text: str) -> Iterator[Mention]:
    """ "British Columbia", where the column has "BC", and a code that is a stop word, such as "ON"."""
    for found in (*_NAME.finditer(text), *_CODE.finditer(text)):
        words = found[0].removeprefix("The ").removeprefix("In ").split()
        code = "".join(word[0] for word in words) if len(words) > 1 else words[0]
        for _, (column, number) in records.values.get(code.lower(), []):
            if column.values[number] == code:
                yield Mention(found.end() - len(" ".join(words)), found.end(), (column, number))
