"""`truenib learn` and `truenib forget`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.cli.terminal import progress, show


def learn(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files and folders of your own writing.")] = None,
    as_list: Annotated[bool, typer.Option("--list", help="List what has been learned.")] = False,
) -> None:
    """Learn your earlier writing. It shapes the wording of suggestions, and is no evidence for a figure."""
    from truenib.server.assistant.learning import Learning

    learning = Learning(Home())
    if as_list:
        typer.echo("\n".join(learning.texts()) or "Nothing has been learned.")
        return
    if not paths:
        raise TruenibError("Name the files or folders to learn.")
    with progress() as report:
        learned = learning.learn(paths, report)
    for file, reason in learned.failures:
        show(f"{file}: {reason}", error=True)
    typer.echo(f"Learned {learned.words:,} words from {learned.texts:,} file{'s' * (learned.texts != 1)}.")
    raise typer.Exit(1 if learned.failures else 0)


def forget(
    names: Annotated[list[str] | None, typer.Argument(help="Files, folders, or entries of `learn --list`.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget all that was learned.")] = False,
) -> None:
    """Remove learned writing from this machine's store. The files themselves stay."""
    from truenib.server.assistant.learning import Learning

    if bool(names) == everything:
        raise TruenibError("Name the files or folders to forget, or give --all.")
    count = Learning(Home()).forget(None if everything else names)
    typer.echo(f"Forgot {count:,} file{'s' * (count != 1)}.")
