"""Turns the cells of a draft's Markdown table into sentences that can be checked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truenib.index.figures.finding import find_figures

_RULE = re.compile(r"[|:\- ]+")


def is_rule(row: str) -> bool:
    return bool(_RULE.fullmatch(row))


def cell_sentences(header: str, row: str) -> Iterator[tuple[str, int]]:
    """A sentence for each cell with a figure, and what to add to an offset in it to get the offset in the row."""
    cells = list(re.finditer(r"\|([^|]*)", row))
    columns = [column.strip() for column in header.split("|")[1:]]
    for cell, column in zip(cells[1:], columns[1:], strict=False):
        if any(figure.unit for figure in find_figures(cell[1])):
            lead = f"{column} {cells[0][1].strip()} was "
            yield f"{lead}{cell[1]}.", cell.start(1) - len(lead)
