"""What checking found about one figure or claim."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any

from truenib.index.fact import Fact


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"


class Reason(StrEnum):
    """Why a figure is unsupported."""

    MISSING = "missing"  # no source gives it
    AMBIGUOUS = "ambiguous"  # the words fit several readings, or none surely
    DISPUTED = "disputed"  # sources disagree
    UNREAD = "unread"  # the sentence, or the table that may hold the figure, could not be read


class Kind(StrEnum):
    """What a finding is about."""

    FIGURE = "figure"
    BLANK = "blank"  # "£xx million": always unsupported, with its proven value as the fix
    WORDING = "wording"  # "rose", "ahead of", "our largest", or a sentence without a figure


@dataclass(frozen=True, slots=True)
class Option:
    """A reading that the figure may be. Its two digests stay the same when the source is edited and read again."""

    text: str  # its value, written as the draft writes figures
    fact: Fact
    cell_id: str  # this one reading
    row_id: str  # its row, in any period or scenario

    def to_json(self) -> dict[str, Any]:
        return {"id": self.cell_id, "text": self.text, "fact": self.fact.to_json()}


@dataclass(frozen=True, slots=True)
class Ties:
    """What a writer has confirmed, as digests."""

    cells: frozenset[tuple[str, str]] = frozenset()  # a finding's `subject`, and an option's `cell_id`
    rows: frozenset[tuple[str, str]] = frozenset()  # a finding's `wording`, and an option's `row_id`
    earlier: frozenset[tuple[str, str]] = frozenset()  # not confirmed, but tied until the sources last changed

    def __bool__(self) -> bool:
        return bool(self.cells or self.rows or self.earlier)

    def cell_for(self, subject: str) -> str | None:
        return _as_map(self.cells).get(subject)

    def row_for(self, wording: str) -> str | None:
        return _as_map(self.rows).get(wording)

    def earlier_for(self, identity: str) -> str | None:
        return _as_map(self.earlier).get(identity)


@lru_cache(maxsize=16)
def _as_map(pairs: frozenset[tuple[str, str]]) -> dict[str, str]:
    return dict(pairs)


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
    reason: Reason | None = None
    options: tuple[Option, ...] = ()  # three at most, the likeliest first
    subject: str = ""  # a digest of what the figure is of, with its period and scenario but not its digits
    wording: str = ""  # a digest of the words that name it, and nothing else
    exact: float | None = None  # the size that the fix rounds
    confirmed: bool = False  # the writer tied it to its source
    dismissed: bool = False  # the writer set the verdict aside
    kind: Kind = Kind.FIGURE
    working: str = ""  # of a derived figure, in one line. The message holds it too
    changed: bool = False  # it was tied until its source changed
    tie: tuple[str, str] | None = (
        None  # a digest of the figure in its sentence, and the `cell_id` that it was held against
    )

    def moved(self, by: int) -> Finding:
        return replace(self, start=self.start + by, end=self.end + by)

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "kind": self.kind.value,
            "verdict": self.verdict.value,
            **({"reason": self.reason.value} if self.reason else {}),
            "message": self.message,
            "facts": [fact.to_json() for fact in self.facts],
            **({"fix": self.fix} if self.fix else {}),
            **({"working": self.working} if self.working else {}),
            **({"changed": True} if self.changed else {}),
            "options": [option.to_json() for option in self.options],
            "confirmed": self.confirmed,
            "dismissed": self.dismissed,
        }


def quoted(fact: Fact) -> str:
    return f"{fact.source.title}: “{fact.text}”"
