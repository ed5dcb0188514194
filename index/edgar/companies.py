"""The SEC's list of listed companies: finding one by ticker or name, and noticing one in a sentence."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from truenib.index.document import SourceError
from truenib.index.language.companies import LONG_NAME, name_words

LIST_FILE = "company_tickers.json"

_STATE = re.compile(r" ?[/\\] ?[A-Za-z]{2,3}[/\\]?$")  # "COSTCO WHOLESALE CORP /NEW"
_TICKER = re.compile(r"(?:\b(?:NYSE|N(?:asdaq|ASDAQ)): ?|(?<!\w)\$)([A-Z]{1,5}(?:[.-][A-Z])?)\b")
_OPENING_WORDS = re.compile(r"(?:(?:The|In|At|For|And|But|As|With|Our|This|That|While|Unlike|Like|When|\d+)(?: |$))*")


@dataclass(frozen=True, slots=True)
class Company:
    cik: int
    name: str
    tickers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    name: str  # what `Edgar.find` takes


class CompanyList:
    def __init__(self, data: bytes) -> None:
        tickers: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        try:
            for entry in json.loads(data).values():
                tickers[int(entry["cik_str"]), entry["title"]].append(entry["ticker"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SourceError("the SEC's list of companies is not in the expected format") from error
        companies = [Company(cik, readable_name(title), tuple(found)) for (cik, title), found in tickers.items()]
        self._by_ticker = {ticker: company for company in companies for ticker in company.tickers}
        self._by_name: defaultdict[str, list[Company]] = defaultdict(list)
        for company in companies:
            self._by_name[_key(company.name)].append(company)

    def with_ticker(self, ticker: str) -> Company | None:
        return self._by_ticker.get(ticker.upper().replace(".", "-"))

    def named(self, name: str) -> list[Company]:
        return self._by_name.get(_key(name), [])

    def find(self, wanted: str) -> Company:
        """Never guesses between companies: the error names them with their tickers."""
        listed = self.with_ticker(wanted)
        if listed and wanted.isupper():
            return listed
        begun = f"{_key(wanted)} "
        found = self.named(wanted) or [
            c for key, named in self._by_name.items() if key.startswith(begun) for c in named
        ]
        found = list(dict.fromkeys([*found, listed] if listed and not self.named(wanted) else found))
        if len(found) == 1:
            return found[0]
        if not found:
            raise SourceError("the SEC lists no company with this ticker or name")
        choices = ", ".join(f"{company.name} ({company.tickers[0]})" for company in found[:6])
        raise SourceError(f"several companies fit; give the ticker of one: {choices}")


def find_company_names(text: str, cache_dir: Path) -> list[Mention]:
    """Companies whose filings might be fetched. Fetches nothing.

    A legal form or a ticker with its exchange is taken at its word until the SEC's list has been downloaded. From
    then on the list decides, and a bare name counts too, unless it is one word that may only be opening a sentence.
    """
    known = saved_list(cache_dir)
    found = [Mention(*m.span(1), m[1]) for m in _TICKER.finditer(text) if not known or known.with_ticker(m[1])]
    for match in LONG_NAME.finditer(text):
        opening = _OPENING_WORDS.match(match["name"])
        start = match.start() + (opening.end() if opening else 0)
        name = text[start : match.end("form" if match["form"] else "name")]
        if start >= match.end("name") or any(other.start < match.end() and start < other.end for other in found):
            continue
        opens_sentence = text[:start].rstrip()[-1:] in ".!?#:" and name == match[0] != text.strip()
        if not match["form"] and (not known or (" " not in name and (opens_sentence or len(name) < 4))):
            continue
        if _key(name) and (not known or known.named(name)):
            found.append(Mention(start, start + len(name), name))
    return sorted(found, key=lambda mention: mention.start)


def saved_list(cache_dir: Path) -> CompanyList | None:
    path = cache_dir / LIST_FILE
    try:
        return _load(path, path.stat().st_mtime_ns)
    except (OSError, SourceError):
        return None


@lru_cache(maxsize=1)
def _load(path: Path, modified: int) -> CompanyList:
    return CompanyList(path.read_bytes())


def readable_name(name: str) -> str:
    """EDGAR has many names in capitals. Short words stay so, being mostly initials: "CVS Health Corp"."""
    name = _STATE.sub("", " ".join(name.split()))
    if not name.isupper():
        return name
    return re.sub(
        r"\b(?:[A-Z]{4,}|INC|CO|COM|LTD|THE|AND|OF|NEW|AIR|OIL|GAS)\b(?:'S)?", lambda w: w[0].capitalize(), name
    )


def _key(name: str) -> str:
    words = name_words(name.replace("-", " "))
    while len(words) > 1 and words[-1] in ("holding", "holdings", "group", "com"):
        words.pop()
    return " ".join(words)
