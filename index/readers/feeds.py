"""RSS and Atom feeds. Each entry is cited by its own address, title and date."""

from __future__ import annotations

import html
import io
import time
from dataclasses import replace
from typing import Any

import feedparser

from truenib.index.document import Passage, SourceError
from truenib.index.readers.blocks import Block, Content, Paragraph, unlined
from truenib.index.readers.html import html_blocks, parse
from truenib.index.readers.passages import passages_of

_WHOLE_ARTICLE = 1000  # characters; anything shorter is taken for a teaser


def read_feed(data: bytes) -> Content:
    if b"<!ENTITY" in data:
        raise SourceError("it declares XML entities, which no feed needs")
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise SourceError("it is XML, but not an RSS or Atom feed")
    passages: list[Passage] = []
    teased = []
    for entry in feed.entries:
        title = " ".join(block.text for block in _blocks(entry.get("title_detail")) if isinstance(block, Paragraph))
        body = max(entry.get("content", []), key=lambda part: len(part.value), default=entry.get("summary_detail"))
        found = list(passages_of([Paragraph(title), *_blocks(body)]))
        link = entry.get("link", "")
        uri = link if link.startswith(("http://", "https://")) else None
        passages += (
            replace(p, heading=p.heading or title[:200], uri=uri, title=title[:200] or None, date=_date(entry))
            for p in found
        )
        if link and sum(len(passage.text) for passage in found) < _WHOLE_ARTICLE:
            teased.append(link)
    date = max(filter(None, (passage.date for passage in passages)), default=None)
    return Content([], feed.feed.get("title"), date, links=tuple(teased), passages=tuple(passages))


def _blocks(part: Any) -> list[Block]:
    if not part:
        return []
    return unlined(html_blocks(parse(part.value if "html" in part.type else html.escape(part.value))))


def _date(entry: Any) -> str | None:
    moment = next((entry[key] for key in ("published_parsed", "updated_parsed") if entry.get(key)), None)
    return time.strftime("%Y-%m-%d", moment) if moment else None
