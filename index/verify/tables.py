"""Turns the cells of a draft's Markdown table into claims."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from truenib.index.language.blanks import with_stand_ins
from truenib.index.language.periods import is_period
from truenib.index.language.quantities import find_figures
from truenib.index.readers.tables.kinds import Kind, kind_of
from truenib.index.readers.tables.units import Units, units_in, wording
from truenib.index.readers.tables.values import SCALE_WORDS, Value, value_of, year_of
from truenib.index.verify.finding import Finding

_UNSCALED = (Kind.PLAIN, Kind.COUNT, Kind.EACH, Kind.TIMES)  # whatever the table's note says
_RULE = re.compile(r"[|:\- ]+")


@dataclass(frozen=True, slots=True)
class DraftCell:
    """Its labels and its number are put as a sentence, so that they are read as any other claim is."""

    start: int  # in its row
    text: str
    lead: str
    scale: float | None  # by its table, where the number does not carry one
    is_bare: bool  # nothing says that the number is not in thousands or millions
    is_prose: bool = False
    currency: str = ""  # by its table, where the number has no sign

    def sentence(self, scale: float | None = None) -> str:
        if self.is_prose:
            return self.lead + self.text
        word = SCALE_WORDS.get(self.scale or (scale if self.is_bare else None) or 1)
        number = f"-{self.text.strip('()')}" if self.text.startswith("(") and self.text.endswith(")") else self.text
        return f"{self.lead}{' '.join(filter(None, [number, word, self.currency]))}."

    def placed(self, finding: Finding, scale: float | None = None) -> Finding:
        """On the cell as it is printed, with a fix in the table's own scale."""
        if self.is_prose:
            return finding.moved(self.start - len(self.lead))
        scale, fix = self.scale or (scale if self.is_bare else None), finding.fix
        if fix and (scale or self.is_bare) and (right := next(iter(find_figures(fix)), None)):
            text = with_stand_ins(self.text)
            printed = value_of(text)
            size, decimals = (finding.exact or right.value) / (scale or 1), printed.decimals if printed else 0
            if text != self.text and not decimals and size < 100:  # a blank does not show how many it wants
                decimals = len(f"{size:.2f}".rstrip("0").partition(".")[2])
            decimals = max(decimals, 1 - math.floor(math.log10(size))) if 0 < size < 1 else decimals
            fix = re.sub(r"\d[\d,.]*", f"{size:,.{decimals}f}", text.strip("()-"), count=1)
            fix = f"({fix})" if right.negative else fix
        return replace(finding, start=self.start, end=self.start + len(self.text), text=self.text, fix=fix)


def _value_in(cell: str) -> Value | None:
    return value_of(with_stand_ins(cell))


def is_rule(row: str) -> bool:
    return bool(_RULE.fullmatch(row))


def cells_of(header: str, row: str, introduction: str) -> Iterator[DraftCell]:
    cells = list(re.finditer(r"\|[\s*_]*([^|]*?)[\s*_]*(?=\||$)", row))
    columns = [column.strip(" *_") for column in header.split("|")[1:]]
    columns += [""] * (len(cells) - len(columns))
    names = [cell[1] for cell in cells if not _value_in(cell[1]) or (cell is cells[0] and year_of(cell[1]))]
    label = " ".join(filter(None, map(wording, names[:2])))
    table = units_in(columns[0]).over(units_in(introduction)) if columns else Units()
    for cell, column in zip(cells, columns, strict=False):
        if (value := _value_in(cell[1])) and cell[1] not in names:
            units = units_in(names[0] if names else "").over(units_in(column)).over(table)
            is_plain = not (value.percent or value.scale)
            heading = wording(column)
            is_counted = not value.sign and any(kind_of(words) in _UNSCALED for words in (label, heading))
            is_amount = bool(units.currency or value.sign or value.decimals < 2) and not is_counted
            lead = f"{label} in {heading}" if is_period(heading) else f"{label} {heading}"
            corner = wording(columns[0]) if (names and is_period(names[0])) or is_period(heading) else ""
            scale = units.scale if is_plain and is_amount else None
            currency = units.currency if is_plain and is_amount and not value.sign else ""
            lead = f"{corner} {lead} was ".lstrip()
            yield DraftCell(cell.start(1), cell[1], lead, scale, is_plain and not units.scale, currency=currency)
        elif cell[1] in names and find_figures(wording(cell[1])) and not is_period(cell[1]):
            yield DraftCell(cell.start(1), cell[1], "" if cell[1] == names[0] else f"{names[0]}: ", None, False, True)
