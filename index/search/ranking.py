"""Scores the candidates that keywords and vectors found, by how well each answers the query."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from truenib.index.language.measures import Measure, measure_of_concept
from truenib.index.language.periods import find_periods
from truenib.index.language.quantities import find_figures
from truenib.index.language.words import terms_of
from truenib.index.search.measures import asked_measures, is_unnarrowed
from truenib.index.search.query import Query
from truenib.index.search.timing import best_agreement, moment, reported_period, written
from truenib.index.store.records import StoredDocument, StoredPassage

USUAL_TERMS = 18  # in a passage
# Starting from a fit on the questions of TAT-QA. Those seldom ask for a figure or the latest, which writers do.
WEIGHTS = {
    "words": 1.5,  # the share of the query's terms that the passage holds, by their rarity
    "phrases": 0.75,  # the share of its pairs of adjacent terms
    "opening": 0.3,  # it begins with them, so they are what it is about
    "meaning": 0.35,  # the cosine of their vectors
    "measure": 0.15,  # it names the measure, by any of its names
    "unnarrowed": 0.6,  # and no word narrows it: "sales" does not ask for "sales of securities"
    "label": 0.6,  # the query names all of a reported value's label: "revenue" does not ask for "deferred revenue"
    "figure": 0.3,  # it gives a figure, where the query asks about a measure
    "own": 0.3,  # its document is about the company, and does not just mention it
    "reported": 0.5,  # its document reports on the period
    "period": 0.45,  # it names the period itself
    "latest": 0.3,
}


@dataclass(slots=True)
class Candidate:
    stored: StoredPassage
    document: StoredDocument
    cosine: float
    signals: dict[str, float] = field(default_factory=dict)
    coverage: float = 0.0
    when: float | None = None
    score: float = 0.0


def rank(query: Query, weights: dict[str, float], candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        _match_words(query, weights, candidate)
        _match_setting(query, candidate)
    if not any(period.year for period in query.periods):
        _favour_latest(candidates)
    for candidate in candidates:
        candidate.score = sum(WEIGHTS[name] * value for name, value in candidate.signals.items())
    return sorted(candidates, key=lambda candidate: -candidate.score)


def is_relevant(candidate: Candidate) -> bool:
    return candidate.coverage >= 0.6 or candidate.cosine >= 0.55 or resemblance(candidate) >= 0.8


def resemblance(candidate: Candidate) -> float:
    """Unlike the score, this owes nothing to periods, so it can be held to a fixed standard."""
    signals = candidate.signals
    states_the_measure = signals["measure"] and signals["figure"]
    return candidate.coverage + candidate.cosine + signals["own"] * (0.8 if states_the_measure else 0.1)


def _match_words(query: Query, weights: dict[str, float], candidate: Candidate) -> None:
    stored, signals = candidate.stored, candidate.signals
    terms, measures = _in_the_words_of(query, stored)
    asked = set(query.terms)
    held = asked.intersection([*terms, *stored.terms.split()])
    around = asked.intersection(stored.context.split()) - held
    # "Proceeds from the sale" and "cost of sales" share a term with "sales", and do not name that measure.
    namesakes = query.whole_names.difference(*(query.measures[measure] for measure in measures)) & held
    held -= namesakes
    if not query.asks_only_measures:
        around |= namesakes
    total = sum(weights[term] for term in asked) or 1
    in_text, in_context = (sum(weights[term] for term in found) / total for found in (held, around))
    pairs = set(pairwise(query.terms))
    candidate.coverage = in_text + in_context
    signals["words"] = in_text / (0.85 + 0.15 * len(terms) / USUAL_TERMS) + in_context / 3
    signals["phrases"] = len(pairs.intersection(pairwise(terms))) / max(len(pairs), 1)
    signals["opening"] = next((1 / place for place, term in enumerate(terms, 1) if term in held), 0)
    signals["meaning"] = candidate.cosine
    signals["measure"] = len(measures) / max(len(query.measures), 1)
    signals["unnarrowed"] = query.asks_only_measures and is_unnarrowed(query, stored)
    signals["figure"] = bool(query.measures and (stored.passage.is_tabular or find_figures(stored.passage.text)))
    if stored.series:
        signals["label"] = 2 * len(asked.intersection(terms)) / len(set(terms)) - 1.5


def _in_the_words_of(query: Query, stored: StoredPassage) -> tuple[list[str], set[Measure]]:
    """A passage's terms, with each of the query's measures called as the query calls it; and those measures."""
    if stored.series and (reported := measure_of_concept(stored.passage.readings[0].concept or "")):
        if reported in query.measures:
            return list(query.measures[reported]), {reported}
    elif query.measures:
        text, reached, terms = stored.series or stored.passage.text, 0, []
        if mentions := asked_measures(query, text):
            for mention in mentions:
                terms += [*terms_of(text[reached : mention.start]), *query.measures[mention.measure]]
                reached = mention.end
            return terms + terms_of(text[reached:]), {mention.measure for mention in mentions}
    return stored.terms.split(), set()


def _match_setting(query: Query, candidate: Candidate) -> None:
    stored, document, signals = candidate.stored, candidate.document, candidate.signals
    signals["own"] = any(document.id in company.documents for company in query.companies)
    if stored.series:  # it has a value for the period, or it will be left out
        signals["reported"] = signals["period"] = bool(query.periods)
        return
    reported = reported_period(document)
    stated = [found.period.within(reported) for found in find_periods(stored.passage.text)]
    dated = [period for period in query.periods if period.year] or query.periods
    signals["reported"] = best_agreement(dated, [reported])
    signals["period"] = best_agreement(query.periods, stated)
    candidate.when = written(document) or max(filter(None, map(moment, stated)), default=None)


def _favour_latest(candidates: list[Candidate]) -> None:
    moments = sorted({one.when for one in candidates if one.when and is_relevant(one)}, reverse=True)
    for candidate in candidates:
        if candidate.when is None:
            candidate.signals["latest"] = 1.0 if candidate.stored.series else 0.5
        else:
            candidate.signals["latest"] = 1 / (1 + sum(other > candidate.when for other in moments))
