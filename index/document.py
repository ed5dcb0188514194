"""What every reader produces and the store keeps: a document, cut into passages that stand alone."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reading:
    """One value of a table row or a filing, with what the source says it is a value of."""

    label: str  # "Net sales, Americas"
    column: str  # the period in words, with any other heading: "fiscal 2023", "Three months ended July 1, 2023"
    value: float  # signed, with the scale applied
    step: float  # what one unit of the last printed digit is worth
    unit: str  # an ISO currency code, "%", "shares", or "" when the source does not say
    start: str | None = None  # ISO dates, where the source gives them; a balance has only an end
    end: str | None = None
    concept: str | None = None  # the XBRL tag
    restated_from: float | None = None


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


@dataclass(frozen=True, slots=True)
class Document:
    uri: str
    title: str
    passages: tuple[Passage, ...]
    date: str | None = None
    company: str | None = None  # only where the format states it
    tickers: tuple[str, ...] = ()


class SourceError(Exception):
    """A file, page or filing cannot be read. The message gives the cause; the caller names the source."""
