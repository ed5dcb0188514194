"""What a draft's title, its headings and the sentences before have set for each of its sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from truenib.index.facts.dating import file_stem
from truenib.index.language.attribution import main_period
from truenib.index.language.periods import NO_PERIOD, NOW, Period, period_of
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.synonyms import synonyms_of
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies, Company, Mention

LONGEST_SENTENCE = 2000
_LONGEST_PLAIN_HEADING = 8  # words
_LONGEST_HEADING = 200  # characters
_DATE_LINES = 4  # below the title, in which a letter or a paper gives its date
GENERAL_HEADINGS = frozenset(
    terms_of(
        "summary executive overview introduction background conclusion results financial financials highlights notes "
        "performance key figures numbers review update discussion analysis details report earnings operations outlook"
    )
)
OURSELVES = re.compile(r"\b(?:the Company|The Company|[Ww]e|[Oo]ur)\b")
# A name that the index does not know, and that is not written like a company's, but acts like one.
_ACTOR = re.compile(
    r"(?:^|, )(?P<name>[A-Z][\w&.-]*(?: [A-Z][\w&.-]*){0,3}) "
    r"(?:also )?(?:had|has|did|reported|reports|posted|said|says|announced|booked|earned|made|is an?|sells|makes)\b"
)


@dataclass(frozen=True, slots=True)
class Setting:
    company: Company | None = None
    author: Company | None = None  # the one in its title or its file's name, which "we" stands for
    title: str = ""
    headings: tuple[tuple[int, str], ...] = ()  # with their levels, the outermost first
    occasion: Period = NO_PERIOD  # the period that the whole draft reports on
    discussed: Period = NO_PERIOD  # the last that this paragraph has turned to
    previous: tuple[str, ...] = ()  # this paragraph's last sentences, the nearest first
    section: frozenset[str] = frozenset()  # what a subheading narrows its figures to: "Europe"
    on_company: bool = True  # the sentence before was about the company as a whole
    before: Setting | None = field(default=None, compare=False)  # that of the sentence before

    @property
    def periods(self) -> tuple[Period, ...]:
        """The draft's, and then its headings'."""
        named = (self.occasion, *(period_of(heading) for _, heading in self.headings))
        return tuple(period for period in named if period and period != NOW)

    def subject(self, sentence: str, mentions: list[Mention], before: int) -> Company | None:
        """Whose figure stands at `before`. A stranger named in passing, such as a customer, does not take it over."""
        ours = max((found.start() for found in OURSELVES.finditer(sentence, 0, before)), default=-1)
        for mention in reversed([mention for mention in mentions if ours < mention.start < before]):
            if mention.company.documents or _opens_clause(sentence, mention):
                return mention.company
        if ours >= 0:
            return self.author or (self.company if sentence[ours] in "Tt" else None)
        is_passing = (
            self.company and not self.company.documents and not re.search(r"\b(?:[Ii]ts?|[Tt]heir)\b", sentence)
        )
        known = next((mention.company for mention in mentions if mention.company.documents), None)
        return (self.author if is_passing else self.company) or known


def opening_of(uri: str | None, companies: Companies) -> Setting:
    """What a file's name, such as acme_2023.md, sets before the first line."""
    name = re.sub(r"[\W_]+", " ", file_stem(uri or "")).title()
    company = next((mention.company for mention in companies.find(name) if mention.company.documents), None)
    period = period_of(file_stem(uri or ""))
    return Setting(company, company, occasion=period if period.year and (period.quarter or period.month) else NO_PERIOD)


