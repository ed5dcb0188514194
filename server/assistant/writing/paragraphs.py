"""Paragraphs on a topic: facts from the index, each cited, or else the model's own sentences."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from truenib.index.fact import Fact
from truenib.index.language.quantities import find_figures
from truenib.index.language.sentences import sentence_at, sentence_spans
from truenib.index.language.words import terms_of
from truenib.index.search.query import parse
from truenib.model.drafting.author import Prompt
from truenib.server.assistant.inference import infer
from truenib.server.assistant.library import Library
from truenib.server.assistant.writing.examples import EXAMPLES
from truenib.server.assistant.writing.lexicon import content_words
from truenib.server.assistant.writing.pen import Pen
from truenib.server.assistant.writing.relevant_facts import (
    RelevantFact,
    facts_for_section,
    facts_for_topic,
    facts_to_follow,
)
from truenib.server.assistant.writing.stating import stated_for_outsiders
from truenib.server.assistant.writing.wording import Need, Wording

SENTENCES, FURTHER_SENTENCES = 4, 2  # of a new paragraph, and added to one
FACTS = 3
LONGEST_PARAGRAPH = 2000  # characters
LONGEST_SENTENCE = 60  # tokens
READ_BEFORE = 320  # characters of a paragraph that is continued; more would delay the first word
ANY_TOPIC = "Write one paragraph from the middle of an article about running a business."
GO_ON = "Write one plain paragraph of a memo to colleagues."
TRIES = 3
FOLLOWS = 0.8
SAME_THING = 0.6  # the share of terms at which a sentence only repeats another
_CITATION_MARK = re.compile(r"\[\^?\w+\]")
_HEADING_MARK = re.compile(r"^\s*(?:#+|[-*•]|\d{1,2}[.)])\s+")
_ENDED = re.compile(r"""(?:^|[.!?]["”')]*)\s*$""")


class Paragraphs:
    """The paragraphs of one text. No fact is used in it twice."""

    def __init__(self, pen: Pen, library: Library | None, uri: str | None = None) -> None:
        self._pen, self._library, self._uri = pen, library, uri

    def on_topic(self, topic: str) -> None:
        self._paragraph(topic, facts_for_topic(self._library.index, topic, self._uri) if self._library else [])

    def report(self, subject: str, headings: Sequence[str]) -> None:
        for number, line in enumerate(headings):
            heading = _HEADING_MARK.sub("", " ".join(line.split()))
            self._pen.copy("\n\n" * bool(number) + f"## {heading}\n\n")
            facts = facts_for_section(self._library.index, subject, heading, self._uri) if self._library else []
            self._paragraph(f"{subject}: {heading}" if subject else heading, facts)

    def continue_from(self, before: str, topic: str) -> None:
        paragraph = re.split(r"\n\s*\n", before.rstrip()[-LONGEST_PARAGRAPH:])[-1]
        paragraph = " ".join(_CITATION_MARK.sub("", paragraph).split())
        last = paragraph[slice(*sentence_at(paragraph, len(paragraph)))]
        facts = facts_to_follow(self._library.index, paragraph, topic or last, self._uri) if self._library else []
        if not _ENDED.search(paragraph):
            self._finish(paragraph, last, topic, facts[0].fact if facts else None)
        text = f"{paragraph}{self._pen.composition.text}"
        if _ENDED.search(text):
            self._state(facts, before, FURTHER_SENTENCES)
        if _ENDED.search(text) and not self._pen.composition.citations:
            self._add_own(topic, text, FURTHER_SENTENCES)

    def _finish(self, paragraph: str, begun: str, topic: str, fact: Fact | None) -> None:
        """Ends the writer's sentence: as the fact has it, if that works out, and otherwise freely."""
        if fact:
            prompt = Prompt(EXAMPLES["fact"], fact.text, begun=begun[-READ_BEFORE:], most_tokens=LONGEST_SENTENCE)
            text = self._pen.attempt(prompt, Wording("", context=f"{fact.text} {begun}"), temperature=0)
            if text and _ENDED.search(text) and infer(fact.text, begun + text)["entailment"] >= FOLLOWS:
                return self._pen.keep(text, fact)
        return self._add_own(topic, paragraph, 1)

    def _paragraph(self, topic: str, facts: list[RelevantFact]) -> None:
        """What the model added after a citation would pass for sourced, and it knows nothing reliable of a company."""
        if not self._state(facts, "", FACTS):
            query = parse(topic, self._library.index.companies) if self._library else None
            self._add_own(query.topic.strip(" :") if query and query.companies else topic, "", SENTENCES)

    def _state(self, facts: list[RelevantFact], before: str, most: int) -> int:
        """The higher the temperature, the likelier that a fact from further down the list is taken."""
        noise = np.random.default_rng(self._pen.sampling.seed).normal(0, self._pen.sampling.temperature, len(facts))
        stated = 0
        for found in (facts[place] for place in np.argsort(np.arange(len(facts)) * (1 + np.abs(noise)))):
            fact, written = found.fact, before + self._pen.composition.text
            if stated < most and fact not in self._pen.composition.citations and _is_news(fact.text, written):
                self._pen.keep(stated_for_outsiders(fact.text, found.company, written.rpartition("\n")[2]), fact)
                stated += 1
        return stated

    def _add_own(self, topic: str, paragraph: str, count: int) -> None:
        if len(paragraph) > READ_BEFORE:
            paragraph = paragraph[-READ_BEFORE:].partition(" ")[2]
        # With no topic, the model would take that of the example.
        examples, request = (
            (EXAMPLES["paragraph"], f"Topic: {topic}") if topic else ((), GO_ON if paragraph else ANY_TOPIC)
        )
        for _ in range(count):
            unsaid = tuple(word for word in content_words(topic) if not set(terms_of(word)) <= set(terms_of(paragraph)))
            wording = Wording(topic, [Need(unsaid, spare=len(unsaid))], paragraph)
            prompt = Prompt(examples, request, begun=paragraph, most_tokens=LONGEST_SENTENCE)
            tries = (self._pen.attempt(prompt, wording) for _ in range(TRIES if self._pen.sampling.temperature else 1))
            if not (text := next((text for text in tries if text and _belongs(text, topic, paragraph)), None)):
                return
            self._pen.keep(text)
            paragraph += text


def _is_news(fact: str, written: str) -> bool:
    written = written[-2 * LONGEST_PARAGRAPH :]
    if figures := find_figures(fact):
        return not all(any(map(figure.agrees_with, find_figures(written))) for figure in figures)
    return not _repeats(fact, written)


def _repeats(sentence: str, text: str) -> bool:
    terms = set(terms_of(sentence))
    others = (set(terms_of(text[start:end])) for start, end in sentence_spans(text))
    return any(len(terms & other) > SAME_THING * len(terms | other) for other in others)


def _belongs(sentence: str, topic: str, paragraph: str) -> bool:
    """Whole and new. The first must name the topic, and the model keeps to it from there."""
    opens_off_topic = topic and not paragraph and not set(terms_of(topic)) & set(terms_of(sentence))
    return bool(_ENDED.search(sentence)) and not _repeats(sentence, paragraph) and not opens_off_topic
