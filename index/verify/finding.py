"""What checking found about one figure or claim."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from truenib.index.fact import Fact


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True, slots=True)
class Finding:
    start: int
    end: int
    text: str
    verdict: Verdict
    message: str
    facts: tuple[Fact, ...] = ()
    fix: str | None = None  # replaces the text
    key: str = ""  # what the figure is and what it is of, however its sentence is moved or reworded

    def moved(self, by: int) -> Finding:
        return replace(self, start=self.start + by, end=self.end + by)

    def to_json(self) -> dict[str, Any]:
        facts = [fact.to_json() for fact in self.facts]
        fix = {"fix": self.fix} if self.fix else {}
        return {"text": self.text, "verdict": self.verdict.value, "message": self.message, "facts": facts, **fix}


def quoted(fact: Fact) -> str:
    return f"{fact.source.title}: “{fact.text}”"
