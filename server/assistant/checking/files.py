"""Checks a file on this machine. This reads the disk: never pass it a path from a client."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from truenib.index.document import SourceError
from truenib.index.language.sentences import sentence_at
from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking.checker import Checker
from truenib.server.assistant.errors import TruenibError

if TYPE_CHECKING:
    from truenib.server.assistant.checking.file_text import FileText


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
        opening = {"text": self.finding.text, "verdict": self.finding.verdict.value}  # `add` knows a report by these
        return {**opening, **self.finding.to_json(), "sentence": self.before + self.finding.text + self.after, **places}


def check_file(checker: Checker, path: Path, progress: Callable[[float], None] = lambda _: None) -> list[PlacedFinding]:
    """A finding for every figure, dismissed or not. `progress` hears the share done."""
    return check_text(checker, text_of(path), path.resolve().as_uri(), progress)


def text_of(path: Path) -> FileText:
    from truenib.index.readers import read_draft
    from truenib.server.assistant.checking.file_text import FileText

    try:
        return FileText(read_draft(path))
    except SourceError as error:
        raise TruenibError(f"Cannot check {path}: {error}.") from error


def check_text(checker: Checker, file: FileText, uri: str, progress: Callable[[float], None]) -> list[PlacedFinding]:
    text, placed = file.printed, []
    for finding in checker.figures(file.checked, uri, lambda at: progress(at / (len(text) or 1))):
        paragraph, first = file.paragraph_at(finding.start)
        line, page = paragraph.line_at(finding.start - first), paragraph.page_at(finding.start - first)
        start, end = sentence_at(file.checked, finding.start)
        before, after = text[max(start, first) : finding.start], text[finding.end : end]
        placed.append(
            PlacedFinding(replace(finding, text=text[finding.start : finding.end]), before, after, line, page)
        )
    return placed
