"""`truenib check`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home


def check(
    file: Annotated[Path, typer.Argument(help="A draft in Markdown, text, DOCX or PDF.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
    html: Annotated[Path | None, typer.Option(help="Write a report that sets each figure beside its source.")] = None,
    show_all: Annotated[bool, typer.Option("--all", help="Show the sources of the tied figures too.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if any figure is open or blank, too.")] = False,
    fix: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT",
            help="Write a copy with the proven fixes made and the blanks filled; in a DOCX, as tracked changes."
            " The exit status is then the copy's.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --fix replace a file that exists.")] = False,
) -> None:
    """Check a draft's figures and claims against your sources. Exit 1 if any is contradicted."""
    from rich.console import Console
    from rich.progress import Progress
    from rich.text import Text

    from truenib.server.assistant.checking import Checker
    from truenib.server.assistant.checking.files import check_file
    from truenib.server.assistant.checking.fixing import fix_file
    from truenib.server.assistant.checking.status import Status, status_of
    from truenib.server.assistant.library import Library
    from truenib.server.cli.check_listing import print_findings
    from truenib.server.cli.check_report import html_report
    from truenib.server.cli.fix_listing import print_fixes

    if html and html.resolve() in (file.resolve(), fix and fix.resolve()):
        raise TruenibError("The report would overwrite the draft. Give --html another name.")
    if force and not fix:
        raise TruenibError("--force goes with --fix.")
    library, errors = Library(Home().index), Console(stderr=True)

    def report(message: str) -> None:
        errors.print(Text(message))

    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as progress:
        task = progress.add_task("Checking", total=1)
        library.load(report if errors.is_terminal else lambda _: None)
        checker, advance = Checker(library, report), lambda done: progress.update(task, completed=done)
        copy = fix and fix_file(checker, file, fix, force, {source.uri for source in library.sources()}, advance)
        findings = copy.findings if copy else check_file(checker, file, advance)
    if not library.index.catalog.size:
        report("There are no sources yet, so the draft was only checked against itself. Add some with `truenib add`.")
    if html:
        html.write_text(html_report(file.name, findings), "utf-8")
    if as_json:
        typer.echo(json.dumps(copy.to_json() if copy else [placed.to_json() for placed in findings], indent=2))
    elif fix and copy:
        print_fixes(file, fix, copy, show_all)
    else:
        print_findings(file, findings, show_all)
    failing = (Status.CONTRADICTED, Status.OPEN, Status.BLANK) if strict else (Status.CONTRADICTED,)
    if any(status_of(placed.finding) in failing for placed in (copy.remaining if copy else findings)):
        raise typer.Exit(1)
