"""What a finding rests on, put compactly: its remark, where its inputs stand, and what to cite for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from truenib.index.fact import LONGEST_FACT, Fact, Source
from truenib.index.verify.finding import Finding, quoted
from truenib.server.assistant.citations import citation_of


def remark_of(finding: Finding) -> str:
    """The message without its quotations and its working, for views that set those out themselves."""
    remark = finding.message
    for fact in finding.facts:
        remark = remark.replace(quoted(fact), "")
    if finding.working:
        remark = remark.replace(f"{finding.working}.", "").replace(finding.working, "")
    return " ".join(remark.split()).rstrip(":")


def places_of(facts: Iterable[Fact]) -> list[Source]:
    """The facts' sources, with all the cells of one sheet in one: "P&L!B9, C9, D9"."""
    cells: dict[tuple[Source, str], dict[str, None]] = {}
    for source in (fact.source for fact in facts):
        sheet, mark, cell = (source.cell or "").rpartition("!")
        place = replace(source, cell=None, line=None) if cell else source
        cells.setdefault((place, sheet + mark), {})[cell] = None
    return [replace(place, cell=sheet + ", ".join(names) or None) for (place, sheet), names in cells.items()]


def fact_to_cite(finding: Finding) -> Fact | None:
    """No source prints a derived figure, so its citation says that it is calculated, and names every source."""
    if not finding.working or not finding.facts:
        return next(iter(finding.facts), None)
    sources = list({fact.source.uri: fact.source for fact in finding.facts}.values())
    citations = [citation_of(source, with_place=False) for source in sources]
    if len(sources) == 1:
        uri, names = sources[0].uri, citations[0].text
    else:
        uri, names = "", " and ".join(dict.fromkeys(", ".join(filter(None, (one.text, one.url))) for one in citations))
    return Fact(finding.working[:LONGEST_FACT], Source(uri, f"Calculated from {names}"))
