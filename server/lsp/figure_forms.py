"""A finding as the protocol sends it: a diagnostic, a row of figures, or a row of an update."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from truenib.index.verify.finding import Finding, Kind, Verdict
from truenib.server.assistant.checking.grounds import fact_to_cite
from truenib.server.assistant.checking.updates import Update
from truenib.server.assistant.draft import Draft
from truenib.server.lsp.positions import Positions


def diagnostic(positions: Positions, draft: Draft, finding: Finding) -> types.Diagnostic:
    if finding.verdict is Verdict.CONTRADICTED:
        severity = types.DiagnosticSeverity.Warning
    else:  # editors barely show a hint, and a blank must not be sent out
        severity = types.DiagnosticSeverity.Information if finding.kind is Kind.BLANK else types.DiagnosticSeverity.Hint
    place = positions.range(draft, finding.start, finding.end)
    return types.Diagnostic(place, finding.message, severity, finding.verdict.value, source="truenib")


def row(positions: Positions, draft: Draft, finding: Finding) -> dict[str, Any]:
    cited = {"cite": fact.to_json()} if finding.working and (fact := fact_to_cite(finding)) else {}
    return {"range": positions.range(draft, finding.start, finding.end), **finding.to_json(), **cited}


def update_rows(
    positions: Positions, draft: Draft, update: Update, around: dict[Finding, tuple[str, str]]
) -> dict[str, list[dict[str, Any]]]:
    parts = {"figures": update.figures, "words": update.words, "unsettled": update.unsettled}
    return {
        name: [row(positions, draft, one) | {"before": around[one][0], "after": around[one][1]} for one in part]
        for name, part in parts.items()
    }
