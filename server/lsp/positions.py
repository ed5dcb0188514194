"""LSP positions, in the encoding agreed with the client, to string offsets and back."""

from __future__ import annotations

from dataclasses import dataclass

from lsprotocol import types

from truenib.server.assistant.draft import Draft

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Positions:
    encoding: str = "utf-16"

    def offset(self, draft: Draft, position: types.Position) -> int:
        """Columns past the end of a line, and lines past the end of the draft, stop at that end."""
        if position.line >= draft.line_count:
            return len(draft)
        head = draft.line(position.line)[: position.character]
        # Each character takes at least one unit, so dropping a quarter of the excess never drops too many.
        while (excess := self._units(head) - position.character) > 0:
            head = head[: -max(excess // 4, 1)]
        return draft.line_start(position.line) + len(head)

    def span(self, draft: Draft, range_: types.Range) -> tuple[int, int]:
        start, end = self.offset(draft, range_.start), self.offset(draft, range_.end)
        return min(start, end), max(start, end)

    def position(self, draft: Draft, offset: int) -> types.Position:
        line = draft.line_at(offset)
        return types.Position(line, self._units(draft.line(line)[: offset - draft.line_start(line)]))

    def range(self, draft: Draft, start: int, end: int) -> types.Range:
        return types.Range(self.position(draft, start), self.position(draft, end))

    def after(self, position: types.Position, text: str) -> types.Position:
        """Where the cursor will be once a part of a line has been inserted."""
        return types.Position(position.line, position.character + self._units(text))

    def _units(self, text: str) -> int:
        codec, width = CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // width
