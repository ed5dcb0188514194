"""Printing for people."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from truenib.model.prepared import Report

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    """A document's text must not be able to send commands to the terminal."""
    return _CONTROL.sub(" ", text)


def show(line: str, error: bool = False) -> None:
    print(plain(line), file=sys.stderr if error else sys.stdout)


@contextmanager
def progress() -> Iterator[Report]:
    """A status line on a terminal, and plain lines elsewhere, both on standard error."""
    if not sys.stderr.isatty():
        yield lambda message: show(message, error=True)
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda message: status.update(Text(plain(message)))
