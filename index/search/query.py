"""What a query asks: of which companies, for which periods, about what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from truenib.index.language.companies import NOT_NAMES
from truenib.index.language.measures import Measure, find_measures
from truenib.index.language.periods import Period, find_periods
from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies, Company

LONGEST_QUERY = 2000  # characters
MOST_TERMS = 40


@dataclass(frozen=True, slots=True)
class Query:
    companies: tuple[Company, ...]
    periods: tuple[Period, ...]
    topic: str  # the text without its companies and periods
    terms: tuple[str, ...]  # of the topic, in order
    measures: dict[Measure, tuple[str, ...]]  # with the terms that name each

    @property
    def measure_terms(self) -> set[str]:
        return {term for terms in self.measures.values() for term in terms}

    @property
    def whole_names(self) -> set[str]:
        """The terms that each name a measure alone. Part of a longer name ("per share") says something by itself."""
        return {terms[0] for terms in self.measures.values() if len(terms) == 1}

    @property
    def asks_only_measures(self) -> bool:
        return bool(self.measures) and self.measure_terms.issuperset(self.terms)

    @property
    def possible_names(self) -> set[str]:
        """The terms that may name a company of which the index knows nothing."""
        words = [] if self.companies else self.topic.split()
        capitalised = [word for word in words if not word.islower() and word.lower() not in NOT_NAMES]
        return {term for term in terms_of(" ".join(capitalised)) if term.isalpha()} - self.measure_terms


def parse(text: str, known: Companies, companies: Sequence[Company] | None = None) -> Query:
    """Only the start of a very long text is read. `companies` overrides those that the text names."""
    text = text[:LONGEST_QUERY].encode(errors="replace").decode()
    if companies is None and (whole := known.named(text)):
        return Query((whole,), (), "", (), {})
    mentions, periods = known.find(text) or known.opening(text), find_periods(text)
    if companies is None:
        named = [mention.company for mention in mentions]
        companies = [company for company in named if company.documents] or named
    spans = [(mention.start, mention.end) for mention in mentions if mention.company in companies]
    topic = text
    for start, end in spans + [(period.start, period.end) for period in periods]:
        topic = topic[:start] + " " * (end - start) + topic[end:]
    topic = " ".join(topic.split())
    return Query(
        tuple(dict.fromkeys(companies)),
        tuple(dict.fromkeys(found.period for found in periods if found.period.year or found.period.months)),
        topic,
        tuple(terms_of(topic)[:MOST_TERMS]),
        {found.measure: tuple(terms_of(topic[found.start : found.end])) for found in find_measures(topic)},
    )
