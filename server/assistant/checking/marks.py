"""What a writer has said of their figures: dismissals and confirmations. Only digests are kept, never the words."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from truenib.index.verify.finding import Finding, Option, Ties, Verdict
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import write_secret

FILE_NAME = "own-figures"
_HEADER, _HEADER_1 = "truenib own figures 2", "truenib own figures 1"


@dataclass(slots=True)
class Marks:
    dismissed: set[str] = field(default_factory=set)
    cells: dict[str, str] = field(default_factory=dict)  # by a finding's subject
    rows: dict[str, str] = field(default_factory=dict)  # by a finding's wording
    format_1: set[str] = field(default_factory=set)  # dismissals whose figures have not been seen again yet

    @property
    def ties(self) -> Ties:
        return Ties(frozenset(self.cells.items()), frozenset(self.rows.items()))

    def is_dismissed(self, finding: Finding) -> bool:
        return _digest(finding.verdict, finding.key) in self.dismissed

    def dismiss(self, key: str, verdict: Verdict) -> None:
        self.dismissed.add(_digest(verdict, key))

    def confirm(self, finding: Finding, option: Option) -> None:
        if finding.subject and option.cell_id:
            self.cells[finding.subject] = option.cell_id
        if finding.wording and option.row_id:
            self.rows[finding.wording] = option.row_id

    def undo(self, finding: Finding) -> None:
        """Takes back the figure's dismissal, or if it has none, its confirmation."""
        if finding.dismissed:
            self.dismissed -= {_digest(verdict, finding.key) for verdict in Verdict}
        else:
            self.cells.pop(finding.subject, None)
            self.rows.pop(finding.wording, None)


class MarkStore:
    """One writer's file, which a server, its replicas and the command line may all use at once."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def read(self) -> Marks:
        try:
            header, _, body = self._file.read_text("utf-8", "replace").partition("\n")
        except FileNotFoundError:
            return Marks()
        if header in (_HEADER_1, ""):
            return Marks(format_1=set(body.split()))
        if header != _HEADER:
            raise TruenibError(f"{self._file} was written by another version of truenib.")
        try:
            kept = json.loads(body)
            return Marks(set(kept["dismissed"]), dict(kept["cells"]), dict(kept["rows"]), set(kept["format_1"]))
        except (ValueError, KeyError, TypeError) as error:
            raise TruenibError(f"{self._file} is damaged. Delete it to start again without your marks.") from error

    @contextmanager
    def changing(self) -> Iterator[Marks]:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            yield (marks := self.read())
            lists = {"dismissed": sorted(marks.dismissed), "format_1": sorted(marks.format_1)}
            body = json.dumps({"cells": marks.cells, "rows": marks.rows, **lists}, indent=1)
            write_secret(self._file, f"{_HEADER}\n{body}\n")


def _digest(verdict: Verdict, key: str) -> str:
    """The verdict is part of it, so that dismissing a hint does not silence a source that later contradicts it."""
    return hashlib.sha256(f"{verdict}\n{key}".encode(errors="replace")).hexdigest()[:32]
