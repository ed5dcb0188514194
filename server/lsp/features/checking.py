"""Diagnostics, pulled or pushed, code actions, the lists of a draft's figures and updates, and the marks on them."""

from __future__ import annotations

import asyncio
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import attrs
from lsprotocol import types

from truenib.index.verify.finding import Finding, Kind, Verdict
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.checking.updates import sentences_around, update_of
from truenib.server.assistant.draft import Draft
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.connection import Connection
from truenib.server.lsp.features.words import odd_word_hints, word_actions
from truenib.server.lsp.features.writing import writing_actions
from truenib.server.lsp.figure_actions import (
    CONFIRM_COMMAND,
    DISMISS_COMMAND,
    FILL_COMMAND,
    OWN_FIGURE_COMMAND,
    UNDO_COMMAND,
    UPDATE_KIND,
    quick_fixes,
    update_action,
)
from truenib.server.lsp.figure_forms import diagnostic, row, update_rows
from truenib.server.lsp.index_watch import IndexWatch

PAUSE_S = 0.6  # a figure that is still being typed is not yet wrong


@attrs.define
class FiguresParams:
    text_document: types.TextDocumentIdentifier


@attrs.define
class MarkParams(FiguresParams):
    range: types.Range


@attrs.define
class ConfirmParams(MarkParams):
    option: str


class _Stale(Exception):
    """The draft has changed, or nobody is waiting any more."""


class _Checking:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.lists_figures = False  # the client has asked for them, and so wants to hear of marks
        self._watch = IndexWatch(connection, self.refresh)
        self._one_at_a_time = asyncio.Lock()
        self._edited_at: dict[str, float] = {}
        self._pushes: dict[str, asyncio.Task[None]] = {}

    async def findings(self, draft: Draft) -> list[Finding]:
        """For the draft as it is when they are ready. While the writer types, they wait for a pause."""
        await self._watch.look()
        clock = asyncio.get_running_loop().time
        while True:
            while (wait := self._edited_at.get(draft.uri, -math.inf) + PAUSE_S - clock()) > 0:
                await asyncio.sleep(wait)
            version = draft.version
            with suppress(_Stale):
                found = await self._check(draft, version)
                if draft.version == version:
                    return found

    async def diagnostics(self, draft: Draft) -> list[types.Diagnostic]:
        """Until there are sources, a hint on every figure would say nothing."""
        library = self._connection.session.library
        has_sources = await asyncio.to_thread(lambda: library.index.catalog.size)

        def is_flagged(one: Finding) -> bool:
            is_open = one.verdict is Verdict.UNSUPPORTED and bool(has_sources or one.kind is Kind.BLANK)
            return (is_open or one.verdict is Verdict.CONTRADICTED) and not one.dismissed

        while True:
            findings, version = await self.findings(draft), draft.version
            hints = await odd_word_hints(self._connection, draft)
            if draft.version == version:
                return [
                    diagnostic(self._connection.positions, draft, one) for one in findings if is_flagged(one)
                ] + hints

    async def mark(self, how: Callable[..., None], uri: str, place: types.Range, *more: str) -> None:
        """`how` is a method of `Checker`."""
        session = self._connection.session
        start, end = self._connection.positions.span(draft := session.draft(uri), place)
        await asyncio.to_thread(how, session.checker, draft.text, start, end, uri, *more)
        self.refresh()
        if self.lists_figures:
            self._connection.notify("truenib/marksChanged", {})

    async def fill(self, uri: str, place: types.Range, option_id: str) -> None:
        """Ties a blank to one of its options, and then writes that option's value."""
        connection = self._connection
        span = connection.positions.span(draft := connection.session.draft(uri), place)
        blanks = [one for one in await self.findings(draft) if one.kind is Kind.BLANK and (one.start, one.end) == span]
        value = next((one.text for blank in blanks for one in blank.options if one.cell_id == option_id), None)
        version = draft.version
        if value:
            await self.mark(Checker.confirm, uri, place, option_id)
        if not value or draft.version != version:
            raise TruenibError("That value is no longer on offer for this blank. The draft or a source has changed.")
        edit = types.WorkspaceEdit({uri: [types.TextEdit(place, value)]})
        await connection.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Fill in a blank"))

    def changed(self, draft: Draft) -> None:
        if draft.version > 1:  # not just opened
            self._edited_at[draft.uri] = asyncio.get_running_loop().time()
        if self._wants_pushes:
            if pending := self._pushes.get(draft.uri):
                pending.cancel()
            self._pushes[draft.uri] = self._connection.spawn(self._push(draft))

    def closed(self, draft: Draft) -> None:
        self._edited_at.pop(draft.uri, None)
        if pending := self._pushes.pop(draft.uri, None):
            pending.cancel()
            self._publish(draft, [])

    def refresh(self) -> None:
        workspace = self._connection.server.client_capabilities.workspace
        if self._wants_pushes:
            for draft in self._connection.session.drafts.values():
                self.changed(draft)
        elif workspace and workspace.diagnostics and workspace.diagnostics.refresh_support:
            self._connection.server.workspace_diagnostic_refresh(None)

    @property
    def _wants_pushes(self) -> bool:
        documents = self._connection.server.client_capabilities.text_document
        return documents is None or documents.diagnostic is None

    async def _push(self, draft: Draft) -> None:
        self._publish(draft, await self.diagnostics(draft))

    def _publish(self, draft: Draft, diagnostics: list[types.Diagnostic]) -> None:
        self._connection.server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(draft.uri, diagnostics)
        )

    async def _check(self, draft: Draft, version: int) -> list[Finding]:
        abandoned = threading.Event()

        def go_on(_: int) -> None:
            if abandoned.is_set() or draft.version != version:
                raise _Stale

        checker = self._connection.session.checker
        async with self._one_at_a_time:
            try:
                return await asyncio.to_thread(checker.figures, draft.text, draft.uri, go_on)
            finally:
                abandoned.set()


