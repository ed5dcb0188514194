"""The findings of `truenib check`, for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking.files import PlacedFinding
from truenib.server.assistant.checking.grounds import places_of, remark_of
from truenib.server.assistant.checking.status import Status, status_of, summary
from truenib.server.cli.terminal import plain

# The contradictions come last, where a long list ends.
_COLOURS = {
    Status.DISMISSED: "dim",
    Status.TIED: "green",
    Status.OPEN: "yellow",
    Status.BLANK: "magenta",
    Status.CONTRADICTED: "red",
}


def print_findings(file: Path, findings: list[PlacedFinding], show_all: bool) -> None:
    console = Console(highlight=False, soft_wrap=True)
    print_rows(console, file, findings, show_all)
    console.print(*summary(placed.finding for placed in findings), sep="\n")


def print_rows(console: Console, file: Path, findings: list[PlacedFinding], show_all: bool) -> None:
    """A figure that needs no attention gets one line, unless `show_all`."""
    for status, colour in _COLOURS.items():
        members = [placed for placed in findings if status_of(placed.finding) is status]
        in_full, style = show_all or status not in (Status.TIED, Status.DISMISSED), f"bold {colour}"
        for placed in members:
            finding, remark = placed.finding, _remark(placed.finding, in_full)
            row = Text.assemble(f"{where(file, placed)}: ", (status, style), f" {plain(finding.text)}")
            console.print(row + Text(plain(remark)))
            if in_full:
                sentence = Text.assemble(plain(placed.before), (plain(finding.text), style), plain(placed.after))
                for line in (sentence, *evidence_lines(finding)):
                    console.print(Text("    ") + line)
            if in_full or placed is members[-1]:
                console.print()


def where(file: Path, placed: PlacedFinding) -> str:
    return f"{file}:{placed.line}" if placed.line and not placed.page else f"{file} {placed.place}".strip()


def evidence_lines(finding: Finding) -> Iterator[Text]:
    for line in filter(None, (remark_of(finding), finding.working) if finding.working else (finding.message,)):
        yield Text(plain(line), "bold")
    offered = [option.fact for option in finding.options]
    for place in places_of(fact for fact in finding.facts if fact not in offered):
        yield Text(plain(place.describe()), "dim")
    for option in finding.options:
        yield Text(plain(f"Possibly {option.text}: {option.fact.text}"))
        yield Text(f"  {plain(option.fact.source.describe())}", "dim")


def _remark(finding: Finding, in_full: bool) -> str:
    status = status_of(finding)
    if status is Status.BLANK and finding.fix:
        return f" (proven: {finding.fix})"
    if status in (Status.OPEN, Status.BLANK):
        return f" ({finding.reason})" if finding.reason else ""
    working = f": {finding.working}" if finding.working and status is Status.TIED and not in_full else ""
    return (" (confirmed)" if finding.confirmed else "") + working
