"""Checks a file, makes its proven changes in a copy, and checks the copy."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from truenib.index.readers import SUFFIXES
from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking.checker import Checker
from truenib.server.assistant.checking.files import PlacedFinding, check_text, text_of
from truenib.server.assistant.checking.fixing.destination import publish, refuse_to_harm, scratch_beside
from truenib.server.assistant.checking.fixing.edits import Editable
from truenib.server.assistant.checking.fixing.placing import Placing
from truenib.server.assistant.checking.fixing.plain import PlainFile
from truenib.server.assistant.checking.fixing.word import WordFile
from truenib.server.assistant.checking.updates import update_of
from truenib.server.assistant.errors import TruenibError

_PLAIN: dict[str, Callable[[bytes], Editable]] = {
    **dict.fromkeys((".md", ".markdown"), lambda data: PlainFile(data, markdown=True)),
    **dict.fromkeys((".txt", ".text"), lambda data: PlainFile(data, markdown=False)),
}
_FORMATS = {**_PLAIN, ".docx": WordFile}


@dataclass(frozen=True, slots=True)
class FixedCopy:
    findings: list[PlacedFinding]  # of the draft
    made: Collection[Finding]
    refused: dict[Finding, str]  # proven changes that the file would not take, and why
    remaining: list[PlacedFinding]  # the findings of the copy

    def to_json(self) -> list[dict[str, Any]]:
        """The draft's rows, each with what became of it."""
        return [
            {**placed.to_json(), "fixed": placed.finding in self.made}
            | ({"whyNotFixed": self.refused[placed.finding]} if placed.finding in self.refused else {})
            for placed in self.findings
        ]


def fix_file(
    checker: Checker,
    draft: Path,
    out: Path,
    overwrite: bool = False,
    source_uris: Collection[str] = (),
    progress: Callable[[float], None] = lambda _: None,
) -> FixedCopy:
    """Even with `overwrite`, `out` may be neither the draft nor one of `source_uris`."""
    open_file = _format_of(draft, out)
    refuse_to_harm(out, draft, source_uris, overwrite)
    text, uri = text_of(draft), draft.resolve().as_uri()
    file = open_file(draft.read_bytes())
    findings = check_text(checker, text, uri, progress)
    with scratch_beside(out, draft) as scratch:

        def read(data: bytes) -> str:
            scratch.write_bytes(data)
            return text_of(scratch).printed

        placing = Placing(file, text.printed, read)
        scratch.write_bytes(placing.make(update_of(placed.finding for placed in findings).changes))
        # Under the draft's name, which may give the period, and which keeps the draft from being its evidence.
        remaining = check_text(checker, text_of(scratch), uri, lambda _: None)
        refuse_to_harm(out, draft, source_uris, overwrite)  # checking may have taken a while
        publish(scratch, out, draft)
    return FixedCopy(findings, placing.made.keys(), placing.refused, remaining)


def _format_of(draft: Path, out: Path) -> Callable[[bytes], Editable]:
    given, wanted = draft.suffix.lower(), out.suffix.lower()
    if given not in _FORMATS:
        raise TruenibError(f"Cannot fix {draft}: only Markdown, plain text and DOCX files can be changed.")
    if wanted != given and wanted in SUFFIXES and not (given in _PLAIN and wanted in _PLAIN):
        raise TruenibError(f"The copy keeps the draft's format, so its name must end in {given}, not {wanted}.")
    return _FORMATS[given]
