"""What the store gives back."""

from __future__ import annotations

from dataclasses import dataclass

from truenib.index.document import Passage
from truenib.index.fact import Fact, Source


class StoreError(Exception):
    """The index cannot be read or changed."""

    def __init__(self, found: str, remedy: str) -> None:
        super().__init__(f"{found}. {remedy}")
        self.found, self.remedy = found, remedy


@dataclass(frozen=True, slots=True)
class Subject:
    """The company that a document is about, best name first. Empty where it is about none, or many."""

    names: tuple[str, ...] = ()
    tickers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Origin:
    """What the user asked to add, which may have brought many documents."""

    kind: str  # "path", "url", "public-url" (which may not lead to a private address), "company" or "upload"
    location: str
    depth: int = 0


@dataclass(frozen=True, slots=True)
class StoredDocument:
    id: int  # never used again: a changed source gets a new one
    uri: str
    title: str
    date: str | None
    names: tuple[str, ...]
    tickers: tuple[str, ...]
    passages: range
    origin: Origin
    added: str
    records: int = 0  # the rows of its long exports, which are not among its passages

    @property
    def facts(self) -> int:
        return len(self.passages) + self.records

    def to_json(self) -> dict[str, str | int]:
        return {"uri": self.uri, "title": self.title, "facts": self.facts, "added": self.added}


@dataclass(frozen=True, slots=True)
class StoredPassage:
    id: int
    document: int
    passage: Passage
    terms: str
    context: str  # the terms of its heading and of its document's title
    series: str | None  # the measure, where a filer reports it for one period after another


@dataclass(frozen=True, slots=True)
class Hit:
    id: int
    passage: Passage
    document: StoredDocument
    score: float = 0.0

    @property
    def fact(self) -> Fact:
        passage, document = self.passage, self.document
        uri, title, date = passage.uri or document.uri, passage.title or document.title, passage.date or document.date
        return Fact(passage.text, Source(uri, title, date, passage.line, passage.page, passage.cell, passage.ocr))
