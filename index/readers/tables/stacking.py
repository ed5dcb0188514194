"""What a table takes over from those above it on the same sheet or page."""

from __future__ import annotations

from dataclasses import replace

from truenib.index.readers.blocks import Table
from truenib.index.readers.tables.context import Context
from truenib.index.readers.tables.parts import Part
from truenib.index.readers.tables.units import Units, is_note, units_in, wording
from truenib.index.readers.tables.values import is_period, mentions_period


class Stack:
    """Takes the parts of one table from top to bottom."""

    def __init__(self, table: Table, context: Context) -> None:
        self._context, self._stands_alone = context, table.stands_alone
        self._first: list[str] | None = None  # the title lines of the first part
        self._of_sheet: list[str] = []  # those of them that stand apart, above a title of its own
        last = next((row.cells for row in reversed(table.rows) if row.cells), ())
        if table.stands_alone and len(last) == 1 and is_note(note := last[0].text):  # a footnote: "Figures in £000"
            self._context = replace(context, units=units_in(note).over(context.units))

    def context_of(self, part: Part, captions: list[str]) -> tuple[Context, list[str]]:
        """Also the part's captions, after those from further up that still hold."""
        lines = [row for row in part.header if len(row.cells) == 1 and row.cells[0].text in captions]
        if self._first is None:
            self._first = [row.cells[0].text for row in lines]
            apart = [number for number, row in enumerate(lines) if row.after_gap and wording(row.cells[0].text)]
            self._of_sheet = self._first[: apart[-1]] if apart else []
            return self._context, captions
        if not any(wording(row.cells[0].text) for row in lines):
            held = self._first
        else:
            held = self._of_sheet or [line for line in self._first if is_period(line)]
        if any(map(mentions_period, captions)):
            held = [line for line in held if not is_period(line)]
        return self._context, [*filter(None, map(wording, held)), *captions]

    def passes_on(self, part: Part, units: Units) -> None:
        """In a sheet, "£000" in one table's corner leaves the scale of the next in doubt."""
        corners = [units_in(row.cells[0].text) for row in part.header if len(row.cells) > 1]
        if self._stands_alone and any(corner.scale for corner in corners):
            units = Units()
        self._context = replace(self._context, units=units)
