"""CSV and TSV files."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from truenib.index.document import SourceError
from truenib.index.facts.export import Export
from truenib.index.readers.blocks import Content, Row, Table, grid_cells, indent_of
from truenib.index.readers.exports.grid import Line
from truenib.index.readers.exports.reading import Sheet
from truenib.index.readers.exports.streaming import HEAD, Progress, long_exports, opens_an_export
from truenib.index.readers.limits import check_cells, check_records
from truenib.index.readers.tables.cells import ambiguous_number
from truenib.index.readers.text import decode

_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?=\n)')


def read_delimited(data: bytes, progress: Progress | None = None) -> Content:
    text = decode(data)
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda separator: _regularity(text[:60_000], separator))
    check_records(text.count("\n"))
    lines = _lines(text, separator)
    head = list(_counted(islice(lines, HEAD)))
    exports: list[Export] = []
    if progress and len(head) == HEAD and opens_an_export(rows := _rows(head, text)):
        _refuse_ambiguous(rows, separator)
        exports, left = long_exports(chain(head, lines), Sheet("", ""), progress)
    else:
        left = list(_counted(chain(head, lines)))
    rows = _rows(left, text)
    if not exports:
        _refuse_ambiguous(rows, separator)
    return Content([Table(tuple(rows), headed=True, sheet="")], exports=tuple(exports))


def _refuse_ambiguous(rows: list[Row], separator: str) -> None:
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    if separator == ";" and (doubt := ambiguous_number(rows)):
        row, number = doubt
        raise SourceError(
            f"line {row.line}: {number} could have a decimal mark or a thousands separator; "
            "save the file without thousands separators, or as .xlsx"
        )


def _regularity(sample: str, separator: str) -> int:
    """How many rows agree on a number of fields. `csv.Sniffer` is misled by title rows and decimal commas."""
    widths = Counter(map(len, islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 200)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _lines(text: str, separator: str) -> Iterator[Line]:
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="\n")  # StringIO takes four bytes a letter
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    line, is_guarded = 1, '="' in text
    try:
        for fields in reader:
            check_cells(0, len(fields))
            yield line, list(map(_unguarded, fields)) if is_guarded else fields
            line = reader.line_num + 1
    except csv.Error as error:
        raise SourceError(f"line {line}: a quotation mark is not closed, or a field is too long ({error})") from error


def _counted(lines: Iterable[Line]) -> Iterator[Line]:
    count = 0
    for line in lines:
        check_cells(count := count + len(line[1]))
        yield line


def _rows(lines: list[Line], text: str) -> list[Row]:
    rows = [Row(grid_cells(fields), line or None, number=line) for line, fields in lines]
    last = max((line for line, _ in lines), default=0)
    return _indented(rows, text.split("\n", last)) if re.search(r'\n"?  ', text) else rows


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
