"""Keystrokes come first: other work on the same cores pauses while the decoder serves one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_PAUSE_S = 0.5  # so that steady typing cannot starve a check

_decoder_idle = threading.Event()
_decoder_idle.set()


@contextmanager
def serving_keystrokes() -> Iterator[None]:
    _decoder_idle.clear()
    try:
        yield
    finally:
        _decoder_idle.set()


def yield_to_keystrokes() -> None:
    """Call between small pieces of background work, never on the event loop."""
    _decoder_idle.wait(LONGEST_PAUSE_S)
