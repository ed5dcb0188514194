"""Keeps the session's drafts equal to the editor's."""

from __future__ import annotations

from lsprotocol import types

from truenib.server.assistant.draft import Draft
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.connection import Connection


def register(connection: Connection) -> None:
    def announce(draft: Draft, version: int) -> None:
        connection.versions[draft.uri] = version
        for listener in connection.on_change:
            listener(draft)

    def close(uri: str) -> None:
        if (draft := connection.session.drafts.get(uri)) is not None:
            connection.session.close(uri)
            connection.versions.pop(uri, None)
            for listener in connection.on_close:
                listener(draft)

    @connection.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        close(item.uri)
        announce(connection.session.open(item.uri, item.text, markdown=item.language_id == "markdown"), item.version)

    @connection.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if (draft := connection.session.drafts.get(params.text_document.uri)) is None:
            return
        try:
            for change in params.content_changes:
                start, end = 0, len(draft)
                if isinstance(change, types.TextDocumentContentChangePartial):
                    start, end = connection.positions.span(draft, change.range)
                connection.session.edit(draft, start, end, change.text)
        except TruenibError:
            close(draft.uri)  # better no copy than one that differs from the editor's
            raise
        announce(draft, params.text_document.version)

    @connection.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        close(params.text_document.uri)
