"""What a scrape reports about each address."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass

from truenib.index.document import Document


@dataclass(frozen=True, slots=True)
class Validators:
    """What the next scrape needs to ask whether a page has changed, and to go on past it if it has not."""

    etag: str | None = None
    last_modified: str | None = None
    links: tuple[str, ...] = ()
    feed: bool = False

    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in headers.items() if value and value.isascii()}

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Validators:
        fields = json.loads(text)
        return cls(**fields | {"links": tuple(fields["links"])})


@dataclass(frozen=True, slots=True)
class Scraped:
    document: Document
    validators: Validators


@dataclass(frozen=True, slots=True)
class Unchanged:
    uri: str


@dataclass(frozen=True, slots=True)
class Failed:
    uri: str
    reason: str
    linked: bool = False  # a page that another one pointed to, rather than the address that was asked for
