"""What resolving a claim comes to."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from truenib.index.language.figure import Figure
from truenib.index.verify.evidence import Evidence


class Expression(Enum):
    """How a value follows from its inputs."""

    LOOKUP = auto()
    DIFFERENCE = auto()
    GROWTH = auto()
    RATIO = auto()


@dataclass(frozen=True, slots=True)
class Proven:
    value: Figure
    inputs: tuple[Evidence, ...]
    expression: Expression = Expression.LOOKUP
    direction: int = 0  # of the change, or of the level against the year before; 0 where the sources do not show it
    look_alike: Evidence | None = None  # what the written figure is instead
    confirmed: bool = False  # by the writer


@dataclass(frozen=True, slots=True)
class Ambiguous:
    options: tuple[Evidence, ...]
    disputed: bool = False  # the options are the same thing, by sources that disagree


@dataclass(frozen=True, slots=True)
class Missing:
    options: tuple[Evidence, ...] = ()
    look_alike: Evidence | None = None
    unread: bool = False  # it may stand in a table that could not be read


Resolution = Proven | Ambiguous | Missing
