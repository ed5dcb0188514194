"""Diagnostics, pulled or pushed, their quick fixes, the list of a draft's figures, and the marks on them."""

from __future__ import annotations

import asyncio
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from textwrap import shorten
from typing import Any

import attrs
from lsprotocol import types

from truenib.index.verify.finding import Finding, Verdict
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.citations import cite
from truenib.server.assistant.draft import Draft
from truenib.server.lsp.connection import Connection
from truenib.server.lsp.features.citations import insertion_edits
from truenib.server.lsp.features.words import odd_word_hints, word_actions
from truenib.server.lsp.features.writing import writing_actions
from truenib.server.lsp.index_watch import IndexWatch

CONFIRM_COMMAND, DISMISS_COMMAND = "truenib.confirmFigure", "truenib.dismissFigure"
OWN_FIGURE_COMMAND, UNDO_COMMAND = "truenib.ownFigure", "truenib.undoMark"
PAUSE_S = 0.6  # a figure that is still being typed is not yet wrong
_LONGEST_TITLE = 100
_SEVERITY = {Verdict.CONTRADICTED: types.DiagnosticSeverity.Warning, Verdict.UNSUPPORTED: types.DiagnosticSeverity.Hint}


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
        shown = _SEVERITY if await asyncio.to_thread(lambda: library.index.catalog.size) else [Verdict.CONTRADICTED]
        while True:
            findings, version = await self.findings(draft), draft.version
            hints = await odd_word_hints(self._connection, draft)
            if draft.version == version:
                flagged = [finding for finding in findings if finding.verdict in shown and not finding.dismissed]
                return [self.diagnostic(draft, finding) for finding in flagged] + hints

    def diagnostic(self, draft: Draft, finding: Finding) -> types.Diagnostic:
        place = self._connection.positions.range(draft, finding.start, finding.end)
        return types.Diagnostic(
            place, finding.message, _SEVERITY[finding.verdict], finding.verdict.value, source="truenib"
        )

    async def mark(self, how: Callable[..., None], uri: str, place: types.Range, *more: str) -> None:
        """`how` is a method of `Checker`."""
        session = self._connection.session
        start, end = self._connection.positions.span(draft := session.draft(uri), place)
        await asyncio.to_thread(how, session.checker, draft.text, start, end, uri, *more)
        self.refresh()
        if self.lists_figures:
            self._connection.notify("truenib/marksChanged", {})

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
    async def diagnostic(params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
        draft = connection.session.draft(params.text_document.uri)
        return types.RelatedFullDocumentDiagnosticReport(await checking.diagnostics(draft))

    @connection.feature("truenib/figures", params=FiguresParams)
    async def figures(params: FiguresParams) -> list[dict[str, Any]]:
        draft, checking.lists_figures = connection.session.draft(params.text_document.uri), True
        return [
            {"range": connection.positions.range(draft, finding.start, finding.end), **finding.to_json()}
            for finding in await checking.findings(draft)
        ]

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

    kinds = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]

    @connection.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        draft = connection.session.draft(params.text_document.uri)
        start, end = connection.positions.span(draft, params.range)
        findings = [one for one in await checking.findings(draft) if one.start <= end and start <= one.end]
        actions = [action for finding in findings[:10] for action in _actions(connection, checking, draft, finding)]
        if not any("refactor.rewrite".startswith(kind) for kind in params.context.only or [""]):
            return actions
        # A quick fix must not wait for the model of words.
        return (actions or await word_actions(connection, params)) + writing_actions(connection, params)


def _actions(connection: Connection, checking: _Checking, draft: Draft, finding: Finding) -> list[types.CodeAction]:
    place = connection.positions.range(draft, finding.start, finding.end)
    is_supported = finding.verdict is Verdict.SUPPORTED
    diagnostics = None if is_supported or finding.dismissed else [checking.diagnostic(draft, finding)]
    actions: list[types.CodeAction] = []

    def offer(title: str, edits: list[types.TextEdit] | None = None, **more: Any) -> None:
        edit = types.WorkspaceEdit({draft.uri: edits}) if edits else None
        actions.append(types.CodeAction(title, types.CodeActionKind.QuickFix, diagnostics, edit=edit, **more))

    def offer_mark(title: str, command: str, *more: str) -> None:
        offer(title, command=types.Command(title, command, arguments=[draft.uri, place, *more]))

    if finding.dismissed:
        offer_mark("Check this figure again", UNDO_COMMAND)
        return actions
    if finding.fix:
        offer(f"Change to {finding.fix}", [types.TextEdit(place, finding.fix)], is_preferred=True)
    if is_supported and finding.facts:
        style = connection.session.settings.citations.replace("none", "footnote")
        if insertions := cite(draft.text, finding.end, finding.facts[0], style, draft.markdown):
            offer(f"Cite {finding.facts[0].source.title}", insertion_edits(connection, draft, insertions))
    for option in finding.options:
        title = shorten(f"Tie to {option.text}: {option.fact.text}", _LONGEST_TITLE, placeholder="…")
        offer_mark(title, CONFIRM_COMMAND, option.cell_id)
    if finding.confirmed:
        offer_mark("Untie from this source", UNDO_COMMAND)
    if is_supported:
        offer_mark("This is not its source", DISMISS_COMMAND)
    else:
        offer_mark("This is my own figure", OWN_FIGURE_COMMAND)
    return actions
