"""Whether a passage speaks of a query's measure itself, or of a part of it or a namesake: "sales of securities"."""

from __future__ import annotations

import re
from dataclasses import replace

from truenib.index.language.lists import word_lists
from truenib.index.language.measures import (
    EARNINGS_PER_SHARE,
    NET_INCOME,
    MeasureMention,
    find_measures,
    measure_of_concept,
)
from truenib.index.language.periods import without_periods
from truenib.index.language.quantities import find_figures
from truenib.index.language.words import terms_of
from truenib.index.search.query import Query
from truenib.index.store.records import StoredPassage

_WHOLE, _BEFORE, _AFTER = (frozenset(terms_of(word_lists("narrowing")[name])) for name in ("whole", "before", "after"))
_WORD_BEFORE = re.compile(r"([^\W\d][\w&]*)(?:['’]s)?[ -](?:(?:net|total) )?$", re.IGNORECASE)
_WORD_AFTER = re.compile(r" (?:(?:of|from|in|for|at|on|per|as an?) (?:the |our )?)?([^\W\d][\w&]*\b)(?![$.]\d|\$)")
_PER_SHARE = re.compile(r"\b(?:per|a) (?:\w+ ){0,2}share\b")
_REACH = 60  # characters


def asked_measures(query: Query, text: str) -> list[MeasureMention]:
    """Where a text names the query's measures. "Net income was $9 million, or $0.96 a share" gives two."""
    mentions = find_measures(text)
    asked = [found for found in mentions if found.measure in query.measures]
    if EARNINGS_PER_SHARE in query.measures and not asked:
        earnings = next((found for found in mentions if found.measure == NET_INCOME), None)
        if earnings and _PER_SHARE.search(text, earnings.end):
            return [replace(earnings, measure=EARNINGS_PER_SHARE)]
    return asked


def is_unnarrowed(query: Query, stored: StoredPassage) -> bool:
    """It states a measure of the query, and no word narrows that. A row goes by its label."""
    if not query.measures:
        return False
    passage = stored.passage
    if not passage.is_tabular:
        mentions = asked_measures(query, passage.text)
        return any(_stands_alone(query, passage.text, one) and _is_stated(passage.text, one) for one in mentions)
    first = passage.readings[0]
    if reported := measure_of_concept(first.concept or ""):
        return reported in query.measures
    words, is_named = _other_words(query, first.label)
    if not words <= {*query.terms, *_WHOLE}:
        return False
    # "Total" and "iPhone" leave the measure to the table's title, and "2023" leaves it to a column.
    around = {passage.heading, *first.captions, *(reading.column for reading in passage.readings)}
    return is_named or any(
        names_it and (words - _WHOLE or others <= {*query.terms, *_WHOLE})
        for others, names_it in (_other_words(query, text) for text in around)
    )


def _other_words(query: Query, label: str) -> tuple[set[str], bool]:
    """A label's terms besides periods and the query's measures, and whether it names one of those."""
    mentions = asked_measures(query, label)
    rest = without_periods(label)
    for mention in reversed(mentions):
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    return set(terms_of(rest)), bool(mentions)


def _is_stated(text: str, mention: MeasureMention) -> bool:
    """A figure follows it: at once, or anywhere if it is the sentence's first measure."""
    reach = len(text) if mention.start == find_measures(text)[0].start else _REACH // 2
    return any(0 <= figure.start - mention.end <= reach for figure in find_figures(text))


def _stands_alone(query: Query, text: str, mention: MeasureMention) -> bool:
    text = without_periods(text)
    before = _WORD_BEFORE.search(text, max(0, mention.start - _REACH), mention.start)
    after = _WORD_AFTER.match(text, mention.end)
    names = terms_of(" ".join(name for company in query.companies for name in (*company.names, *company.tickers)))
    harmless = {*query.terms, *names, *_WHOLE}
    return set(terms_of(before[1] if before else "")) <= harmless | _BEFORE and (
        set(terms_of(after[1] if after else "")) <= harmless | _AFTER
    )