def register(connection: Connection) -> None:
    checking = _Checking(connection)
    connection.on_change.append(checking.changed)
    connection.on_close.append(checking.closed)
    options = types.DiagnosticOptions(inter_file_dependencies=False, workspace_diagnostics=False, identifier="truenib")

    @connection.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)
    async def pull(params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
        draft = connection.session.draft(params.text_document.uri)
        return types.RelatedFullDocumentDiagnosticReport(await checking.diagnostics(draft))

    @connection.feature("truenib/figures", params=FiguresParams)
    async def figures(params: FiguresParams) -> list[dict[str, Any]]:
        draft, checking.lists_figures = connection.session.draft(params.text_document.uri), True
        return [row(connection.positions, draft, finding) for finding in await checking.findings(draft)]

    @connection.feature("truenib/updates", params=FiguresParams)
    async def updates(params: FiguresParams) -> dict[str, list[dict[str, Any]]]:
        draft = connection.session.draft(params.text_document.uri)
        while True:
            update, version = update_of(await checking.findings(draft)), draft.version
            around = await asyncio.to_thread(
                sentences_around, draft.text, update.figures + update.words + update.unsettled
            )
            if draft.version == version:
                return update_rows(connection.positions, draft, update, around)

    @connection.server.command(FILL_COMMAND)
    async def fill_command(uri: str, place: types.Range, option: str) -> None:
        await checking.fill(uri, place, option)

    @connection.feature("truenib/confirmFigure", params=ConfirmParams)
    async def confirm(params: ConfirmParams) -> None:
        await checking.mark(Checker.confirm, params.text_document.uri, params.range, params.option)

    @connection.server.command(CONFIRM_COMMAND)
    async def confirm_command(uri: str, place: types.Range, option: str) -> None:
        await checking.mark(Checker.confirm, uri, place, option)

    def register_mark(command: str, how: Callable[..., None]) -> None:
        @connection.feature(command.replace(".", "/"), params=MarkParams)
        async def request(params: MarkParams) -> None:
            await checking.mark(how, params.text_document.uri, params.range)

        @connection.server.command(command)
        async def execute(uri: str, place: types.Range) -> None:
            await checking.mark(how, uri, place)

    register_mark(DISMISS_COMMAND, Checker.dismiss)
    register_mark(OWN_FIGURE_COMMAND, Checker.mark_own)
    register_mark(UNDO_COMMAND, Checker.undo)

    kinds = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite, UPDATE_KIND]

    @connection.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        def is_wanted(kind: str) -> bool:
            return any(kind.startswith(wanted) for wanted in params.context.only or [""])

        draft = connection.session.draft(params.text_document.uri)
        start, end = connection.positions.span(draft, params.range)
        update = update_of(findings := await checking.findings(draft))
        here = [one for one in findings if one.start <= end and start <= one.end and is_wanted("quickfix")]
        actions = [action for finding in here[:10] for action in quick_fixes(connection, draft, finding, update)]
        # Editors ask by themselves wherever the cursor rests, and would show a light bulb on every line.
        is_asked = params.context.only or params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
        whole = update_action(connection, draft, update) if is_asked and is_wanted(UPDATE_KIND) else []
        if not is_wanted("refactor.rewrite"):
            return actions + whole
        # A quick fix must not wait for the model of words.
        return (actions or await word_actions(connection, params)) + whole + writing_actions(connection, params)
