"""Facts on request, at the cursor, and on hover."""

from __future__ import annotations

import asyncio
import re
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import attrs
from lsprotocol import types

from truenib.index.fact import Source
from truenib.server.assistant.checking.grounds import places_of, remark_of
from truenib.server.assistant.draft import Draft
from truenib.server.assistant.library_facts import Nearby, facts_at, facts_on_hover
from truenib.server.lsp.connection import Connection
from truenib.server.lsp.index_watch import IndexWatch
from truenib.server.lsp.wire import Cursor

PAUSE_S = 0.35  # longer than the gap between keystrokes, so that searching waits for a pause


@attrs.define
class FactsParams:
    query: str
    limit: int = 10


class _FactsAtCursor:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._watch = IndexWatch(connection, self.schedule)
        self._cursor: Cursor | None = None
        self._pending: asyncio.Task[None] | None = None
        self._pushed: tuple[str, dict[str, Any]] | None = None

    def move(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.schedule()

    def edited(self, draft: Draft) -> None:
        if self._cursor and self._cursor.text_document.uri == draft.uri:
            self.schedule()

    def schedule(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = self._connection.spawn(self._push())

    async def _push(self) -> None:
        await asyncio.sleep(PAUSE_S)
        await self._watch.look()
        connection, cursor = self._connection, self._cursor
        if cursor is None or cursor.text_document.uri not in connection.session.drafts:
            return
        draft, offset = connection.cursor(cursor.text_document, cursor.position)
        text = draft.text
        nearby = await asyncio.to_thread(facts_at, connection.session.library, text, offset, draft.uri)
        message: dict[str, Any] = {"textDocument": {"uri": draft.uri}, "facts": [f.to_json() for f in nearby.facts]}
        if nearby.missing_company:
            message["missingCompany"] = asdict(nearby.missing_company)
        if (pushed := (text[nearby.start : nearby.end], message)) != self._pushed:
            self._pushed = pushed
            connection.notify("truenib/factsAtCursor", message)


def register(connection: Connection) -> None:
    at_cursor = _FactsAtCursor(connection)
    connection.on_change.append(at_cursor.edited)

    @connection.feature("truenib/cursor", params=Cursor)
    def cursor(params: Cursor) -> None:
        at_cursor.move(params)

    @connection.feature("truenib/facts", params=FactsParams)
    async def facts(params: FactsParams) -> list[dict[str, Any]]:
        found = await asyncio.to_thread(connection.session.library.search, params.query, params.limit)
        return [fact.to_json() for fact in found]

    @connection.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        draft, offset = connection.cursor(params.text_document, params.position)
        version, session = draft.version, connection.session
        nearby = await asyncio.to_thread(
            facts_on_hover, session.library, session.checker, draft.text, offset, draft.uri
        )
        if not nearby.facts or draft.version != version:
            return None
        content = types.MarkupContent(types.MarkupKind.Markdown, _markdown(nearby))
        return types.Hover(content, connection.positions.range(draft, nearby.start, nearby.end))


def _markdown(nearby: Nearby) -> str:
    if (finding := nearby.finding) and finding.message:  # it quotes the sources
        lines = filter(None, (remark_of(finding), finding.working)) if finding.working else [finding.message]
        return "\n\n".join([*map(_escaped, lines), *map(_source_link, places_of(nearby.facts))])
    return "\n\n".join(f"> {_escaped(fact.text)}\n\n{_source_link(fact.source)}" for fact in nearby.facts)


def _source_link(source: Source) -> str:
    label, uri = _escaped(source.describe()), source.uri
    return f"[{label}]({quote(uri, safe=':/?#@&=+,;%')})" if uri.startswith(("http:", "https:", "file:")) else label


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~!&]", r"\\\g<0>", " ".join(text.split()))
