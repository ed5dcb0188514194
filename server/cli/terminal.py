"""Printing for people."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from truenib.model.prepared import Report

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    """A document's text must not be able to send commands to the terminal."""
    return _CONTROL.sub(" ", text)


def show(line: str, error: bool = False) -> None:
    print(plain(line), file=sys.stderr if error else sys.stdout)


class Log:
    """Prints a line for each new kind of work, and at most one a second after that."""

    def __init__(self) -> None:
        self._work, self._shown_at = "", 0.0

    def __call__(self, message: str) -> None:
        work, now = message.partition(" ")[0], time.monotonic()
        if work != self._work or now - self._shown_at >= 1:
            self._work, self._shown_at = work, now
            show(message, error=True)


@contextmanager
def progress() -> Iterator[Report]:
    """A status line on a terminal, and plain lines elsewhere, both on standard error."""
    if not sys.stderr.isatty():
        yield Log()
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda message: status.update(Text(plain(message)))
