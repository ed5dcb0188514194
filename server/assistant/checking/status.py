"""How a figure stands, in the words that the writer sees, and how many stand each way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from truenib.index.verify.finding import Finding, Kind, Verdict


class Status(StrEnum):
    TIED = "tied"
    CONTRADICTED = "contradicted"
    OPEN = "open"
    BLANK = "blank"
    DISMISSED = "dismissed"


_STATUS = {Verdict.SUPPORTED: Status.TIED, Verdict.CONTRADICTED: Status.CONTRADICTED, Verdict.UNSUPPORTED: Status.OPEN}


def status_of(finding: Finding) -> Status:
    if finding.dismissed:
        return Status.DISMISSED
    return Status.BLANK if finding.kind is Kind.BLANK else _STATUS[finding.verdict]


def summary(findings: Iterable[Finding]) -> list[str]:
    """Blanks have a line of their own: scripts read the last line, and `add` knows a report by it."""
    if not (findings := list(findings)):
        return ["No figures to check."]
    counts = Counter(map(status_of, findings))
    shown = [*_STATUS.values(), *([Status.DISMISSED] if counts[Status.DISMISSED] else [])]
    proven = sum(bool(finding.fix) for finding in findings if status_of(finding) is Status.BLANK)
    blanks = [f"{counted(counts[Status.BLANK], 'blank')}, {proven} with a proven value"] if counts[Status.BLANK] else []
    return [*blanks, ", ".join(f"{counts[status]} {status}" for status in shown)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
