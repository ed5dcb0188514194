"""Edits a DOCX by tracked changes. A part that has none keeps its bytes."""

from __future__ import annotations

import io
import zipfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from lxml import etree

from truenib.server.assistant.checking.fixing.edits import Edit, Unchangeable, narrowed
from truenib.server.assistant.checking.fixing.tracking import Tracker, is_uniform
from truenib.server.assistant.checking.fixing.word_text import WordParagraph, WordText


class WordFile:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.text = WordText(data).text

    def edited(self, edits: Sequence[Edit]) -> bytes:
        document = WordText(self._data)
        tracker, changed = Tracker(document.parts.values()), set()
        placed = [pair for edit in edits for pair in _placed(document, edit)]
        for paragraph, edit in sorted(placed, key=lambda pair: -pair[1].start):
            for element in paragraph.copies:
                tracker.replace(element, edit.start - paragraph.start, edit.end - paragraph.start, edit.text)
                changed.add(element.getroottree().getroot())
        parts = {
            name: etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
            for name, root in document.parts.items()
            if root in changed
        }
        return _repacked(self._data, parts) if parts else self._data


def _placed(document: WordText, edit: Edit) -> Iterator[tuple[WordParagraph, Edit]]:
    """A whole figure struck out is easier to review than its digits, but the new one can take only one formatting."""

    def holder(edit: Edit) -> WordParagraph | None:
        found = document.paragraphs[bisect_right(document.paragraphs, edit.start, key=lambda one: one.start) - 1]
        return found if edit.end <= found.start + len(found.text) else None

    whole = holder(edit)
    keeps_whole = whole and is_uniform(whole.copies[0], edit.start - whole.start, edit.end - whole.start)
    for part in [edit] if keeps_whole else narrowed(document.text, edit):
        if not (paragraph := holder(part)):
            raise Unchangeable("it runs over two paragraphs or cells")
        yield paragraph, part


def _repacked(data: bytes, parts: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        for entry in old.infolist():
            new.writestr(entry, parts[entry.filename] if entry.filename in parts else old.read(entry))
    return packed.getvalue()
