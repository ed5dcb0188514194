"""The figures that the writer has called their own. Only digests are kept, never the draft's words."""

from __future__ import annotations

import hashlib
from pathlib import Path

from truenib.index.verify.finding import Finding
from truenib.server.assistant.errors import TruenibError

_HEADER = "truenib own figures 1"


class OwnFigures:
    def __init__(self, file: Path) -> None:
        self._file = file

    def add(self, finding: Finding) -> None:
        with self._file.open("a", encoding="utf-8") as stream:
            stream.write(f"{'' if stream.tell() else _HEADER}\n{_digest(finding)}")

    def without(self, findings: list[Finding]) -> list[Finding]:
        if not self._file.exists():
            return findings
        header, *lines = self._file.read_text("utf-8").split("\n")
        if header not in (_HEADER, ""):
            raise TruenibError(f"{self._file} was written by another version of truenib.")
        own = set(lines)
        return [finding for finding in findings if _digest(finding) not in own]


def _digest(finding: Finding) -> str:
    """Silencing a hint does not silence a source that later contradicts the figure."""
    return hashlib.sha256(f"{finding.verdict} {finding.key}".encode(errors="replace")).hexdigest()[:32]
