"""The findings of `truenib check`, for a terminal."""

from __future__ import annotations

from pathlib import Path

from rich.console import Console
from rich.text import Text

from truenib.index.verify.finding import Verdict
from truenib.server.assistant.checking_files import PlacedFinding
from truenib.server.cli.check_report import summary
from truenib.server.cli.terminal import plain

_COLOURS = {Verdict.CONTRADICTED: "red", Verdict.UNSUPPORTED: "yellow", Verdict.SUPPORTED: "green"}


def print_findings(file: Path, findings: list[PlacedFinding], show_all: bool) -> None:
    """The contradictions come last, where a long list ends."""
    console = Console(highlight=False)
    for verdict in (Verdict.SUPPORTED, Verdict.UNSUPPORTED, Verdict.CONTRADICTED)[0 if show_all else 1 :]:
        for placed in (placed for placed in findings if placed.finding.verdict is verdict):
            finding, style = placed.finding, f"bold {_COLOURS[verdict]}"
            where = f"{file}:{placed.line}" if placed.line and not placed.page else f"{file} {placed.place}".strip()
            console.print(
                Text.assemble(f"{where}: ", (verdict.value, style), f" {plain(finding.text)}"), soft_wrap=True
            )
            lines = [Text.assemble(plain(placed.before), (plain(finding.text), style), plain(placed.after))]
            if verdict is not Verdict.UNSUPPORTED:
                lines.append(Text(plain(finding.message), "bold"))
                lines += (Text(plain(fact.source.describe()), "dim") for fact in finding.facts)
            for line in lines:
                console.print(Text("    ") + line, soft_wrap=True)
            console.print()
    console.print(summary(findings))
