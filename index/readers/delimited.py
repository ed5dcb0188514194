"""CSV and TSV files."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from truenib.index.document import SourceError
from truenib.index.readers.blocks import Content, Row, Table, grid_cells, indent_of
from truenib.index.readers.limits import check_cells
from truenib.index.readers.tables.cells import ambiguous_number
from truenib.index.readers.text import decode

_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?=\n)')


def read_delimited(data: bytes) -> Content:
    text = decode(data)
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda separator: _regularity(text[:60_000], separator))
    rows = _rows(text, separator)
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    if separator == ";" and (doubt := ambiguous_number(rows)):
        row, number = doubt
        raise SourceError(
            f"line {row.line}: {number} could have a decimal mark or a thousands separator; "
            "save the file without thousands separators, or as .xlsx"
        )
    return Content([Table(tuple(rows), headed=True)])


def _regularity(sample: str, separator: str) -> int:
    """How many rows agree on a number of fields. `csv.Sniffer` is misled by title rows and decimal commas."""
    widths = Counter(map(len, islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 200)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _rows(text: str, separator: str) -> list[Row]:
    lines: list[tuple[int, list[str]]] = []
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    line, count = 1, 0
    try:
        for fields in reader:
            check_cells(count := count + len(fields), len(fields))
            lines.append((line, fields))
            line = reader.line_num + 1
    except csv.Error as error:
        raise SourceError(f"line {line}: a quotation mark is not closed, or a field is too long ({error})") from error
    rows = [Row(grid_cells(list(map(_unguarded, fields))), line) for line, fields in lines]
    return _indented(rows, text.split("\n")) if re.search(r'\n"?  ', text) else rows


def _indented(rows: list[Row], lines: list[str]) -> list[Row]:
    """The spaces before a label, which the parser skips."""
    indents = (indent_of(lines[(row.line or 1) - 1].removeprefix('"').partition("\t")[0]) for row in rows)
    return [
        replace(row, cells=(replace(row.cells[0], indent=indent), *row.cells[1:])) if indent and row.cells else row
        for row, indent in zip(rows, indents, strict=True)
    ]


def _unguarded(field: str) -> str:
    """Exports write ="007" so that a spreadsheet keeps the noughts."""
    return field[2:].removesuffix('"') if field.startswith('="') else field
