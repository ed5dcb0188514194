"""`truenib add`, `sources`, `remove`, `refresh` and `publish`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.assistant.library import Library
from truenib.server.cli.terminal import progress, show

if TYPE_CHECKING:
    from truenib.server.assistant.library_intake import Outcome

SOME_FAILED = 1


def add(
    places: Annotated[list[str] | None, typer.Argument(metavar="[PATH_OR_URL]...", show_default=False)] = None,
    company: Annotated[
        list[str] | None, typer.Option(metavar="TICKER_OR_NAME", help="Fetch a listed company's figures from the SEC.")
    ] = None,
    depth: Annotated[int, typer.Option(min=0, max=5, help="Follow links this far within a site.")] = 0,
    contact: Annotated[
        str | None, typer.Option(help='"Name e-mail", which the SEC asks of every caller. It is remembered.')
    ] = None,
) -> None:
    """Put files, folders, pages, feeds or a company's filings into the fact index."""
    if not (places or company or contact):
        raise TruenibError("Name a file, a folder or a URL, or a company with --company.")
    library = Library(Home().index)
    if contact:
        library.remember_sec_contact(contact)
    with progress() as report:
        outcome = library.add(places or [], report, depth, company or [])
    _summarise(outcome)


def refresh() -> None:
    """Read every source again, and replace the facts of those that have changed."""
    with progress() as report:
        outcome = Library(Home().index).refresh(report)
    _summarise(outcome)


def publish() -> None:
    """Write the snapshot of the fact index that `serve --team --replica` reads."""
    home = Home()
    library = Library(home.index)
    if not library.revision():  # as on a replica, whose snapshot this would empty
        raise TruenibError(f"Nothing was ever added to the index in {home.folder}, so it is not published.")
    with progress() as report:
        changed = library.publish(home.snapshot, report)
    show(f"Published to {home.snapshot}" if changed else "The snapshot is up to date.")


def sources(as_json: Annotated[bool, typer.Option("--json", help="Print an array of sources.")] = False) -> None:
    """List what is in the fact index."""
    held = Library(Home().index).sources()
    if as_json:
        print(json.dumps([source.to_json() for source in held], indent=2))
    elif not held:
        show("The index is empty. Fill it with `truenib add`.", True)
    else:
        for source in held:
            about = "".join(f" ({name})" for name in source.names[:1] if name not in source.title)
            show(f"{source.facts:>7,} facts  {source.added[:10]}  {source.title}{about}")
            show(f"{'':27}{source.uri}")


def remove(places: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...", show_default=False)]) -> None:
    """Take sources out of the fact index: a file, a folder, a URL, or a company that was fetched."""
    library = Library(Home().index)
    removed = {place: library.remove(place) for place in places}
    show(f"Removed {sum(removed.values())}.")
    if unknown := [place for place, count in removed.items() if not count]:
        show(f"Not in the index: {', '.join(unknown)}. `truenib sources` lists what is.", True)
        raise typer.Exit(SOME_FAILED)


def _summarise(outcome: Outcome) -> None:
    for page in outcome.skipped:
        show(f"Skipped {page.source}: {page.reason}", True)
    for failure in outcome.failures:
        show(f"{failure.source}: {failure.reason}", True)
    others = {"unchanged": outcome.unchanged, "removed": outcome.removed, "failed": len(outcome.failures)}
    show(f"Added {outcome.added}{''.join(f', {count} {what}' for what, count in others.items() if count)}.")
    if outcome.failures:
        raise typer.Exit(SOME_FAILED)
