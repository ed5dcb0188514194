"""What a number is a number of, in the terms that hard constraints compare."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Key:
    def to_json(self) -> list[Any]:
        return []

    @classmethod
    def from_json(cls, given: list[Any]) -> Key:
        return cls()
