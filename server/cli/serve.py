"""`truenib serve` and `truenib token`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from truenib.model import DEFAULT_MODEL
from truenib.server.assistant.home import Home
from truenib.server.cli.terminal import Log


def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Speak LSP on standard input and output.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65534, help="The port for WebSockets and pages.")] = 7340,
    model: Annotated[
        str, typer.Option(envvar="TRUENIB_MODEL", help="A causal model of the Hugging Face hub, or a folder.")
    ] = DEFAULT_MODEL,
    open_editor: Annotated[bool, typer.Option("--open", help="Open the editor in the browser.")] = False,
) -> None:
    """Serve ghost text, facts and checks to editors on this machine."""
    home = Home()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would spin beside the decoder's
    if Path(model).is_dir():
        model = str(Path(model).resolve())
    if stdio:
        from truenib.server.lsp.stdio import relay

        return relay(home, model)

    import asyncio
    import threading
    import webbrowser
    from urllib.parse import quote

    from truenib.server.assistant.assistant import Assistant
    from truenib.server.lsp.foreground import run

    report = Log()

    def announce(urls: list[str]) -> None:
        url, *secure = urls
        for word_url in secure:
            report(f"Word is served at {word_url}")
        report(f"The editor is at {url} and `truenib token` prints its pairing code. Ctrl+C stops the server.")
        if open_editor:
            threading.Thread(target=webbrowser.open, args=[f"{url}#token={quote(home.token())}"], daemon=True).start()

    return asyncio.run(run(Assistant(home, model), port, announce, report))


def token() -> None:
    """Print the token with which the browser editor, Word and Google Docs pair."""
    typer.echo(Home().token())
