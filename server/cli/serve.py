"""`truenib serve` and `truenib token`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from truenib.model import DEFAULT_DRAFTER
from truenib.server.assistant.choice import Choice
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.cli.draft_options import DraftModel, DraftUrl
from truenib.server.cli.terminal import Log

RemoteAddress = Annotated[
    str | None,
    typer.Option("--remote", envvar="TRUENIB_REMOTE", metavar="URL", help="Use a team's server, with TRUENIB_TOKEN."),
]


def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Speak LSP on standard input and output.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65534, help="The port for WebSockets and pages.")] = 7340,
    model: Annotated[
        str | None,
        typer.Option(
            envvar="TRUENIB_MODEL", help="A causal model of the Hugging Face hub, or a folder. See `truenib models`."
        ),
    ] = None,
    draft_model: DraftModel = DEFAULT_DRAFTER,
    draft_url: DraftUrl = None,
    open_editor: Annotated[bool, typer.Option("--open", help="Open the editor in the browser.")] = False,
    remote: RemoteAddress = None,
    team: Annotated[bool, typer.Option("--team", help="Serve those whom `truenib users` admits.")] = False,
    host: Annotated[str, typer.Option(help="With --team: the address to listen on.")] = "127.0.0.1",
    tls_cert: Annotated[
        Path | None, typer.Option(envvar="TRUENIB_TLS_CERT", help="With --team: the certificate chain, in PEM.")
    ] = None,
    tls_key: Annotated[Path | None, typer.Option(envvar="TRUENIB_TLS_KEY", help="With --team: its key.")] = None,
    behind_proxy: Annotated[bool, typer.Option("--behind-proxy", help="With --team: TLS ends at a proxy.")] = False,
    replica: Annotated[bool, typer.Option("--replica", help="With --team: read what `truenib publish` wrote.")] = False,
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="With --team: serve /metrics here too, without a token.")
    ] = None,
) -> None:
    """Serve ghost text, facts and checks to editors on this machine, or to a team."""
    if not team and (host != "127.0.0.1" or tls_cert or tls_key or behind_proxy or replica or metrics_port is not None):
        raise TruenibError("--host, TLS, --replica and --metrics-port need --team, which gives each user a token.")
    if team and (stdio or open_editor):
        raise TruenibError("--team goes with neither --stdio nor --open.")
    if remote and not stdio:
        raise TruenibError("--remote (TRUENIB_REMOTE) needs --stdio. A browser opens the team's address itself.")
    home, choice = Home(), Choice(model and _absolute(model), _absolute(draft_model), draft_url)
    if remote:
        from truenib.server.lsp.remote import Remote

        Remote(remote).relay()
    elif stdio:
        from truenib.server.lsp.stdio import relay

        relay(home, choice)
    elif team:
        import asyncio

        from truenib.server.lsp.hosting import Hosting, run
        from truenib.server.lsp.running import until_stopped

        hosting = Hosting(host, port, tls_cert, tls_key, behind_proxy, metrics_port, replica)
        asyncio.run(until_stopped(run(home, choice, hosting, Log())))
    else:
        _serve_locally(home, choice, port, open_editor)


def token() -> None:
    """Print the token with which the browser editor, Word and Google Docs pair."""
    typer.echo(Home().token())


def _serve_locally(home: Home, choice: Choice, port: int, open_editor: bool) -> None:
    import asyncio
    import threading
    import webbrowser
    from urllib.parse import quote

    from truenib.server.lsp.foreground import run
    from truenib.server.lsp.running import until_stopped

    report = Log()

    def announce(urls: list[str]) -> None:
        url, *secure = urls
        for word_url in secure:
            report(f"Word is served at {word_url}")
        report(f"The editor is at {url} and `truenib token` prints its pairing code. Ctrl+C stops the server.")
        if open_editor:
            threading.Thread(target=webbrowser.open, args=[f"{url}#token={quote(home.token())}"], daemon=True).start()

    asyncio.run(until_stopped(run(home, choice, port, announce, report)))


def _absolute(model: str) -> str:
    return str(Path(model).resolve()) if Path(model).is_dir() else model
