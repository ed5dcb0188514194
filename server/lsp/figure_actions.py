"""The code actions on a figure or a blank, and the one that updates a whole draft."""

from __future__ import annotations

from textwrap import shorten
from typing import Any

from lsprotocol import types

from truenib.index.verify.finding import Finding, Kind, Verdict
from truenib.server.assistant.checking.grounds import fact_to_cite, places_of
from truenib.server.assistant.checking.status import counted
from truenib.server.assistant.checking.updates import Update
from truenib.server.assistant.citations import cite
from truenib.server.assistant.draft import Draft
from truenib.server.lsp.connection import Connection
from truenib.server.lsp.features.citations import insertion_edits
from truenib.server.lsp.figure_forms import diagnostic

CONFIRM_COMMAND, DISMISS_COMMAND = "truenib.confirmFigure", "truenib.dismissFigure"
OWN_FIGURE_COMMAND, UNDO_COMMAND = "truenib.ownFigure", "truenib.undoMark"
FILL_COMMAND = "truenib.fillBlank"
UPDATE_KIND = "source.updateFigures"  # not under `source.fixAll`, which editors run unseen on saving
_LONGEST_TITLE = 100


def quick_fixes(connection: Connection, draft: Draft, finding: Finding, update: Update) -> list[types.CodeAction]:
    place = connection.positions.range(draft, finding.start, finding.end)
    is_supported, is_blank = finding.verdict is Verdict.SUPPORTED, finding.kind is Kind.BLANK
    diagnostics = None if is_supported or finding.dismissed else [diagnostic(connection.positions, draft, finding)]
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
        title = f"{'Fill in' if is_blank else 'Change to'} {finding.fix}"
        offer(title, [_edit(connection, draft, finding)], is_preferred=True)
    if is_blank and len(blanks := update.blanks) > 1:
        offer(f"Fill all {len(blanks)} proven blanks", [_edit(connection, draft, blank) for blank in blanks])
    if is_supported and (fact := fact_to_cite(finding)):
        style = connection.session.settings.citations.replace("none", "footnote")
        if insertions := cite(draft.text, finding.end, fact, style, draft.markdown):
            title = "Cite the sources of this calculation" if finding.working else f"Cite {fact.source.title}"
            offer(title, insertion_edits(connection, draft, insertions))
    for option in finding.options:
        verb, command = ("Fill in", FILL_COMMAND) if is_blank else ("Tie to", CONFIRM_COMMAND)
        title = shorten(f"{verb} {option.text}: {option.fact.text}", _LONGEST_TITLE, placeholder="…")
        offer_mark(title, command, option.cell_id)
    if finding.confirmed:
        offer_mark("Untie from this source", UNDO_COMMAND)
    if is_supported:
        offer_mark("This is not its source", DISMISS_COMMAND)
    else:
        own = {Kind.BLANK: "This is not a blank", Kind.WORDING: "Keep these words"}
        offer_mark(own.get(finding.kind, "This is my own figure"), OWN_FIGURE_COMMAND)
    return actions


def update_action(connection: Connection, draft: Draft, update: Update) -> list[types.CodeAction]:
    """An editor that can preview an edit is asked to, with a line for each change."""
    if not (changes := update.changes):
        return []
    left = len(update.unsettled) + sum(not word.fix for word in update.words)
    title = f"Update figures: {counted(len(changes), 'change')}{f', and {left} left for you to check' if left else ''}"
    workspace = connection.server.client_capabilities.workspace
    abilities = (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()
    edits = [_edit(connection, draft, change) for change in changes]
    if not (abilities.document_changes or abilities.change_annotation_support):  # Neovim names only the second
        return [types.CodeAction(title, UPDATE_KIND, edit=types.WorkspaceEdit({draft.uri: edits}))]
    # With its version, the editor refuses the edit once the draft has changed.
    document = types.OptionalVersionedTextDocumentIdentifier(draft.uri, connection.versions.get(draft.uri))
    notes, noted = None, None
    if abilities.change_annotation_support:
        notes = {str(nth): _annotation(change) for nth, change in enumerate(changes)}
        noted = [types.AnnotatedTextEdit(str(nth), edit.range, edit.new_text) for nth, edit in enumerate(edits)]
    edit = types.WorkspaceEdit(
        document_changes=[types.TextDocumentEdit(document, noted or edits)], change_annotations=notes
    )
    return [types.CodeAction(title, UPDATE_KIND, edit=edit)]


def _edit(connection: Connection, draft: Draft, finding: Finding) -> types.TextEdit:
    return types.TextEdit(connection.positions.range(draft, finding.start, finding.end), finding.fix or finding.text)


def _annotation(change: Finding) -> types.ChangeAnnotation:
    grounds = change.working or "; ".join(place.describe() for place in places_of(change.facts))
    return types.ChangeAnnotation(f"{change.text} → {change.fix}", needs_confirmation=True, description=grounds)
