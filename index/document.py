"""What every reader produces and the store keeps: a document, cut into passages that stand alone."""

from __future__ import annotations

from dataclasses import dataclass, field

from truenib.index.facts.export import Export
from truenib.index.facts.reading import Reading


@dataclass(frozen=True, slots=True)
class Passage:
    text: str  # at most LONGEST_FACT characters
    heading: str = ""  # the section or table that it stands under
    line: int | None = None
    page: int | None = None
    cell: str | None = None
    ocr: bool = False
    readings: tuple[Reading, ...] = ()
    # Set where a passage is cited apart from its document, as a value is to the filing that reports it.
    uri: str | None = None
    title: str | None = None
    date: str | None = None

    @property
    def is_tabular(self) -> bool:
        """A row of a table or a filed value, as against a sentence, whose readings have spans."""
        return any(reading.span is None for reading in self.readings)


@dataclass(frozen=True, slots=True)
class Document:
    uri: str
    title: str
    passages: tuple[Passage, ...]
    date: str | None = None
    company: str | None = None  # only where the format states it
    tickers: tuple[str, ...] = ()
    # Not in the repr, which is a fetched document's fingerprint and would abridge the arrays.
    exports: tuple[Export, ...] = field(default=(), repr=False, compare=False)


class SourceError(Exception):
    """A file, page or filing cannot be read. The message gives the cause; the caller names the source."""
