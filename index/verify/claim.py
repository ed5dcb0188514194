"""A figure of the draft, or the place for one, with everything that the draft says it is of."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from truenib.index.language.periods import Period
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.statement import Statement, read_open_statement, read_statements
from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies, Company, Mention
from truenib.index.verify.setting import LONGEST_SENTENCE, Setting, mentions_in

_MOST_FIGURES = 40
_WHOLE_COMPANY = re.compile(r"\b(?:its?|their|our|we|total|consolidated|company|group|firm)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: str  # with a pronoun in place of the company, so that its name is not taken for a qualifier
    statement: Statement
    company: Company | None
    period: Period
    setting: Setting
    is_open: bool = False  # the figure is still to be written

    @property
    def has_sign(self) -> bool:
        return bool(self.statement.measure and self.statement.measure.has_sign)

    @property
    def names(self) -> frozenset[str]:
        """The terms that name its company."""
        return _name_terms((*self.company.names, *self.company.tickers)) if self.company else frozenset()

    @property
    def may_be_a_part(self) -> bool:
        """A bare "revenue was" under a segment's heading, or after a sentence on one, may not mean the total."""
        return not self.setting.on_company and not _WHOLE_COMPANY.search(self.sentence)


def is_prose(sentence: str) -> bool:
    """A longer sentence, or one with more figures, is data: reading it would be slow, and of no use."""
    return len(sentence) <= LONGEST_SENTENCE and len(find_figures(sentence)) <= _MOST_FIGURES


def read_claims(sentence: str, setting: Setting, companies: Companies) -> list[Claim]:
    mentions = mentions_in(sentence, companies)
    masked = _masked(sentence, mentions)
    return [
        _claim(masked, statement, setting.subject(sentence, mentions, statement.figure.start), setting)
        for statement in read_statements(masked)
    ]


def read_open_claim(lead: str, setting: Setting, companies: Companies) -> Claim:
    mentions = mentions_in(lead, companies)
    masked = _masked(lead, mentions)
    claim = _claim(masked, read_open_statement(masked), setting.subject(lead, mentions, len(lead)), setting)
    return replace(claim, is_open=True)


def resolved_period(statement: Statement, outer: Period) -> Period:
    """A forecast is not about the period under discussion, and may not be about its year."""
    if statement.forecast:
        return statement.period
    period = statement.period.within(outer)
    if statement.role is Role.BASE and not statement.period:
        return Period(years_back=1).within(outer)
    return period


def _claim(sentence: str, statement: Statement, company: Company | None, setting: Setting) -> Claim:
    return Claim(sentence, statement, company, resolved_period(statement, setting.period), setting)


def _masked(sentence: str, mentions: list[Mention]) -> str:
    for mention in mentions:
        if mention.company.documents:
            name = sentence[mention.start : mention.end]
            pronoun = "its" if re.search(r"['’]s?$", name) else "it"
            stand_in = pronoun.rjust(len(name)) if len(name) >= len(pronoun) else " " * len(name)
            sentence = sentence[: mention.start] + stand_in + sentence[mention.end :]
    return sentence


@lru_cache(maxsize=256)
def _name_terms(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(terms_of(" ".join(names)))
