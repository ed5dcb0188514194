"""Checks a file on this machine. This reads the disk: never pass it a path from a client."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from truenib.index.document import SourceError
from truenib.index.language.sentences import sentence_at
from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.errors import TruenibError


@dataclass(frozen=True, slots=True)
class PlacedFinding:
    finding: Finding
    before: str  # the rest of its sentence
    after: str
    line: int | None
    page: int | None

    @property
    def place(self) -> str:
        return f"page {self.page}" if self.page else f"line {self.line}" if self.line else ""

    def to_json(self) -> dict[str, Any]:
        places = {name: value for name, value in (("line", self.line), ("page", self.page)) if value}
        return {**self.finding.to_json(), "sentence": self.before + self.finding.text + self.after, **places}


def check_file(checker: Checker, path: Path, progress: Callable[[float], None]) -> list[PlacedFinding]:
    """`progress` hears the share done."""
    from truenib.index.readers import read_prose

    try:
        paragraphs = read_prose(path, tables=True)
    except SourceError as error:
        raise TruenibError(f"Cannot check {path}: {error}.") from error
    marks = [("## " if nth else "# ") if paragraph.heading else "" for nth, paragraph in enumerate(paragraphs)]
    blocks = [f"{mark}{paragraph.text}\n\n" for mark, paragraph in zip(marks, paragraphs, strict=True)]
    text, starts = "".join(blocks), list(accumulate(map(len, blocks), initial=0))
    placed = []
    for finding in checker.check(text, path.resolve().as_uri(), lambda offset: progress(offset / len(text))):
        nth = bisect_right(starts, finding.start) - 1
        paragraph, first = paragraphs[nth], starts[nth] + len(marks[nth])
        line, page = paragraph.line_at(finding.start - first), paragraph.page_at(finding.start - first)
        start, end = sentence_at(text, finding.start)
        before, after = text[max(start, first) : finding.start], text[finding.end : end]
        placed.append(PlacedFinding(finding, before, after, line, page))
    return placed
