"""The companies that the index knows, and where a text names one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from truenib.index.language.companies import (
    DESCRIPTORS,
    LEGAL_FORM,
    NAME,
    NOT_NAMES,
    POSSESSIVE,
    WORD,
    is_distinctive,
    name_keys,
    name_words,
    squashed,
)
from truenib.index.store.records import StoredDocument

LONGEST_NAME = 8  # words

_WORD = re.compile(WORD)
_ENDING = re.compile(rf"(?:['’]s(?={LEGAL_FORM}))?{LEGAL_FORM}*{POSSESSIVE}?")
_BETWEEN_WORDS = re.compile(r"(?:['’]s|[.,])? (?:& )?")
# A short ticker is also a word or an initial, so it counts only where it stands as tickers do.
_BEFORE_TICKER = re.compile(r"(?:\$|(?:NYSE|(?i:Nasdaq)): ?)$")
_AFTER_TICKER = re.compile(r"['’]s\b| (?:Q[1-4]|FY|fiscal|(?:19|20)\d\d|10-[KQ])")


@dataclass(frozen=True, slots=True)
class Company:
    name: str
    tickers: tuple[str, ...] = ()
    names: tuple[str, ...] = field(default=(), compare=False)
    documents: tuple[int, ...] = field(default=(), compare=False)  # those about it; none if it is unknown


@dataclass(frozen=True, slots=True)
class Mention:
    company: Company
    start: int
    end: int


class Companies:
    def __init__(self, documents: Iterable[StoredDocument]) -> None:
        self._by_document: dict[int, Company] = {}
        self._by_ticker: dict[str, Company] = {}
        self._by_name: dict[str, Company] = {}
        short: dict[str, set[Company]] = defaultdict(set)
        first_words: dict[str, set[Company]] = defaultdict(set)
        for company in map(_company, _grouped(documents)):
            self._by_document.update(dict.fromkeys(company.documents, company))
            self._by_ticker.update(dict.fromkeys(company.tickers, company))
            for name in company.names:
                full, *shorter = name_keys(name)
                self._by_name[full] = company
                for key in shorter:
                    short[key].add(company)
                if (words := name_words(name)) and is_distinctive(words[0]):
                    first_words[words[0]].add(company)
        self._by_name = _unambiguous(short) | self._by_name
        self._by_name.pop("", None)
        self._by_first_word = _unambiguous(first_words)

    def of(self, document: StoredDocument) -> Company | None:
        return self._by_document.get(document.id)

    def named(self, text: str) -> Company | None:
        """The company whose name or ticker is the whole of a text, in any case."""
        text = re.sub(rf"{POSSESSIVE}?$", "", text.strip(" \t\n#$:*"))
        key = "".join(name_words(text))
        return self._by_name.get(key) or self._by_ticker.get(text.upper()) or self._by_first_word.get(key)

    def opening(self, text: str) -> list[Mention]:
        """The company that a search begins with, for people type "costco revenue" too."""
        for word in reversed(list(islice(_WORD.finditer(text), 3))):
            if company := self._by_name.get("".join(name_words(text[: word.end()]))):
                return [Mention(company, 0, word.end())]
        return []

    @staticmethod
    def unknown(name: str) -> list[Company]:
        return [Company(name, names=(name,))]

    def find(self, text: str) -> list[Mention]:
        """Every company that the text names, in order: those of the index, and others that are written like one."""
        known = list(self._known(text))
        others = [other for other in _company_like(text) if not self._is_covered(other, known, text)]
        # "Apple Hospitality Inc." is not Apple.
        known = [one for one in known if not any(other.start < one.end and one.start < other.end for other in others)]
        return sorted(known + others, key=lambda mention: mention.start)

    def _known(self, text: str) -> Iterator[Mention]:
        words, reached = list(_WORD.finditer(text)), 0
        for position, word in enumerate(words):
            if word.start() < reached or word[0].islower():
                continue
            found = self._name_at(text, words[position : position + LONGEST_NAME]) or self._short_form_at(text, word)
            if found:
                company, end = found
                ending = _ENDING.match(text, end)
                reached = ending.end() if ending else end
                yield Mention(company, word.start(), reached)

    def _name_at(self, text: str, words: list[re.Match[str]]) -> tuple[Company, int] | None:
        key, end, longest = "", words[0].start(), None
        for word in words:
            if word[0] == "s" and text[end] in "'’":  # McDonald's
                key += "s"
            elif key and not _BETWEEN_WORDS.fullmatch(text, end, word.start()):
                break
            elif word[0].lower() not in ("and", "the"):
                key += squashed(word[0])
            elif not key:
                break
            end = word.end()
            if (company := self._by_name.get(key)) and (not word[0].islower() or word[0] == "s"):
                longest = company, end
        return longest

    def _short_form_at(self, text: str, word: re.Match[str]) -> tuple[Company, int] | None:
        start, end = word.span()
        if company := self._by_ticker.get(word[0]):
            line_start = text.rfind("\n", max(0, start - 8), start) + 1
            alone = not text[line_start:start][-8:].strip("# (") and text[end : end + 1] in ("", "\n", ":", ")")
            marked = _BEFORE_TICKER.search(text, max(0, start - 8), start) or _AFTER_TICKER.match(text, end)
            if len(word[0]) > 1 or alone or marked:
                return company, end
        if company := self._by_first_word.get(squashed(word[0])):
            name = NAME.match(text, start)
            if name and (name["name"] == word[0] or _AFTER_TICKER.match(text, end)):
                return company, end
        return None

    @staticmethod
    def _is_covered(other: Mention, known: list[Mention], text: str) -> bool:
        """Whether a name that looks like a company's is just a known one, perhaps at greater length."""
        for one in known:
            if one.start < other.end and other.start < one.end:
                rest = name_words(re.sub(rf"{POSSESSIVE}$", "", text[one.end : other.end]))
                if DESCRIPTORS.issuperset(rest) or not NOT_NAMES.isdisjoint(rest):  # "Apple CEO Tim Cook's"
                    return True
        return False


