"""What a writer can set."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any

from truenib.server.assistant.errors import TruenibError

CITATION_STYLES = ("footnote", "link", "inline", "none")


@dataclass(frozen=True)
class Settings:
    suggestions: bool = True
    eagerness: float = 0.5
    citations: str = "footnote"

    def __post_init__(self) -> None:
        if not isinstance(self.suggestions, bool):
            raise TruenibError("The setting `suggestions` must be true or false.")
        if not isinstance(self.eagerness, int | float) or not 0 <= self.eagerness <= 1:
            raise TruenibError("The setting `eagerness` must be a number from 0 to 1.")
        if self.citations not in CITATION_STYLES:
            raise TruenibError(f"The setting `citations` must be one of {', '.join(CITATION_STYLES)}.")

    def updated(self, values: dict[str, Any]) -> Settings:
        """Other names are passed over: editors send their own settings in the same section."""
        return replace(self, **{field.name: values[field.name] for field in fields(self) if field.name in values})
