"""The findings of `truenib check`, for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

from truenib.server.assistant.checking.files import PlacedFinding
from truenib.server.assistant.checking.status import Status, status_of, summary
from truenib.server.cli.terminal import plain

# The contradictions come last, where a long list ends.
_COLOURS = {Status.DISMISSED: "dim", Status.TIED: "green", Status.OPEN: "yellow", Status.CONTRADICTED: "red"}


def print_findings(file: Path, findings: list[PlacedFinding], show_all: bool) -> None:
    """A figure that needs no attention gets one line, unless `show_all`."""
    console = Console(highlight=False, soft_wrap=True)
    for status, colour in _COLOURS.items():
        members = [placed for placed in findings if status_of(placed.finding) is status]
        in_full, style = show_all or status in (Status.OPEN, Status.CONTRADICTED), f"bold {colour}"
        for placed in members:
            finding = placed.finding
            where = f"{file}:{placed.line}" if placed.line and not placed.page else f"{file} {placed.place}".strip()
            remark = finding.reason if status is Status.OPEN else finding.confirmed and "confirmed"
            row = Text.assemble(f"{where}: ", (status, style), f" {plain(finding.text)}")
            console.print(row + Text(f" ({remark})" if remark else ""))
            if in_full:
                for line in _details(placed, style):
                    console.print(Text("    ") + line)
            if in_full or placed is members[-1]:
                console.print()
    console.print(summary(placed.finding for placed in findings))


def _details(placed: PlacedFinding, style: str) -> Iterator[Text]:
    finding = placed.finding
    yield Text.assemble(plain(placed.before), (plain(finding.text), style), plain(placed.after))
    yield Text(plain(finding.message), "bold")
    offered = [option.fact for option in finding.options]
    yield from (Text(plain(fact.source.describe()), "dim") for fact in finding.facts if fact not in offered)
    for option in finding.options:
        yield Text(plain(f"Possibly {option.text}: {option.fact.text}"))
        yield Text(f"  {plain(option.fact.source.describe())}", "dim")
