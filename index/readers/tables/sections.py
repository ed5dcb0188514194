"""How far a label such as "Operating expenses:" reaches over the rows below it."""

from __future__ import annotations

import re

from truenib.index.readers.blocks import Cell
from truenib.index.readers.tables.units import wording

_TOTAL = re.compile(r"total\b", re.IGNORECASE)
_OF_ITEMS = re.compile(
    r"\b(?:expenses?|costs?|revenues?|sales|other income)\b(?!.*\b(?:by|per|of net)\b)", re.IGNORECASE
)
_RESULT = re.compile(
    r"(?:gross|operating|net) \(?(?:profit|margin|income|loss|earnings)\b|"
    r"\(?(?:income|loss|earnings|profit)\)?(?: \(?\w+\)?)? (?:from operations|before)\b",
    re.IGNORECASE,
)


class Section:
    def __init__(self, label: Cell | None = None, note: str = "") -> None:
        self._label = label
        self.name = wording(label.text) if label else ""
        self.note = note  # of units, on a row of its own
        self._indented = False
        self._totalled = False

    @property
    def text(self) -> str:
        return f"{self._label.text if self._label else ''} ({self.note.strip('()')})".removesuffix(" ()").strip()

    def is_over_at(self, name: str, label: Cell | None) -> bool:
        """After its total, where its indent stops, or at a result such as operating income below the expenses."""
        if self._label is None:
            return False
        outdented = self._indented and label is not None and not self._is_indented(label) and not _TOTAL.match(name)
        if name.lower().startswith("net cash"):  # it sums up more than the section just above
            return True
        return self._totalled or outdented or bool(_OF_ITEMS.search(self.name) and _RESULT.match(name))

    def add(self, name: str, label: Cell) -> None:
        self._indented |= self._is_indented(label)
        self._totalled = bool(_TOTAL.match(name)) or name.lower() == self.name.lower()

    def _is_indented(self, label: Cell) -> bool:
        return self._label is not None and label.left > self._label.left + 1.5
