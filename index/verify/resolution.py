"""What resolving a claim comes to."""

from __future__ import annotations

from dataclasses import dataclass

from truenib.index.language.figure import Figure
from truenib.index.verify.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Proven:
    value: Figure
    inputs: tuple[Evidence, ...]  # a reading, printed or calculated, and then any others that give the same
    direction: int = 0  # of the change, or of the level against the year before; 0 where the sources do not show it
    look_alike: Evidence | None = None  # what the written figure is instead
    confirmed: bool = False  # by the writer
    was_tied: bool = False  # the figure agreed with this before the sources changed


@dataclass(frozen=True, slots=True)
class Ambiguous:
    options: tuple[Evidence, ...]
    disputed: bool = False  # the options are the same thing, by sources that disagree


@dataclass(frozen=True, slots=True)
class Missing:
    options: tuple[Evidence, ...] = ()
    look_alike: Evidence | None = None
    unread: bool = False  # it may stand in a table that could not be read
    gap: str = ""  # says which part of its period an export lacks


Resolution = Proven | Ambiguous | Missing
