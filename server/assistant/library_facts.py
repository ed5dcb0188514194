"""Facts about a place in a draft."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from truenib.index.fact import Fact
from truenib.index.language.blanks import find_figures_and_blanks
from truenib.index.language.periods import find_periods
from truenib.index.language.sentences import sentence_at
from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library
from truenib.server.assistant.markup import in_prose

if TYPE_CHECKING:
    from truenib.index.search.companies import Companies, Company

LOOK_BACK = 4000  # characters in which a sentence's company and period are looked for
FACTS_AT_CURSOR = 8
FACTS_ON_HOVER = 3
LONGEST_HEADING = 200


@dataclass(frozen=True, slots=True)
class MissingCompany:
    name: str
    ticker: str  # the name again, until the SEC's list of companies has been fetched


@dataclass(frozen=True, slots=True)
class Nearby:
    start: int
    end: int
    facts: list[Fact] = field(default_factory=list)
    missing_company: MissingCompany | None = None
    finding: Finding | None = None  # on the figure there


def facts_at(library: Library, text: str, offset: int, uri: str, limit: int = FACTS_AT_CURSOR) -> Nearby:
    """For the sentence at an offset. A company or period that it leaves unsaid comes from the text before it."""
    start, end = sentence_at(text, offset)
    sentence = text[start:end]
    if not sentence or not in_prose(text, offset):
        return Nearby(start, end)
    index = library.index
    before = text[max(0, start - LOOK_BACK) : start]
    headings = [_line_at(text, at) for at in (0, text.rfind("\n#", 0, start) + 1) if at < start]
    heading = "\n".join(line for line in headings if line.startswith("#"))
    missing = _missing_company(library, sentence)
    companies: list[Company] | None
    if missing and not any(mention.company.documents for mention in index.companies.find(sentence)):
        query, companies = sentence, index.companies.unknown(missing.name)
    else:
        query = f"{_implied_period(sentence, before, heading)}{sentence}"
        companies = _implied_company(index.companies, sentence, f"{heading}\n{before}")
    hits = index.search(query, limit, companies=companies, exclude_uri=uri)
    return Nearby(start, end, [hit.fact for hit in hits], missing)


def facts_on_hover(library: Library, checker: Checker, text: str, offset: int, uri: str) -> Nearby:
    """Over a company its headline facts, over a checked figure its sources, and elsewhere the sentence's facts."""
    start, end = sentence_at(text, offset)
    if not start <= offset < end or not in_prose(text, offset):
        return Nearby(offset, offset)
    for mention in library.index.companies.find(text[start:end]):
        if mention.start <= offset - start < mention.end:
            hits = library.index.search("", FACTS_ON_HOVER, companies=[mention.company], exclude_uri=uri)
            return Nearby(start + mention.start, start + mention.end, [hit.fact for hit in hits])
    # Only figures go to the checker: for other claims it may first have to load a model.
    on_figure = any(one.start <= offset - start < one.end for one in find_figures_and_blanks(text[start:end]))
    if on_figure and (finding := checker.finding_at(text, offset, uri)) and finding.facts:
        shown = list(finding.facts[: None if finding.working else FACTS_ON_HOVER])
        return Nearby(finding.start, finding.end, shown, finding=finding)
    return facts_at(library, text, offset, uri, FACTS_ON_HOVER)


def _line_at(text: str, start: int) -> str:
    return text[start : start + LONGEST_HEADING].partition("\n")[0]


def _implied_company(known: Companies, sentence: str, before: str) -> list[Company] | None:
    if known.find(sentence) or known.named(sentence):
        return None
    return [mention.company for mention in known.find(before) if mention.company.documents][-1:] or None


def _implied_period(sentence: str, before: str, heading: str) -> str:
    if any(found.period.year for found in find_periods(sentence)):
        return ""
    for text in (re.split(r"\n\s*\n", before)[-1], heading):
        if dated := [found for found in find_periods(text) if found.period.year]:
            return f"{text[dated[-1].start : dated[-1].end]}: "
    return ""


def _missing_company(library: Library, sentence: str) -> MissingCompany | None:
    from truenib.index.edgar.companies import find_company_names, saved_list

    known = [mention for mention in library.index.companies.find(sentence) if mention.company.documents]
    for listed in find_company_names(sentence, library.edgar_cache):
        if not any(one.start < listed.end and listed.start < one.end for one in known):
            directory = saved_list(library.edgar_cache)
            named = directory.named(listed.name) if directory else []
            return MissingCompany(listed.name, named[0].tickers[0] if len(named) == 1 else listed.name)
    return None
