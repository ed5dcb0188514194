"""Where a copy of a draft may be written, and writing it whole or not at all."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from truenib.server.assistant.errors import TruenibError


def refuse_to_harm(out: Path, draft: Path, source_uris: Collection[str], overwrite: bool) -> None:
    """An empty file, as `mktemp` makes, is nobody's work."""
    if not out.resolve().parent.is_dir():
        raise TruenibError(f"Cannot write {out}: its folder does not exist.")
    if not out.exists():
        return
    if draft.exists() and out.samefile(draft):
        raise TruenibError(f"{out} is the draft itself, which is never changed. Give the copy another name.")
    if not out.is_file():
        raise TruenibError(f"Cannot write {out}: it is not a regular file.")
    if out.resolve().as_uri() in source_uris:
        raise TruenibError(f"{out} is one of your sources. Give the copy another name.")
    if out.stat().st_size and not overwrite:
        raise TruenibError(f"{out} exists already. Give the copy another name, or replace it with --force.")


@contextmanager
def scratch_beside(out: Path, draft: Path) -> Iterator[Path]:
    """A private file in the draft's format, on the disk that `out` is on. It is gone afterwards."""
    try:
        folder = TemporaryDirectory(prefix=".truenib-", dir=out.resolve().parent)
    except OSError as error:
        raise TruenibError(f"Cannot write {out}: {error.strerror}.") from error
    with folder:
        yield Path(folder.name, f"copy{draft.suffix}")


def publish(scratch: Path, out: Path, draft: Path) -> None:
    """The copy may be read by those who may read the draft."""
    with scratch.open("r+b") as stream:
        os.fsync(stream.fileno())
    scratch.chmod(stat.S_IMODE(draft.stat().st_mode) | stat.S_IWUSR)
    try:
        scratch.replace(out.resolve())
    except OSError as error:  # on Windows, while Word has it open
        raise TruenibError(f"Cannot write {out}: {error.strerror}.") from error
