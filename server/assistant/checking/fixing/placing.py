"""Finds where each change belongs in a file.

Readers do not say where in a file their text came from. So a place is only guessed, and it is kept only if the edited
file, read again, gives the checked text with exactly that change. A wrong occurrence cannot pass.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from os.path import commonprefix

from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking.fixing.edits import Edit, Editable, Unchangeable
from truenib.server.assistant.checking.updates import with_changes

# A longer figure may move a line break, or make a line a heading or a table's row. The words are the same.
_LAYOUT_OR_CHARACTER = re.compile(r"\|-{3,}|[\s|¦#:•]|(.)")
_CONTEXT = 400  # characters on each side by which like occurrences are told apart
_MOST_TRIED = 8
_NOT_FOUND = "its place in the file could not be told for certain"


class _Bare:
    """A text without its layout."""

    def __init__(self, text: str) -> None:
        self.offsets = [found.start() for found in _LAYOUT_OR_CHARACTER.finditer(text) if found[1]]
        self.text = _bare(text)
        self.occurrences = cache(self._occurrences)

    def _occurrences(self, words: str) -> list[int]:
        return [found.start() for found in re.finditer(f"(?={re.escape(words)})", self.text)]

    def around(self, start: int, end: int) -> tuple[str, str]:
        """Both read outwards."""
        return self.text[max(start - _CONTEXT, 0) : start][::-1], self.text[end : end + _CONTEXT]


class Placing:
    def __init__(self, file: Editable, printed: str, read: Callable[[bytes], str]) -> None:
        """`printed` is what `read` gives for the file as it is."""
        self.made: dict[Finding, Edit] = {}
        self.refused: dict[Finding, str] = {}  # with the reason
        self._file, self._printed, self._read = file, printed, read
        self._checked, self._shown = _Bare(printed), _Bare(file.text)

    def make(self, changes: Sequence[Finding]) -> bytes:
        """The file with as many of the changes as have a certain place."""
        guesses = {change: self._guesses(change) for change in changes}
        self.refused = {change: _NOT_FOUND for change in changes if not guesses[change]}
        self._settle([change for change in changes if guesses[change]], guesses)
        return self._file.edited(list(self.made.values()))

    def _settle(self, changes: list[Finding], guesses: dict[Finding, list[Edit]]) -> None:
        """The first guesses are nearly always right, so they are tried together, and in halves only if that fails."""
        if len(changes) == 1:
            reasons = []
            for guess in guesses[changes[0]]:
                if not (reason := self._try({changes[0]: guess})):
                    return
                reasons.append(reason)
            self.refused[changes[0]] = reasons[0]
        elif changes and self._try({change: guesses[change][0] for change in changes}):
            self._settle(changes[: len(changes) // 2], guesses)
            self._settle(changes[len(changes) // 2 :], guesses)

    def _try(self, more: dict[Finding, Edit]) -> str | None:
        """Keeps these edits, or says why not."""
        trial = self.made | more
        edits = sorted(trial.values(), key=lambda edit: edit.start)
        if any(later.start < earlier.end for earlier, later in pairwise(edits)):
            return _NOT_FOUND
        try:
            if _bare(self._read(self._file.edited(edits))) != _bare(with_changes(self._printed, trial)):
                return _NOT_FOUND
        except Unchangeable as error:
            return str(error)
        self.made = trial
        return None

    def _guesses(self, change: Finding) -> list[Edit]:
        """The likeliest first."""
        checked, shown = self._checked, self._shown
        start, end = (bisect_left(checked.offsets, at) for at in (change.start, change.end))
        words, fix = checked.text[start:end], change.fix or ""
        if words == _bare(fix) or not (_bare(change.text[:1]) and _bare(change.text[-1:])):  # beyond proof by reading
            return []
        mine, theirs, context = checked.occurrences(words), shown.occurrences(words), checked.around(start, end)

        def likeness(at: int) -> int:
            sides = zip(context, shown.around(at, at + len(words)), strict=True)
            return sum(len(commonprefix(pair)) for pair in sides)  # noqa: RUF071 (these are no paths)

        ranked = sorted(theirs, key=likeness, reverse=True)
        if len(mine) == len(theirs):
            ranked.insert(0, theirs[mine.index(start)])
        places = list(dict.fromkeys(ranked))[:_MOST_TRIED]
        return [Edit(shown.offsets[at], shown.offsets[at + len(words) - 1] + 1, fix) for at in places]


def _bare(text: str) -> str:
    return "".join(_LAYOUT_OR_CHARACTER.findall(text))
