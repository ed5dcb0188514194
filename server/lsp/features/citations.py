"""Citing a fact: as edits for the client to apply, or as the command that a sourced figure carries."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any

import attrs
from lsprotocol import types

from truenib.index.fact import Fact, Source
from truenib.server.assistant.citations import Insertion, citation_of, cite
from truenib.server.assistant.draft import Draft
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.connection import Connection
from truenib.server.lsp.wire import Cursor

CITE_COMMAND = "truenib.cite"


@attrs.define
class CiteParams(Cursor):
    fact: dict[str, Any]
    insert_fact: bool = False
    style: str | None = None


def insertion_edits(connection: Connection, draft: Draft, insertions: list[Insertion]) -> list[types.TextEdit]:
    texts: dict[int, str] = {}  # editors differ on the order of two edits at one place
    for insertion in insertions:
        texts[insertion.offset] = texts.get(insertion.offset, "") + insertion.text
    return [types.TextEdit(connection.positions.range(draft, at, at), text) for at, text in sorted(texts.items())]


def register(connection: Connection) -> None:
    @connection.feature("truenib/cite", params=CiteParams)
    def cite_fact(params: CiteParams) -> dict[str, Any]:
        draft, offset = connection.cursor(params.text_document, params.position)
        fact, settings = _fact(params.fact), connection.session.settings
        style = replace(settings, citations=params.style or settings.citations).citations
        insertions = cite(draft.text, offset, fact, style, draft.markdown, params.insert_fact)
        citation = {name: value for name, value in asdict(citation_of(fact.source)).items() if value}
        return {"edits": insertion_edits(connection, draft, insertions), "citation": citation}

    @connection.server.command(CITE_COMMAND)
    async def cite_accepted(*arguments: Any) -> None:
        match arguments:
            case (str(uri), {"line": int(line), "character": int(character)}, fact):
                draft, offset = connection.cursor(types.TextDocumentIdentifier(uri), types.Position(line, character))
            case _:
                raise TruenibError(f"{CITE_COMMAND} takes a URI, a position and a fact.")
        insertions = cite(draft.text, offset, _fact(fact), connection.session.settings.citations, draft.markdown)
        if not insertions:
            return
        edit = types.WorkspaceEdit({uri: insertion_edits(connection, draft, insertions)})
        result = await connection.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Cite"))
        window = connection.server.client_capabilities.window
        # At the end of a draft the footnote goes in at the cursor, and would carry the cursor off with it.
        if result.applied and offset == insertions[-1].offset and insertions[1:] and window and window.show_document:
            after = min(offset + len(insertions[0].text), len(draft))
            place = connection.positions.range(draft, after, after)
            connection.server.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=place))


def _fact(given: Any) -> Fact:
    match given:
        case {"text": str(text), "source": {"uri": str(uri), "title": str(title), **rest}}:
            date, page = rest.get("date"), rest.get("page")
            source = Source(uri, title, date if isinstance(date, str) else None)
            return Fact(text, replace(source, page=page) if isinstance(page, int) else source)
    raise TruenibError("A fact needs a `text`, and a `source` with a `uri` and a `title`.")
