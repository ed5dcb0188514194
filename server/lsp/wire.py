"""The parameters that several custom methods share. `Fact.to_json` gives a fact's own form."""

from __future__ import annotations

import base64

import attrs
from lsprotocol import types

from truenib.server.assistant.errors import TruenibError


@attrs.define
class Cursor:
    text_document: types.TextDocumentIdentifier
    position: types.Position


@attrs.define
class Upload:
    name: str | None = None
    text: str | None = None
    base64: str | None = None
    uri: str | None = None

    def file(self) -> tuple[str, bytes]:
        """Its name and its content."""
        if self.name and self.text is not None:
            return self.name, self.text.encode(errors="replace")
        if not self.name or self.base64 is None:
            raise TruenibError("An upload needs a `name`, and `text` or `base64`.")
        try:
            return self.name, base64.b64decode(self.base64, validate=True)
        except ValueError as error:
            raise TruenibError("The upload is not valid base64.") from error
