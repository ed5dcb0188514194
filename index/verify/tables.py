"""Turns the cells of a draft's Markdown table into sentences that can be checked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from truenib.index.language.quantities import find_figures
from truenib.index.verify.finding import Finding

_RULE = re.compile(r"[|:\- ]+")
_SCALE = re.compile("thousand|million|billion", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\([^()]*(?:thousand|illion)[^()]*\)")


def is_rule(row: str) -> bool:
    return bool(_RULE.fullmatch(row))


def cell_sentences(header: str, row: str) -> Iterator[tuple[str, int]]:
    """A sentence for each cell with a figure, and what to add to an offset in it to get the offset in the row."""
    cells = list(re.finditer(r"\|([^|]*)", row))
    columns = [column.strip() for column in header.split("|")[1:]]
    for cell, column in zip(cells[1:], columns[1:], strict=False):
        if any(figure.unit for figure in find_figures(cell[1])):
            lead = _IN_BRACKETS.sub("", f"{column} {cells[0][1].strip()} was ")
            scale = _SCALE.search(f"{column} {cells[0][1]} {header}") if cell[1].rstrip()[-1].isdigit() else None
            yield f"{lead}{cell[1].rstrip()}{f' {scale[0].lower()}' if scale else ''}.", cell.start(1) - len(lead)


def as_printed(finding: Finding, text: str) -> Finding:
    """Takes back the scale that a cell had from its header."""
    digits, _, scale = finding.text.rpartition(" ")
    if not _SCALE.fullmatch(scale) or text[finding.start : finding.end].endswith(scale):
        return finding
    return replace(finding, end=finding.start + len(digits), fix=finding.fix and finding.fix.removesuffix(f" {scale}"))
