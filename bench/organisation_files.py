"""Builds a fictional organisation of bench/organisations into real files, and its drafts into labelled cases.

python bench/organisation_files.py FOLDER [NAME...]
"""

from __future__ import annotations

import random
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

import docx
import openpyxl
import pptx
from openpyxl.styles import Alignment
from pptx.util import Inches

ORGANISATIONS = Path(__file__).parent / "organisations"
_MARK = re.compile(r"\{([^{}|]+)\|([^{}|]+)\|([^{}]+)\}")
_NUMBER = re.compile(
    r"(?P<minus>[-(])?(?P<sign>[£$€])?(?P<whole>[1-9]\d{0,2}(?:,\d{3})*|[1-9]\d*|0)(?:\.(?P<part>\d+))?(?P<pct>%)?\)?"
)
_DATES = {"%Y-%m-%d": "yyyy-mm-dd", "%b-%y": "mmm-yy"}


@dataclass(frozen=True)
class Case:
    """A draft, cut around one figure."""

    kind: str  # stated, derived or absent
    before: str
    figure: str
    after: str
    slip: str
    printed: float | None = None  # as its source prints it, without sign or scale


def build(organisation: Path, folder: Path) -> list[Case]:
    folder.mkdir(parents=True, exist_ok=True)
    _, *parts = re.split(r"^=== (.+)\n", organisation.read_text("utf-8"), flags=re.MULTILINE)
    cases = []
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        file = folder / name.strip().replace("/", "-")
        if file.name == "draft":
            cases += cases_of(text.strip())
        elif file.suffix in _WRITERS:
            _WRITERS[file.suffix](text).save(file)
        else:
            file.write_text(text, "utf-8")
    return cases


def cases_of(draft: str) -> list[Case]:
    cases, chance = [], random.Random(draft)

    def neighbour(mark: re.Match[str]) -> str:
        """A draft with one slip often has another."""
        return mark[2 if chance.random() < 0.12 else 1]

    for mark in _MARK.finditer(draft):
        before, after = (_MARK.sub(neighbour, text) for text in (draft[: mark.start()], draft[mark.end() :]))
        kind = {"=": "stated", "~": "derived"}.get(mark[3][0], "absent")
        digits = re.search(r"\d[\d,]*(?:\.\d+)?|\.\d+", mark[3]) if kind == "stated" else None
        cases.append(Case(kind, before, mark[1], after, mark[2], digits and float(digits[0].replace(",", ""))))
    return cases


def _sections(text: str) -> list[tuple[str, list[str]]]:
    _, *parts = re.split(r"^--- (.+)\n", text if text.startswith("--- ") else f"--- Sheet1\n{text}", flags=re.MULTILINE)
    return [(name, body.rstrip().split("\n")) for name, body in zip(parts[::2], parts[1::2], strict=True)]


def _workbook(text: str) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in _sections(text):
        sheet = book.create_sheet(re.sub(r"[/:?*\[\]]", "-", name)[:31])
        origins, merged = {}, {}
        for row, line in enumerate(lines, 1):
            for column, shown in enumerate(line.split("|"), 1):
                neighbour = {"<": (row, column - 1), "^": (row - 1, column)}.get(shown.strip())
                origin = origins[row, column] = origins.get(neighbour, (row, column))
                if neighbour:
                    merged[origin] = (row, column)
                elif shown.strip():
                    cell = sheet.cell(row, column)
                    cell.value, cell.number_format = _typed(shown.strip())
                    cell.alignment = Alignment(indent=(len(shown) - len(shown.lstrip())) // 2)
        for origin, end in merged.items():
            sheet.merge_cells(None, *origin, *end)
    return book


def _typed(shown: str) -> tuple[object, str]:
    if number := _NUMBER.fullmatch(shown):
        value = float(f"{number['whole'].replace(',', '')}.{number['part'] or 0}") * (-1 if number["minus"] else 1)
        digits = ("#,##0" if "," in number["whole"] else "0") + f".{'0' * len(number['part'] or '')}".rstrip(".")
        return (value / 100, f"{digits}%") if number["pct"] else (value, f"{number['sign'] or ''}{digits}")
    for pattern, code in _DATES.items():
        with suppress(ValueError):
            return datetime.strptime(shown, pattern), code
    return shown, "General"


def _blocks(lines: list[str]) -> list[str | list[list[str]]]:
    """Lines, and pipe tables as grids."""
    blocks = []
    for is_table, run in groupby(lines, lambda line: line.count("|") > 0):
        rows = [line for line in run if line.strip(" |-:")]
        blocks += [[[cell.strip() for cell in row.strip().strip("|").split("|")] for row in rows]] if is_table else rows
    return blocks


def _fill(table, grid: list[list[str]]) -> None:
    for number, row in enumerate(grid):
        for column, text in enumerate(row, len(table.columns) - len(row) if number == 0 else 0):
            table.cell(number, column).text = text


def _paper(text: str) -> docx.document.Document:
    paper = docx.Document()
    for block in _blocks(text.split("\n")):
        if isinstance(block, list):
            _fill(paper.add_table(len(block), max(map(len, block))), block)
        elif block.startswith("#"):
            paper.add_heading(block.lstrip("# "), len(block) - len(block.lstrip("#")) - 1)
        else:
            paper.add_paragraph(block.removeprefix("- "), "List Bullet" if block.startswith("- ") else None)
    return paper


def _deck(text: str) -> pptx.presentation.Presentation:
    deck = pptx.Presentation()
    for title, lines in _sections(text):
        shapes = deck.slides.add_slide(deck.slide_layouts[5]).shapes
        shapes.title.text = title
        for nth, block in enumerate(_blocks(lines)):
            box = (Inches(1), Inches(1.5 + nth / 2), Inches(8), Inches(0.5))
            if isinstance(block, list):
                _fill(shapes.add_table(len(block), max(map(len, block)), *box).table, block)
            else:
                shapes.add_textbox(*box).text = block
    return deck


_WRITERS = {".xlsx": _workbook, ".docx": _paper, ".pptx": _deck}

if __name__ == "__main__":
    for path in sorted(ORGANISATIONS.glob("*.txt")):
        if path.stem in sys.argv[2:] or len(sys.argv) == 2:
            print(path.stem, len(build(path, Path(sys.argv[1], path.stem))), "cases")
