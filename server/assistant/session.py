"""One writer's open drafts and settings. Sessions share the models and see nothing of each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from truenib.server.assistant.draft import Draft
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.settings import Settings

if TYPE_CHECKING:
    from truenib.server.assistant.assistant import Assistant
    from truenib.server.assistant.library import Library


class Session:
    def __init__(self, assistant: Assistant, library: Library) -> None:
        self.assistant = assistant
        self.library = library
        self.settings = Settings()
        self.drafts: dict[str, Draft] = {}

    def draft(self, uri: str) -> Draft:
        if uri not in self.drafts:
            raise TruenibError(f"The document {uri} is not open.")
        return self.drafts[uri]

    def open(self, uri: str, text: str, markdown: bool = True) -> Draft:
        draft = self.drafts[uri] = Draft(uri, text, markdown)
        return draft

    def edit(self, draft: Draft, start: int, end: int, text: str) -> None:
        draft.replace(start, end, text)

    def close(self, uri: str) -> None:
        self.drafts.pop(uri, None)

    def end(self) -> None:
        for uri in list(self.drafts):
            self.close(uri)
