"""An open document. It is kept line by line, so that a keystroke costs the same in a long one as in a short one."""

from __future__ import annotations

import io

import numpy as np

from truenib.server.assistant.errors import TruenibError

LONGEST_DRAFT = 16_000_000


class Draft:
    def __init__(self, uri: str, text: str = "", markdown: bool = True) -> None:
        self.uri = uri
        self.markdown = markdown
        self.version = 0  # counts edits
        self._lines = [""]  # with their line ends; only the last has none
        self._starts = np.zeros(1, np.int64)
        self._text: str | None = None
        self.replace(0, 0, text)

    def __len__(self) -> int:
        return int(self._starts[-1]) + len(self._lines[-1])

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "".join(self._lines)
        return self._text

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def line(self, number: int) -> str:
        """A line without its line end."""
        return self._lines[number].rstrip("\r\n")

    def line_start(self, number: int) -> int:
        return int(self._starts[number])

    def line_at(self, offset: int) -> int:
        return int(self._starts.searchsorted(offset, "right")) - 1

    def between(self, start: int, end: int) -> str:
        start = max(start, 0)
        first, last = self.line_at(start), self.line_at(end)
        base = self.line_start(first)
        return "".join(self._lines[first : last + 1])[start - base : end - base]

    def replace(self, start: int, end: int, text: str) -> None:
        if len(self) - (end - start) + len(text) > LONGEST_DRAFT:
            raise TruenibError(f"A document may hold at most {LONGEST_DRAFT:,} characters.")
        # The line before is split again too, because its "\r" may now be followed by a "\n".
        first, last = max(self.line_at(start) - 1, 0), self.line_at(end)
        base = self.line_start(first)
        old = "".join(self._lines[first : last + 1])
        new = old[: start - base] + text + old[end - base :]
        lines = io.StringIO(new, newline="").readlines()  # unlike str.splitlines, ends lines as editors do
        if last == len(self._lines) - 1 and (not new or new[-1] in "\r\n"):
            lines.append("")
        starts = np.cumsum([base, *map(len, lines[:-1])])
        later = self._starts[last + 1 :] + (len(new) - len(old))
        self._starts = np.concatenate([self._starts[:first], starts, later])
        self._lines[first : last + 1] = lines
        self._text = None
        self.version += 1