def _company_like(text: str) -> Iterator[Mention]:
    for match in NAME.finditer(text):
        if not (match["form"] or match["possessive"]):
            continue
        words = list(_WORD.finditer(text, *match.span("name")))
        first = next((word for word in words if not _is_ordinary(word[0])), None)
        if first and not (_is_ordinary(words[-1][0]) and not match["form"]):
            name = text[first.start() : match.end("form" if match["form"] else "name")]
            yield Mention(Company(name, names=(name,)), first.start(), match.end())


def _is_ordinary(word: str) -> bool:
    return word.lower() in NOT_NAMES or bool(re.fullmatch(r"[QH]\d|\dQ|FY\d*", word))


def _grouped(documents: Iterable[StoredDocument]) -> list[list[StoredDocument]]:
    """Documents about one company share a ticker, or a name where their tickers do not differ."""
    alike: dict[tuple[tuple[str, ...], tuple[str, ...]], list[StoredDocument]] = defaultdict(list)
    for document in documents:
        if document.names or document.tickers:
            alike[document.tickers, document.names].append(document)
    groups: list[list[StoredDocument]] = []
    by_key: dict[str, list[StoredDocument]] = {}
    for (tickers, names), members in sorted(alike.items(), key=lambda item: not item[0][0]):
        symbols = [f"${ticker}" for ticker in tickers]
        keys = [key for name in names for key in name_keys(name)]
        group = next((by_key[key] for key in symbols or keys if key in by_key), None)
        if group is None:
            groups.append(group := [])
        group += members
        for key in symbols + keys:
            by_key.setdefault(key, group)
    return groups


def _company(documents: list[StoredDocument]) -> Company:
    names = tuple(dict.fromkeys(name for document in documents for name in document.names))
    tickers = tuple(dict.fromkeys(ticker for document in documents for ticker in document.tickers))
    return Company((names + tickers)[0], tickers, names, tuple(document.id for document in documents))


def _unambiguous(candidates: dict[str, set[Company]]) -> dict[str, Company]:
    return {key: next(iter(companies)) for key, companies in candidates.items() if len(companies) == 1}
