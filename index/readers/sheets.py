"""Excel workbooks, with each value as the sheet shows it."""

from __future__ import annotations

import re
import warnings
from contextlib import closing
from typing import Any, BinaryIO
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import get_column_letter, quote_sheetname

from truenib.index.readers.blocks import Block, Cell, Content, Paragraph, Row, Table, indent_of
from truenib.index.readers.limits import MEGABYTE, check_cells, office_package
from truenib.index.readers.merges import Merges
from truenib.index.readers.number_formats import displayed
from truenib.index.readers.tables.side_by_side import side_by_side

# openpyxl warns of every feature that it would lose on saving, which is never done here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")

_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja) ?\d*")
_LONGEST_SHEET_NAME = 31
_SPACES_AN_INDENT = 2
_LABEL_COLUMNS = 4


def read_sheets(data: bytes) -> Content:
    blocks: list[Block] = []
    count = 0
    package = office_package(data)
    check_cells(_filled_cells(package))
    with closing(openpyxl.load_workbook(package, read_only=True, data_only=True)) as workbook:
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # the size that a file declares is often wrong
            with sheet._get_source() as xml:
                merges = Merges(xml)
            rows: list[Row] = []
            for number, values in enumerate(sheet.iter_rows(), 1):
                row = _row(values, sheet.title, number, merges)
                check_cells(count := count + max(len(row.cells), len(values) // 10), len(row.cells))
                if row.cells or (rows and rows[-1].cells):
                    rows.append(row)
            # A name of the greatest length was cut short, and the sheet's first cell has it in full.
            name = sheet.title if len(sheet.title) < _LONGEST_SHEET_NAME else ""
            if name := "" if _DEFAULT_NAME.fullmatch(name) else name:
                blocks.append(Paragraph(name, heading=True, cell=name))
            blocks += side_by_side(Table(tuple(rows), headed=True, name=name, stands_alone=True))
    return Content(blocks, **_filer(blocks))


def _filled_cells(package: BinaryIO) -> int:
    """Counting in the XML takes a moment, and reading too many cells a minute."""
    count = 0
    with ZipFile(package) as archive:
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as part:
                while chunk := part.read(MEGABYTE):
                    count += chunk.count(b"</v>") + chunk.count(b"</is>")
    return count


def _row(values: tuple[Any, ...], sheet: str, number: int, merges: Merges) -> Row:
    prefix = f"{sheet if sheet.isalnum() else quote_sheetname(sheet)}!"
    cells = [
        Cell(text, column, column + 1, f"{prefix}{get_column_letter(column + 1)}{number}", _indent(cell, column))
        for column, cell in enumerate(values)
        if cell.value is not None and (text := displayed(cell.value, cell.number_format).strip())
    ]
    if not cells:
        return Row(())
    first, last = (get_column_letter(int(cell.right)) for cell in (cells[0], cells[-1]))
    span = f"{first}{number}" if first == last else f"{first}{number}:{last}{number}"
    return Row(tuple(merges.applied(cells, number)), reference=prefix + span)


def _indent(cell: Any, column: int) -> int:
    if column >= _LABEL_COLUMNS or not (cell.has_style or str(cell.value)[:1].isspace()):
        return 0
    spaces = indent_of(cell.value) if isinstance(cell.value, str) else 0
    alignment = cell.alignment
    return spaces + _SPACES_AN_INDENT * int(alignment.indent if alignment.horizontal != "right" else 0)


def _filer(blocks: list[Block]) -> dict[str, Any]:
    """EDGAR's Financial_Report.xlsx names the company on its cover sheet."""
    cover = next((block.rows for block in blocks if isinstance(block, Table)), ())
    fields = {row.cells[0].text: row.cells[1].text for row in reversed(cover[:100]) if len(row.cells) > 1}
    ticker = fields.get("Trading Symbol")
    return {"company": fields.get("Entity Registrant Name"), "tickers": (ticker,) if ticker else ()}
