"""What `truenib check --fix` changed and what it left, for a terminal."""

from __future__ import annotations

from pathlib import Path

from rich.console import Console
from rich.text import Text

from truenib.server.assistant.checking.files import PlacedFinding
from truenib.server.assistant.checking.fixing import FixedCopy
from truenib.server.assistant.checking.status import Status, counted, status_of, summary
from truenib.server.assistant.checking.updates import update_of
from truenib.server.cli.check_listing import evidence_lines, print_rows, where
from truenib.server.cli.terminal import plain


def print_fixes(file: Path, out: Path, copy: FixedCopy, show_all: bool) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for placed in copy.findings:
        if placed.finding in copy.made:
            _print_change(console, file, placed, "filled" if status_of(placed.finding) is Status.BLANK else "changed")
    for placed in copy.findings:
        if reason := copy.refused.get(placed.finding):
            _print_change(console, file, placed, "not changed", reason)
    settled = () if show_all else (Status.TIED, Status.DISMISSED)
    if left := [placed for placed in copy.remaining if status_of(placed.finding) not in settled]:
        console.print("The copy:" if show_all else "Left as they were, for you to settle:", end="\n\n", style="bold")
        print_rows(console, out, left, show_all)
    made = counted(len(copy.made), "tracked change" if file.suffix.lower() == ".docx" else "change")
    refused = f"; {len(copy.refused)} could not be made" if copy.refused else ""
    console.print(Text(plain(f"Wrote {out} with {made}{refused}. It has:")))
    console.print(*summary(placed.finding for placed in copy.remaining), sep="\n")
    further = len(update_of(placed.finding for placed in copy.remaining).changes) - len(copy.refused)
    if further > 0:
        console.print(f"These changes prove {further} more. To make those too, run --fix on the copy.")


def _print_change(console: Console, file: Path, placed: PlacedFinding, outcome: str, reason: str = "") -> None:
    finding, style = placed.finding, "bold red" if reason else "bold green"
    change = plain(f" {finding.text} -> {finding.fix}{reason and f' ({reason})'}")
    console.print(Text.assemble(f"{where(file, placed)}: ", (outcome, style), change))
    shown = plain(finding.text if reason else finding.fix or "")
    console.print(Text.assemble("    ", plain(placed.before), (shown, style), plain(placed.after)))
    for line in evidence_lines(finding):
        console.print(Text("    ") + line)
    console.print()
