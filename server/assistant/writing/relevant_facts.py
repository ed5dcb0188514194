"""The facts that a paragraph may state. Search offers whatever is related; prose needs what is on the topic."""

from __future__ import annotations

import re
from dataclasses import dataclass

from truenib.index.fact import Fact
from truenib.index.language.measures import find_measures
from truenib.index.language.words import terms_of
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.query import Query, parse
from truenib.index.store.records import Hit

CONSIDERED = 16
LONGEST_FACT_WORDS = 50
# The share of terms that a fact must hold: of a topic, of one about its company, and of such a sentence before it.
ON_TOPIC, OF_COMPANY, IN_SEQUEL = 0.75, 0.6, 0.3
_POINTS_BACK = re.compile(r"(?:\w+ ){0,2}(?:[Tt]h(?:is|at|ese|ose|ey)|[Ss]uch)\b|(?:It|He|She)\b")


@dataclass(frozen=True)
class RelevantFact:
    fact: Fact
    company: str  # whose it is, if anybody's


def facts_for_topic(index: FactIndex, topic: str, exclude_uri: str | None) -> list[RelevantFact]:
    query = parse(topic, index.companies)
    return _facts(index, topic, query, OF_COMPANY if query.companies else ON_TOPIC, exclude_uri)


def facts_for_section(index: FactIndex, subject: str, heading: str, exclude_uri: str | None) -> list[RelevantFact]:
    """Of a subject such as "A market report on Apple", only the company and the period narrow the facts."""
    if not parse(subject, index.companies).companies:
        return facts_for_topic(index, f"{subject} {heading}", exclude_uri)
    return _facts(index, f"{subject} {heading}", parse(heading, index.companies), OF_COMPANY, exclude_uri)


def facts_to_follow(index: FactIndex, paragraph: str, sentence: str, exclude_uri: str | None) -> list[RelevantFact]:
    companies = parse(paragraph, index.companies).companies[-1:]
    names = " ".join(company.names[0] for company in companies)
    query = parse(sentence, index.companies)
    return _facts(index, f"{names} {sentence}", query, IN_SEQUEL if companies else ON_TOPIC, exclude_uri)


def _facts(index: FactIndex, text: str, query: Query, least: float, exclude_uri: str | None) -> list[RelevantFact]:
    hits = index.search(text, CONSIDERED, exclude_uri=exclude_uri) if text.strip() else []
    hits = [hit for hit in hits if _can_be_stated(hit) and _share(query, hit) >= least]
    # A sentence that opens with the topic is about it. One that ends with it may be about anything.
    topic = set(query.terms[:1])
    hits.sort(key=lambda hit: not (hit.passage.is_tabular or topic <= set(terms_of(hit.passage.text)[:4])))
    firsts = {hit.passage.is_tabular: hit for hit in reversed(hits)}
    hits = [hit for hit in hits if _goes_with(firsts[hit.passage.is_tabular], hit, query)]
    return [RelevantFact(hit.fact, owner.names[0] if (owner := index.company_of(hit.document)) else "") for hit in hits]


def _can_be_stated(hit: Hit) -> bool:
    text = hit.passage.text
    is_whole = hit.passage.is_tabular or (text[:1].isupper() and text.rstrip("”\"')").endswith((".", "!")))
    return is_whole and not _POINTS_BACK.match(text) and len(text.split()) <= LONGEST_FACT_WORDS


def _share(query: Query, hit: Hit) -> float:
    held = set(terms_of(hit.passage.text))
    held.update(query.possible_names.intersection(terms_of(hit.document.title)))  # a source seldom names its own firm
    for mention in find_measures(hit.passage.text):  # "revenue" answers "sales"
        held.update(query.measures.get(mention.measure, ()))
    names = [] if query.topic.istitle() else [word for word in query.topic.split()[1:] if not word.islower()]
    if not held.issuperset(terms_of(" ".join(names))):
        return 0.0  # it is about another product or place
    return len(held.intersection(query.terms)) / len(set(query.terms)) if query.terms else 1.0


def _goes_with(first: Hit, hit: Hit, query: Query) -> bool:
    if hit.passage.is_tabular:  # "cost of revenue" is no news of "revenue"
        return not query.terms or hit.passage.readings[0].label == first.passage.readings[0].label
    # Prose leaves its period and segment to its section, so sentences of two would read as if of one.
    return (hit.document.uri, hit.passage.heading) == (first.document.uri, first.passage.heading)
