"""The company and the period that headings and earlier sentences have set for each sentence of a draft."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from truenib.index.figures.attribution import main_period
from truenib.index.figures.periods import NO_PERIOD, Period, period_of
from truenib.index.figures.tokens import Kind, tokenize
from truenib.index.search.companies import Companies, Company, Mention
from truenib.index.sentences import sentence_spans
from truenib.index.store.terms import terms_of

LONGEST_SENTENCE = 2000
_LONGEST_PLAIN_HEADING = 8  # words
_GENERAL_HEADINGS = frozenset(
    terms_of(
        "summary executive overview introduction background conclusion results financial financials highlights notes "
        "performance key figures numbers review update discussion analysis details report earnings operations outlook"
    )
)
_OURSELVES = re.compile(r"\b(?:the Company|The Company|[Ww]e|[Oo]ur)\b")
_PRONOUN = re.compile(r"\b(?:its?|their|they|the (?:company|firm|group))\b", re.IGNORECASE)
# A name that the index does not know, and that is not written like a company's, but acts like one.
_ACTOR = re.compile(
    r"(?:^|, )(?P<name>[A-Z][\w&.-]*(?: [A-Z][\w&.-]*){0,3}) "
    r"(?:also )?(?:had|has|did|reported|reports|posted|said|says|announced|booked|earned|made|is an?|sells|makes)\b"
)


@dataclass(frozen=True, slots=True)
class Setting:
    company: Company | None = None
    author: Company | None = None  # the first that the draft names, which "we" stands for
    period: Period = NO_PERIOD
    occasion: Period = NO_PERIOD  # the report that the headings say the draft is about
    section: frozenset[str] = frozenset()  # what a subheading narrows its figures to: "Europe"
    on_company: bool = True  # the sentence before was about the company as a whole

    def subject(self, sentence: str, mentions: list[Mention], before: int) -> Company | None:
        """Whose figure stands at `before`. A stranger named in passing, such as a customer, does not take it over."""
        for mention in reversed([mention for mention in mentions if mention.start < before]):
            if mention.company.documents or self.company is None or _opens_clause(sentence, mention):
                return mention.company
        if not mentions or self.company:
            return self.author if _OURSELVES.search(sentence, 0, before) and self.author else self.company
        return mentions[0].company


def walk(text: str, companies: Companies, opening: Setting = Setting()) -> Iterator[tuple[int, int, Setting]]:
    """Each sentence's start and end, with what was set before it."""
    setting = section = title = opening
    reached = 0
    for start, end in sentence_spans(text):
        sentence = text[start:end][:LONGEST_SENTENCE]
        if text.count("\n", reached, start) > 1:
            setting = replace(setting, period=section.period, on_company=not section.section)
        yield start, end, setting
        if _is_heading(text, start, end):
            is_title = not reached or sentence.startswith("# ")
            setting = section = _under(sentence, title, setting, is_title, companies)
            title = section if is_title else title
        else:
            setting = _after(sentence, setting, companies)
        reached = end


@lru_cache(maxsize=32768)
def mentions_in(sentence: str, companies: Companies) -> list[Mention]:
    mentions = companies.find(sentence)
    actor = _ACTOR.search(sentence)
    if actor and not any(m.start < actor.end("name") and actor.start("name") < m.end for m in mentions):
        name = actor["name"]
        if all(token.kind is Kind.CONTENT for token in tokenize(name, ())) and name != "Management":
            mentions.append(Mention(Company(name, names=(name,)), *actor.span("name")))
    return sorted(mentions, key=lambda mention: mention.start)


def _opens_clause(sentence: str, mention: Mention) -> bool:
    lead = sentence[: mention.start].rstrip(" *_-")
    possessive = sentence[mention.end - 2 : mention.end] in ("'s", "’s")
    return possessive or not lead or lead.endswith((",", ";", ":", " while", " but", " whereas", " that"))


def _is_heading(text: str, start: int, end: int) -> bool:
    """Word processors and plain text have no mark for one, but set it apart and give it no full stop."""
    if text.startswith("#", start):
        return True
    alone = text[max(0, start - 1) : start] in ("", "\n") and text[end : end + 1] in ("\n", "\r")
    line = text[start:end]
    return alone and line[-1] not in ".!?,;|" and line[0] not in "-•" and line.count(" ") < _LONGEST_PLAIN_HEADING


@lru_cache(maxsize=4096)
def _under(heading: str, title: Setting, previous: Setting, is_title: bool, companies: Companies) -> Setting:
    mentions = companies.find(heading)
    company = mentions[0].company if mentions else companies.named(heading)
    period = period_of(heading)
    if not is_title:
        period = period.within(title.period) if period else title.period
    names = {term for name in (*company.names, *company.tickers) for term in terms_of(name)} if company else set()
    words = {term for token in tokenize(heading, ()) if token.kind is Kind.CONTENT for term in token.terms}
    section = frozenset() if is_title else frozenset(words - names - _GENERAL_HEADINGS)
    company = company or title.company or (None if section else previous.company)
    return Setting(company, previous.author or company, period, period, section, not section)


@lru_cache(maxsize=32768)
def _after(sentence: str, setting: Setting, companies: Companies) -> Setting:
    mentions = mentions_in(sentence, companies)
    company = setting.subject(sentence, mentions, mentions[0].end if mentions else len(sentence))
    period = main_period(sentence)
    return replace(
        setting,
        company=company,
        author=setting.author or (company if company and company.documents else None),
        period=period.within(setting.period) if period else setting.period,
        on_company=bool(mentions) or (setting.on_company and bool(_PRONOUN.search(sentence))),
    )