def walk(text: str, companies: Companies, opening: Setting) -> Iterator[tuple[int, int, Setting]]:
    """Each sentence's start and end, with what was set before it."""
    setting, reached = opening, 0
    for nth, (start, end) in enumerate(sentence_spans(text)):
        sentence = text[start:end][:LONGEST_SENTENCE]
        is_item = text[start] in "-*•" and "\n" in text[reached:start]
        if is_item or text.count("\n", reached, start) > 1:
            lead_in = setting.previous[-1:] if setting.previous and setting.previous[-1].endswith(":") else ()
            if not (is_item or text[start] in "-*•|") or not lead_in:
                setting = replace(setting, discussed=NO_PERIOD, previous=(), on_company=not setting.section)
            else:
                setting = replace(setting, discussed=main_period(lead_in[0]), previous=lead_in)
        yield start, end, setting
        if nth <= _DATE_LINES and not setting.occasion.year and (date := _date_line(text, start, end)):
            setting = replace(setting, occasion=date if not setting.occasion else _in_year(setting.occasion, date))
        if _is_heading(text, start, end):
            setting = _under(sentence, setting, not reached, companies)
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
        is_a_noun = " " not in name and (name == "Management" or any(map(synonyms_of, terms_of(name))))  # "Customers"
        if all(token.kind is Kind.CONTENT for token in tokenize(name, ())) and not is_a_noun:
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
    longest = _LONGEST_PLAIN_HEADING * (1 if start else 2)
    return alone and line[-1] not in ".!?,;:|" and line[0] not in "-•*|" and line.count(" ") < longest


def _date_line(text: str, start: int, end: int) -> Period | None:
    """ "14 July 2026", or "For the quarter ended 30 June 2026", on a line of its own."""
    line = text[start:end]
    period = period_of(line) if len(line) < 90 and line[0] != "#" and line[-1] not in ".!?|" else NO_PERIOD
    return period if period.year and text[end : end + 1] in ("\n", "\r") else None


def _in_year(period: Period, date: Period) -> Period:
    """A paper on "Q4" that is dated January reports on the year before."""
    last = period.month or 3 * (period.quarter or 0)
    if not last or not date.year:
        return date
    return replace(period, year=date.year - (last > (date.month or 12) + 2))


@lru_cache(maxsize=4096)
def _under(line: str, above: Setting, is_first: bool, companies: Companies) -> Setting:
    heading = line.lstrip("# ")[:_LONGEST_HEADING]
    level = len(line) - len(line.lstrip("#")) or 2
    mentions = companies.find(heading) or companies.opening(heading)
    known = next((mention.company for mention in mentions if mention.company.documents), None)
    company = known or companies.named(heading) or next((mention.company for mention in mentions), None)
    period = period_of(heading)
    if is_first or (level == 1 and (company or period.year or not above.title)):
        if not period.year and above.occasion.year:
            period = _in_year(period, above.occasion) if period else above.occasion
        return Setting(company or above.author, company or above.author, heading, occasion=period)
    names = {term for name in (*company.names, *company.tickers) for term in terms_of(name)} if company else set()
    words = {term for token in tokenize(heading, ()) if token.kind is Kind.CONTENT for term in token.terms}
    section = frozenset(words - names - GENERAL_HEADINGS)
    outer = tuple(one for one in above.headings if one[0] < level)
    section |= above.section if outer else frozenset()
    company = (
        company if known or (company and company.documents) else above.author or (None if section else above.company)
    )
    headings = (*outer, (level, heading))
    return Setting(
        company, above.author, above.title, headings, above.occasion, section=section, on_company=not section
    )


@lru_cache(maxsize=32768)
def _after(sentence: str, setting: Setting, companies: Companies) -> Setting:
    mentions = mentions_in(sentence, companies)
    return replace(
        setting,
        company=setting.subject(sentence, mentions, mentions[0].end if mentions else len(sentence)),
        discussed=main_period(sentence) or setting.discussed,
        previous=(sentence, *setting.previous[:1]),
        on_company=_is_on_company(sentence, mentions, setting.on_company),
        before=replace(setting, before=None),
    )


def _is_on_company(sentence: str, mentions: list[Mention], was: bool) -> bool:
    """False after "Services had a good year" or "We compete with Acme": a bare "revenue" may then be anyone's."""
    if mentions:
        return not OURSELVES.search(sentence, 0, mentions[0].start)
    subject = next((t for t in tokenize(sentence, ()) if t.terms or t.kind is Kind.VERB), None)
    return was and (subject is None or subject.kind is not Kind.CONTENT)
