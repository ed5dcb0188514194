"""How a figure stands, in the words that the writer sees, and how many stand each way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from truenib.index.verify.finding import Finding, Verdict


class Status(StrEnum):
    TIED = "tied"
    CONTRADICTED = "contradicted"
    OPEN = "open"
    DISMISSED = "dismissed"


_STATUS = {Verdict.SUPPORTED: Status.TIED, Verdict.CONTRADICTED: Status.CONTRADICTED, Verdict.UNSUPPORTED: Status.OPEN}


def status_of(finding: Finding) -> Status:
    return Status.DISMISSED if finding.dismissed else _STATUS[finding.verdict]


def summary(findings: Iterable[Finding]) -> str:
    if not (counts := Counter(map(status_of, findings))):
        return "No figures to check."
    return ", ".join(f"{counts[status]} {status}" for status in Status if counts[status] or status != Status.DISMISSED)
