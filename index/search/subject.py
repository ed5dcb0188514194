"""Which company a document is about, from its title and from what it calls itself."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice

from truenib.index.document import Document
from truenib.index.facts.dating import file_stem
from truenib.index.language.companies import (
    NAME,
    NOT_NAMES,
    POSSESSIVE,
    is_distinctive,
    name_keys,
    name_words,
    squashed,
)
from truenib.index.store.records import Subject

PASSAGES_READ = 600
OPENING = 3000  # characters

# What follows the company in the title of a report.
_REPORT = re.compile(
    r"\b(?:(?:19|20)\d\d|Q[1-4]\b|[1-4]Q|H[12]\b|FY|(?:10-?[KQ]|8-?K|20-?F)\b|(?:fiscal|annual|quarter(?:ly)?|earnings"
    r"|results|reports?|announces|first|second|third|fourth|financials?|investor|shareholders?|form)\b)",
    re.IGNORECASE,
)
_TICKER = r"[A-Z]{1,5}(?:[.-][A-Z]{1,2})?"
_LISTING = re.compile(rf"\s*\([^()]{{0,30}}?(?i:NYSE|Nasdaq|LSE|TSX|ASX|OTC)[\w ]{{0,24}}: ?({_TICKER})\b")
_DEFINED_AS_SELF = re.compile(
    r"""[^().“"]{0,70}\((?:[^()]{0,120}[“"])?(?:[Tt]he )?[“"]?(?:Company|Group|[Ww]e)\b[,.]?\s?[”")]"""
    r"|\s*\(Exact name of"
)
_SPOKEN_OF_AS_SELF = re.compile(r"\b(?:(?:[Ww]elcome to|behalf of|interest in|About)(?: the)?|[Aa]t|for) $")
_SPACING = "(?:[ '’.-]| & | and )?"


@dataclass
class _Evidence:
    spellings: Counter[str] = field(default_factory=Counter)
    marked: int = 0  # by a legal form or a possessive
    legal: bool = False
    is_self: bool = False
    ticker: str | None = None

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]

    @property
    def weight(self) -> int:
        return self.spellings.total() + 3 * self.marked + 20 * self.is_self


def subject_of(document: Document) -> Subject:
    if document.company:
        return Subject((document.company,), document.tickers)
    text = _text_of(document)
    found = sorted(_names_in(text).values(), key=lambda evidence: -evidence.weight)
    titles = [document.title.replace("_", " "), file_stem(document.uri)]
    leads = [title[: report.start()].strip(" -–—:,|") for title in titles if (report := _REPORT.search(title))]
    ticker = next((lead for lead in leads if re.fullmatch(_TICKER, lead)), None)
    best = next((evidence for evidence in found if _is_subject(evidence, ticker, titles, leads)), None)
    if best is None:
        if ticker:
            return Subject((), (ticker,))
        return Subject(tuple(filter(None, (_as_proper_name(lead, text) for lead in leads)))[:1])
    # "Agilent" and "Agilent Technologies, Inc." are one company. The full name goes first.
    words = name_words(best.name)
    same = [e for e in found if e is best or _is_same_company(e, words)]
    same.sort(key=lambda evidence: (not evidence.is_self, not evidence.legal))
    tickers = dict.fromkeys(filter(None, [*(evidence.ticker for evidence in same), ticker]))
    return Subject(tuple(evidence.name for evidence in same[:3]), tuple(tickers))


def _text_of(document: Document) -> str:
    lines, heading = [document.title], ""
    for passage in islice((p for p in document.passages if not p.is_tabular), PASSAGES_READ):
        if passage.heading != heading:
            lines.append(heading := passage.heading)
        lines.append(passage.text)
    return "\n".join(lines)


def _names_in(text: str) -> dict[str, _Evidence]:
    found: dict[str, _Evidence] = defaultdict(_Evidence)
    for match in NAME.finditer(text):
        words = match["name"].split()
        while words and words[0].lower() in NOT_NAMES:
            del words[0]
        is_self = bool(match["form"] and _DEFINED_AS_SELF.match(text, match.end()))
        if len(name := " ".join(words)) < 2:
            continue
        name += match["form"] or ""
        evidence = found["".join(name_words(name))]
        evidence.spellings[name] += 3 if match["form"] else 1
        evidence.legal |= bool(match["form"])
        welcomed = _SPOKEN_OF_AS_SELF.search(text, max(0, match.start() - 20), match.start())
        evidence.marked += bool(
            match["form"] or match["possessive"] or welcomed or text.startswith(" team", match.end())
        )
        evidence.is_self |= is_self
        if match.start() < OPENING and (listing := _LISTING.match(text, match.end())):
            evidence.ticker = listing[1]
            evidence.marked += 1
    return found


def _is_subject(evidence: _Evidence, ticker: str | None, titles: list[str], leads: list[str]) -> bool:
    if evidence.weight < 3 or not (keys := name_keys(evidence.name))[0]:
        return False
    if evidence.is_self or (evidence.ticker and (leads or evidence.ticker == ticker)):
        return True
    if ticker:
        return evidence.marked > 0 and _abbreviates(ticker, evidence.name)
    return evidence.legal and any("".join(name_words(title)).startswith(keys[-1]) for title in titles)


def _as_proper_name(lead: str, text: str) -> str | None:
    """How the text spells the start of its title, if as a company: "bestbuy 2023" names one, "Sales 2023" does not."""
    key = "".join(name_words(lead))
    if not 2 < len(key) < 40 or key in NOT_NAMES:
        return None
    body = text.partition("\n")[2]
    spellings = Counter(re.findall(rf"\b{_SPACING.join(key)}\b", body, re.IGNORECASE))
    proper = Counter({spelling: count for spelling, count in spellings.items() if not spelling.islower()})
    if proper.total() <= 0.8 * spellings.total():
        return None
    name = proper.most_common(1)[0][0]
    return name if re.search(rf"{re.escape(name)}{POSSESSIVE}|\b[Tt]he [Cc]ompany\b", body) else None


def _is_same_company(evidence: _Evidence, words: list[str]) -> bool:
    other = name_words(evidence.name)
    if not other or not evidence.marked:
        return False
    if len(other) < len(words):
        return other == words[: len(other)] and (len(other) > 1 or is_distinctive(other[0]))
    return other[: len(words)] == words and (evidence.is_self or "".join(words) in name_keys(evidence.name))


def _abbreviates(ticker: str, name: str) -> bool:
    """Whether the ticker's letters stand in the name, in order. A fifth letter or a suffix only marks a class."""
    if name.isupper() and len(name) <= len(ticker) + 1:  # another abbreviation, such as EPS
        return False
    letters, name = re.split(r"[.-]", ticker.lower())[0][:4], squashed(name)
    rest = iter(name[1:])
    in_order = name.startswith(letters[0]) and all(letter in rest for letter in letters[1:])
    return in_order or (len(letters) > 2 and letters in name)
