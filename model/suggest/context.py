"""Keeps a draft's window where the cursor is, without ever making a keystroke wait for a long read.

The window's start stays still, so that its cache survives. When it must move, a second window is read in the
background and takes over once it has caught up. After a jump or a paste, a short window serves meanwhile.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol

from truenib.model.decoder.decoder import Decoder
from truenib.model.suggest.mixing import Memory
from truenib.model.suggest.tree import Job
from truenib.model.suggest.window import Window

FULL_READ = 352  # tokens in a new window
LONGEST = 800
SHORTEST_PREAMBLE = 64
RENEW_AT = 0.85
CHARACTERS_PER_TOKEN = 12  # at most, in any text worth predicting
PIECE = re.compile(r"\S{1,24}")


class Text(Protocol):
    def between(self, start: int, end: int) -> str: ...


class Context:
    def __init__(self, decoder: Decoder, memory: Memory, preamble: Sequence[int] = ()) -> None:
        """A draft that leaves room is read after the end of `preamble`, which sets the writer's tone."""
        self._decoder, self._memory, self._preamble = decoder, memory, preamble
        self._longest = min(LONGEST, decoder.positions * 4 // 5)
        self._full_read = min(FULL_READ, self._longest // 2)
        self._quick_read = min(decoder.engine.pace.read, self._full_read)
        self._window: Window | None = None
        self._successor: Window | None = None

    @property
    def window(self) -> Window:
        if self._successor and self._successor.anchor.known:
            self._window, self._successor = self._successor, None
        assert self._window
        return self._window

    def move(self, text: Text, cursor: int) -> None:
        if self._successor and not self._follow(self._successor, text, cursor):
            self._successor = None
        if not self._window:
            self._window = self._first_window(text, cursor)
        elif not self._follow(self._window, text, cursor):
            self._window = self._new_window(text, cursor, self._quick_read)
        size = len(self._window.tree.tokens)
        too_short = self._window.start > 0 and size < self._full_read // 2
        if not self._successor and (too_short or size > RENEW_AT * self._longest):
            successor = self._new_window(text, cursor, self._full_read)
            if not too_short or len(successor.tree.tokens) > 1.5 * size:
                self._successor = successor

    def remember(self, memory: Memory, forget: bool) -> None:
        """With `forget`, nothing that was worked out from the old memory is used again."""
        self._memory = memory
        for window in filter(None, [self._window, self._successor]):
            window.remember(memory, forget)

    def close(self) -> None:
        """Frees the caches now."""
        self._window = self._successor = None

    def renewal(self) -> Job | None:
        """The next step of reading the window that will take over."""
        successor = self._successor
        return successor.job([successor.anchor], self._decoder.engine.pace.background_read) if successor else None

    def _follow(self, window: Window, text: Text, cursor: int) -> bool:
        """Moves a window to the cursor. False if it no longer suits."""
        if not 0 <= cursor - window.start <= CHARACTERS_PER_TOKEN * self._longest:
            return False
        backlog = len(window.tree.unread)
        window.move(text.between(window.start, cursor))
        size = len(window.tree.tokens)
        enough = window.start == 0 or size >= self._quick_read // 2
        return enough and size <= self._longest and len(window.tree.unread) <= backlog + self._quick_read

    def _first_window(self, text: Text, cursor: int) -> Window:
        window = self._new_window(text, cursor, self._full_read)
        room = self._full_read - len(window.tree.tokens)
        if window.start == 0 and self._preamble and room >= SHORTEST_PREAMBLE:
            window = Window(self._decoder, self._memory, 0, self._preamble[-room:])
            window.move(text.between(0, cursor))
        return window

    def _new_window(self, text: Text, cursor: int, tokens: int) -> Window:
        # Counting in words gives the same window whatever the line ends are.
        first = max(0, cursor - CHARACTERS_PER_TOKEN * tokens)
        before = text.between(first, cursor)
        starts = [0, *(piece.start() for piece in PIECE.finditer(before))]
        words = tokens
        while True:
            skipped = starts[-words] if 0 < words < len(starts) else 0 if words else len(before)
            window = Window(self._decoder, self._memory, first + skipped)
            window.move(before[skipped:])
            if len(window.tree.tokens) <= tokens:
                return window
            words = min(words, len(starts)) * tokens // len(window.tree.tokens)
