"""`truenib word`."""

from __future__ import annotations

from typing import Annotated

import typer

from truenib.server.assistant.home import Home


def word(
    port: Annotated[int, typer.Option(min=1, max=65534, help="The port that `truenib serve` uses.")] = 7340,
) -> None:
    """Make the certificate and the manifest for the Word add-in, and print how to install it."""
    from truenib.server.addins.word import set_up_word

    typer.echo(set_up_word(Home().word, port))
