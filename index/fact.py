"""A fact as users see it: a snippet and where it comes from."""

from __future__ import annotations

from dataclasses import dataclass

LONGEST_FACT = 500


@dataclass(frozen=True, slots=True)
class Source:
    uri: str
    title: str
    date: str | None = None  # ISO 8601
    line: int | None = None  # 1-based, in a text file
    page: int | None = None
    cell: str | None = None
    ocr: bool = False


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    source: Source
