"""Excel workbooks, with each value as the sheet shows it."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any, BinaryIO
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import quote_sheetname

from truenib.index.facts.export import Export
from truenib.index.readers.blocks import Block, Cell, Content, Paragraph, Row, Table, column_letter, indent_of
from truenib.index.readers.exports.grid import Line
from truenib.index.readers.exports.reading import Sheet
from truenib.index.readers.exports.streaming import HEAD, Progress, long_exports, opens_an_export
from truenib.index.readers.limits import MEGABYTE, check_cells, check_records, office_package
from truenib.index.readers.merges import Merges
from truenib.index.readers.number_formats import displayed
from truenib.index.readers.tables.side_by_side import side_by_side

# openpyxl warns of every feature that it would lose on saving, which is never done here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")

_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja) ?\d*")
_SHEETS = "xl/worksheets/"
_LONGEST_SHEET_NAME = 31
_SPACES_AN_INDENT = 2
_LABEL_COLUMNS = 4


def read_sheets(data: bytes, progress: Progress | None = None) -> Content:
    blocks: list[Block] = []
    exports: list[Export] = []
    count = 0
    package = office_package(data, streamed=(_SHEETS,))
    sizes = _sizes(package)
    check_cells(sum(cells for rows, cells in sizes.values() if rows < HEAD or not progress))
    check_records(max((rows for rows, _ in sizes.values()), default=0), cells=sum(n for _, n in sizes.values()))
    with closing(openpyxl.load_workbook(package, read_only=True, data_only=True)) as workbook:
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # the size that a file declares is often wrong
            # A name of the greatest length was cut short, and the sheet's first cell has it in full.
            name = sheet.title if len(sheet.title) < _LONGEST_SHEET_NAME else ""
            if name := "" if _DEFAULT_NAME.fullmatch(name) else name:
                blocks.append(Paragraph(name, heading=True, cell=name))
            address = sheet.title if sheet.title.isalnum() else quote_sheetname(sheet.title)
            length, cells = sizes.get(sheet._worksheet_path, (0, 0))
            found = _long_exports(sheet, Sheet(address, name), progress) if progress and length >= HEAD else None
            if found:
                exports += found[0]
                count += sum(len(row.cells) for row in found[1])
            check_cells(count + (0 if found else cells))
            rows = found[1] if found else []
            for row, weight in () if found else _rows(sheet, address):
                check_cells(count := count + weight)
                if row.cells or (rows and rows[-1].cells):
                    rows.append(row)
            blocks += side_by_side(Table(tuple(rows), headed=True, name=name, stands_alone=True, sheet=address))
    return Content(blocks, exports=tuple(exports), **_filer(blocks))


def _sizes(package: BinaryIO) -> dict[str, tuple[int, int]]:
    """Each sheet's rows and filled cells. Counting in the XML takes a moment, and reading too many cells a minute."""
    sizes = {}
    with ZipFile(package) as archive:
        for name in (name for name in archive.namelist() if name.startswith(_SHEETS)):
            rows = cells = 0
            with archive.open(name) as part:
                while chunk := part.read(MEGABYTE):
                    rows += chunk.count(b"</row>") + chunk.count(b":row>")
                    cells += chunk.count(b"</v>") + chunk.count(b"</is>")
            sizes[name] = (rows, cells)
    return sizes


def _rows(sheet: Any, address: str) -> Iterator[tuple[Row, int]]:
    """Each with the number of cells that it counts as: empty ones take time to read too."""
    with sheet._get_source() as xml:
        merges = Merges(xml)
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = [
            Cell(text, n, n + 1, f"{address}!{column_letter(n)}{number}", _indent(cell, n), _unrounded(cell))
            for n, cell in enumerate(values)
            if cell.value is not None and (text := displayed(cell.value, cell.number_format).strip())
        ]
        row = _row(cells, address, number)
        row = replace(row, cells=tuple(merged)) if (merged := merges.applied(cells, number)) is not cells else row
        check_cells(0, len(row.cells))
        yield row, max(len(row.cells), len(values) // 10)


def _row(cells: list[Cell], address: str, number: int) -> Row:
    if not cells:
        return Row(())
    first, last = (column_letter(int(cell.left)) for cell in (cells[0], cells[-1]))
    span = f"{first}{number}" if first == last else f"{first}{number}:{last}{number}"
    return Row(tuple(cells), reference=f"{address}!{span}", number=number)


def _long_exports(sheet: Any, named: Sheet, progress: Progress) -> tuple[list[Export], list[Row]] | None:
    """With the sheet's other rows. None if it holds no long export."""
    if not opens_an_export([row for row, _ in islice(_rows(sheet, named.address), HEAD)]):
        return None
    exports, left = long_exports(_lines(sheet), named, progress)
    rows = []
    for number, texts in left:
        filled = ((n, text) for n, text in enumerate(texts) if text)
        cells = [Cell(text, n, n + 1, f"{named.address}!{column_letter(n)}{number}") for n, text in filled]
        rows.append(_row(cells, named.address, number))
    return (exports, rows) if exports else None


def _lines(sheet: Any) -> Iterator[Line]:
    count = 0
    for number, values in enumerate(sheet.iter_rows(), 1):
        check_records(number, cells=(count := count + len(values) // 10))
        texts = [
            value if type(value := cell.value) is str else "" if value is None else _in_full(value, cell.number_format)
            for cell in values
        ]
        while texts and not texts[-1]:  # cells that are only formatted
            texts.pop()
        yield number, texts


@lru_cache(maxsize=1 << 14, typed=True)
def _in_full(value: object, code: str | None) -> str:
    return displayed(value, code, rounded=False)


def _unrounded(cell: Any) -> str:
    return _in_full(cell.value, cell.number_format) if isinstance(cell.value, int | float) else ""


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
