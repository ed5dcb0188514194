"""A figure of the draft, or the place for one, with everything that the draft says it is of."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from truenib.index.language.attribution import Dating, Origin
from truenib.index.language.companies import without_legal_form
from truenib.index.language.figure import Figure
from truenib.index.language.periods import NO_PERIOD, NOW
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.statement import MOST_FIGURES, Statement, read_draft_statements, read_open_statement
from truenib.index.language.tokens import Kind
from truenib.index.language.words import terms_of
from truenib.index.search.companies import Companies, Company, Mention
from truenib.index.verify.setting import LONGEST_SENTENCE, Setting, mentions_in

_WHOLE_COMPANY = re.compile(r"\b(?:its?|their|our|we|total|consolidated|company|group|firm)\b", re.IGNORECASE)
_THIS_PERIOD = re.compile(r"\b(?:this|current) (?:month|quarter|half|year)\b", re.IGNORECASE)
_NEAR = 0.75


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: str  # with a pronoun in place of the company, so that its name is not taken for a qualifier
    statement: Statement
    company: Company | None
    setting: Setting
    is_open: bool = False  # the figure is still to be written

    @property
    def written(self) -> Figure | None:
        """None for a blank, and for a figure that is still to be typed."""
        return None if self.is_open or self.statement.figure.is_blank else self.statement.figure

    @property
    def datings(self) -> list[Dating]:
        """What its period may be, the likeliest first, each with all the periods that it is read within."""
        headings, discussed = self.setting.periods, self.setting.discussed
        is_quarterly = any(period.months == 3 for period in headings[-1:])
        if is_quarterly and discussed.months == 1 and any(t.period.months == 3 for t in self.statement.tokens):
            discussed = NO_PERIOD  # what is "higher than in Q2" is not the month that the paragraph had turned to
        found = []
        for origin, periods in self.statement.datings:
            if periods:
                # "A year earlier" counts from the paragraph's period, and "last year" from the draft's.
                leans = discussed and not periods[0].year and periods != (NOW,) and not discussed.is_relative
                leans = leans and not (periods[0].to_date or (headings and _THIS_PERIOD.search(self.sentence)))
                leans = leans and not (
                    periods[0].is_bare and [one.months for one in headings[-1:]] == [periods[0].months]
                )
                found += [Dating(origin, (*headings, discussed, *periods))] if leans else []
                found.append(Dating(origin, (*headings, *periods)))
            else:
                found += [Dating(Origin.PARAGRAPH, (*headings, discussed))] if discussed else []
                found += [Dating(Origin.HEADING, headings)] if headings or not discussed else []
        return found

    @property
    def neighbours(self) -> list[Claim]:
        """The other figures of its sentence."""
        statements, start = read_draft_statements(self.sentence), self.statement.figure.start
        return [replace(self, statement=one, is_open=False) for one in statements if one.figure.start != start]

    @property
    def has_sign(self) -> bool:
        """Accounts print a cost as negative and prose does not, so only some figures' signs mean anything."""
        statement = self.statement
        return statement.role is Role.CHANGE or bool(statement.measure and statement.measure.has_sign)

    @property
    def is_plain(self) -> bool:
        """One clause with one figure, so that there is no doubt which words belong to it."""
        statement = self.statement
        before = (token for token in statement.tokens if token.start < statement.figure.start)
        joints = (one.word for one in before if one.kind is Kind.BOUNDARY)
        is_a_part = statement.tokens[0].word == "of"  # "Of those offers, 5"
        return not (statement.others or is_a_part) and all(word in ",:-–—•()" for word in joints)

    @property
    def stranger(self) -> frozenset[str]:
        """The terms of its subject, if that is neither the writer's firm nor one that the index knows."""
        company = self.company
        if company is None or company.documents or company == self.setting.author:
            return frozenset()
        return name_terms(company.names) - frozenset(terms_of(self.setting.title))

    @property
    def may_be_a_part(self) -> bool:
        """A bare "revenue was" under a segment's heading, or after a sentence on one, may not mean the total."""
        return not self.setting.on_company and not _WHOLE_COMPANY.search(self.sentence)

    @property
    def naming(self) -> list[str]:
        """The terms that say what the figure is of."""
        statement = self.statement
        near = {term for term, closeness in statement.closeness.items() if closeness > _NEAR}
        return sorted(near | statement.qualifiers | statement.names)

    @property
    def wording(self) -> str:
        """A digest of those, which no other period or scenario changes."""
        return digest(*self.naming) if self.naming else ""

    @property
    def subject(self) -> str:
        """A digest of all that the figure is of, without its digits."""
        statement = self.statement
        said = self.naming or [token.word for token in statement.tokens]
        about = (
            self.company and self.company.name,
            statement.role.name,
            int(statement.scenario),
            statement.figure.kind,
        )
        return digest(*said, *sorted(self.setting.section), about, self.datings[0].periods)

    @property
    def identity(self) -> str:
        """A digest of that, and of the figure as it is written."""
        figure = self.statement.figure
        return digest(self.subject, figure.value, figure.unit, self.statement.trail)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def is_prose(sentence: str) -> bool:
    """A longer sentence, or one with more figures, is data: reading it would be slow, and of no use."""
    return len(sentence) <= LONGEST_SENTENCE and len(find_figures(sentence)) <= MOST_FIGURES


def read_claims(sentence: str, setting: Setting, companies: Companies) -> list[Claim]:
    mentions = mentions_in(sentence, companies)
    masked = _masked(sentence, mentions)
    return [
        Claim(masked, statement, setting.subject(sentence, mentions, statement.figure.start), setting)
        for statement in read_draft_statements(masked)
    ]


def read_open_claim(lead: str, setting: Setting, companies: Companies) -> Claim:
    mentions = mentions_in(lead, companies)
    masked = _masked(lead, mentions)
    claim = Claim(masked, read_open_statement(masked), setting.subject(lead, mentions, len(lead)), setting)
    return replace(claim, is_open=True)


def claims_before(claim: Claim, companies: Companies) -> list[Claim]:
    """The figures of the sentence before it, in its paragraph."""
    setting = claim.setting
    has_one = setting.previous and setting.before and is_prose(setting.previous[0])
    return (
        read_claims(" ".join(setting.previous[0].splitlines()), setting.before, companies)
        if has_one and setting.before
        else []
    )


@lru_cache(maxsize=256)
def name_terms(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(terms_of(" ".join(map(without_legal_form, names))))


def _masked(sentence: str, mentions: list[Mention]) -> str:
    for mention in mentions:
        if mention.company.documents:
            name = sentence[mention.start : mention.end]
            pronoun = "its" if re.search(r"['’]s?$", name) else "it"
            stand_in = pronoun.rjust(len(name)) if len(name) >= len(pronoun) else " " * len(name)
            sentence = sentence[: mention.start] + stand_in + sentence[mention.end :]
    return sentence
