"""Edits Markdown and plain text. The encoding, the line endings and the markup stay as they are."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from contextlib import suppress

from truenib.index.readers.text import decode
from truenib.server.assistant.checking.fixing.edits import Edit, Unchangeable, narrowed
from truenib.server.assistant.errors import TruenibError

# Each keeps a byte order mark as a character, and so writes it back.
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252")
_INVISIBLE = r"\x1b\[[\d;]*m|[\0\ufeff\u200b]"
_IN_TEXT = re.compile(rf"(?P<unseen>{_INVISIBLE})|.", re.DOTALL)
# Only markup that may stand inside a figure matters here.
_IN_MARKDOWN = re.compile(
    rf"(?P<unseen>{_INVISIBLE}|\*+|`|_(?<![\W_]_)_?|</?[a-z]+>|^(?: {{0,3}}> ?)+)"
    r"|\\(?P<escaped>[^\w\s])|&#?\w{2,8};|.",
    re.DOTALL | re.MULTILINE,
)


class PlainFile:
    def __init__(self, data: bytes, markdown: bool) -> None:
        self._encoding = _encoding_of(data)
        self._source = data.decode(self._encoding)
        self._spans: list[tuple[int, int]] = []  # in the source, of each character of `text`
        shown = []
        for found in (_IN_MARKDOWN if markdown else _IN_TEXT).finditer(self._source):
            if found.lastgroup != "unseen":
                shown.append(characters := found["escaped"] if found.lastgroup else html.unescape(found[0]))
                self._spans += [found.span()] * len(characters)
        self.text = "".join(shown)

    def edited(self, edits: Sequence[Edit]) -> bytes:
        pieces: list[str] = []
        done = 0
        for edit in sorted((part for whole in edits for part in narrowed(self.text, whole)), key=lambda one: one.start):
            for nth, (start, end) in enumerate(self._spans[edit.start : edit.end]):
                pieces += self._source[done:start], "" if nth else edit.text
                done = end
        try:
            return ("".join(pieces) + self._source[done:]).encode(self._encoding)
        except UnicodeEncodeError as error:
            raise Unchangeable(f"the file's encoding has no “{error.object[error.start]}”") from error


def _encoding_of(data: bytes) -> str:
    """The one in which the checker read it."""
    read = decode(data).split()
    for encoding in _ENCODINGS:
        with suppress(UnicodeError):
            if re.sub(_INVISIBLE, "", data.decode(encoding)).split() == read:
                return encoding
    raise TruenibError("The draft's encoding could not be kept. Save it as UTF-8.")
