"""The scale of a table that states none, from where the same document prints the same figures with one."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from truenib.index.language.quantities import find_figures
from truenib.index.readers.blocks import Block, Paragraph, Table

# With so many digits that meeting it again is no coincidence.
_DISTINCTIVE = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:,\d{3}){1,5}(?:\.\d)?|\d{2,3}\.\d)(?<!000)(?<!\.0)(?![\d,]| ?%)")
_MONEY = re.compile(r"[$€£] ?\d[\d,.]{2,20}(?: [mb]illion)?")
_SCALES = (1.0, 1e3, 1e6, 1e9)
_ROWS_SAMPLED = 200


class ScaleEvidence:
    def __init__(self, blocks: list[Block], stated: dict[int, float | None]) -> None:
        """`stated` is the scale that each table gives itself, by its position."""
        self._in_tables: defaultdict[float, set[float]] = defaultdict(set)
        self._in_prose: defaultdict[float, set[int]] = defaultdict(set)  # multiples of each step that is used
        for number, block in enumerate(blocks if not all(stated.values()) else ()):
            if isinstance(block, Paragraph):
                for figure in (figure for text in _MONEY.findall(block.text) for figure in find_figures(text)):
                    # "$5,185" in a note to the accounts may itself be in thousands.
                    if figure.value >= max(100 * figure.step, 1e6):
                        self._in_prose[figure.step].add(round(figure.value / figure.step))
            elif scale := stated[number]:
                for printed in _distinctive_numbers(block):
                    self._in_tables[printed].add(scale)

    def scale_of(self, table: Table) -> float | None:
        """None unless one scale explains a good part of the table, and far more of it than any other."""
        numbers = _distinctive_numbers(table)
        votes = Counter({scale: sum(self._is_known(number, scale) for number in numbers) for scale in _SCALES})
        (best, most), (_, next_most) = votes.most_common(2)
        return best if most >= max(min(2, len(numbers)), len(numbers) / 10, 3 * next_most, 1) else None

    def _is_known(self, printed: float, scale: float) -> bool:
        return scale in self._in_tables.get(printed, ()) or any(
            round(printed * scale / step) in multiples for step, multiples in self._in_prose.items()
        )


def _distinctive_numbers(table: Table) -> set[float]:
    cells = (cell for row in table.rows[:_ROWS_SAMPLED] for cell in row.cells)
    return {float(digits.replace(",", "")) for cell in cells for digits in _DISTINCTIVE.findall(cell.text)}
