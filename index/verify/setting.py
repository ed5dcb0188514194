"""The company and the period that headings and earlier sentences have set for each sentence of a draft."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath
from urllib.parse import unquote

from truenib.index.language.attribution import main_period
from truenib.index.language.periods import NO_PERIOD, Period, period_of
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies, Company, Mention

LONGEST_SENTENCE = 2000
_LONGEST_PLAIN_HEADING = 8  # words
_GENERAL_HEADINGS = frozenset(
    terms_of(
        "summary executive overview introduction background conclusion results financial financials highlights notes "
        "performance key figures numbers review update discussion analysis details report earnings operations outlook"
    )
)
_OURSELVES = re.compile(r"\b(?:the Company|The Company|[Ww]e|[Oo]ur)\b")
# A name that the index does not know, and that is not written like a company's, but acts like one.
_ACTOR = re.compile(
    r"(?:^|, )(?P<name>[A-Z][\w&.-]*(?: [A-Z][\w&.-]*){0,3}) "
    r"(?:also )?(?:had|has|did|reported|reports|posted|said|says|announced|booked|earned|made|is an?|sells|makes)\b"
)


@dataclass(frozen=True, slots=True)
class Setting:
    company: Company | None = None
    author: Company | None = None  # the one in its title or its file's name, which "we" stands for
    period: Period = NO_PERIOD
    occasion: Period = NO_PERIOD  # the report that the headings say the draft is about
    section: frozenset[str] = frozenset()  # what a subheading narrows its figures to: "Europe"
    on_company: bool = True  # the sentence before was about the company as a whole

    def subject(self, sentence: str, mentions: list[Mention], before: int) -> Company | None:
        """Whose figure stands at `before`. A stranger named in passing, such as a customer, does not take it over."""
        ours = max((found.start() for found in _OURSELVES.finditer(sentence, 0, before)), default=-1)
        for mention in reversed([mention for mention in mentions if ours < mention.start < before]):
            if mention.company.documents or self.company is None or _opens_clause(sentence, mention):
                return mention.company
        if ours >= 0:
            return self.author or (self.company if sentence[ours] in "Tt" else None)
        return self.company or (mentions[0].company if mentions else None)


def opening_of(uri: str | None, companies: Companies) -> Setting:
    """What a file's name, such as acme_2023.md, sets before the first line."""
    name = re.sub(r"[\W_]+", " ", PurePosixPath(unquote(uri or "")).stem).title()
    company = next((mention.company for mention in companies.find(name) if mention.company.documents), None)
    period = period_of(name)
    return Setting(company, company, occasion=period if period.quarter else NO_PERIOD)


def walk(text: str, companies: Companies, opening: Setting) -> Iterator[tuple[int, int, Setting]]:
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
        elif not sentence.startswith("|"):
            setting = _after(sentence, setting, companies)
        reached = end


def forget_settings() -> None:
    """Lets go of the companies of an earlier revision of the index."""
    for remembering in (mentions_in, _under, _after):
        remembering.cache_clear()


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
    if not is_title and not words and not company and period_of(heading):  # a period within the same section
        section = previous.section
    author = (company if is_title else None) or title.author
    company = company or title.company or (None if section else previous.company)
    return Setting(company, author, period, period or title.occasion, section, not section)


@lru_cache(maxsize=32768)
def _after(sentence: str, setting: Setting, companies: Companies) -> Setting:
    mentions = mentions_in(sentence, companies)
    company = setting.subject(sentence, mentions, mentions[0].end if mentions else len(sentence))
    period = main_period(sentence)
    return replace(
        setting,
        company=company,
        period=period.within(setting.period) if period else setting.period,
        on_company=_is_on_company(sentence, mentions, setting.on_company),
    )


def _is_on_company(sentence: str, mentions: list[Mention], was: bool) -> bool:
    """False after "Services had a good year" or "We compete with Acme": a bare "revenue" may then be anyone's."""
    if mentions:
        return not _OURSELVES.search(sentence, 0, mentions[0].start)
    subject = next((t for t in tokenize(sentence, ()) if t.terms or t.kind is Kind.VERB), None)
    return was and (subject is None or subject.kind is not Kind.CONTENT)
