"""What each format is turned into before it is cut into passages: paragraphs and tables, in reading order."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace
from enum import Enum, auto

from truenib.index.document import Passage
from truenib.index.facts.export import Export


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    line: int | None = None
    page: int | None = None
    heading: bool = False
    ocr: bool = False
    cell: str | None = None
    wraps: tuple[int, ...] = ()  # the offsets at which the second and later source lines begin
    turns: tuple[int, ...] = ()  # the same for pages

    def line_at(self, offset: int) -> int | None:
        return self.line and self.line + bisect_right(self.wraps, offset)

    def page_at(self, offset: int) -> int | None:
        return self.page and self.page + bisect_right(self.turns, offset)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    left: float
    right: float
    address: str | None = None  # in a workbook: "Sales!B7"
    indent: int = 0  # in spaces, within its column of a grid
    unrounded: str = ""  # where a workbook holds more digits than it shows


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Cell, ...]
    line: int | None = None
    page: int | None = None
    reference: str | None = None  # "Sales!A7:D7"
    after_gap: bool = False  # set once the empty rows are dropped
    number: int = 0  # in a sheet or a CSV file, from 1


class Layout(Enum):
    """What the edges of a table's cells mean."""

    GRID = auto()  # column numbers
    DRAWN = auto()  # positions on a page, or in a line of fixed-width text
    RAGGED = auto()  # nothing: empty cells were lost, and only the order is known


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[Row, ...]
    layout: Layout = Layout.GRID
    headed: bool = False  # the format says that the first full row names the columns
    ocr: bool = False
    name: str = ""  # of its sheet, or the title of its slide
    stands_alone: bool = False  # on a sheet or a slide, out of reach of any note elsewhere
    sheet: str | None = None  # as it stands in an address, and "" for a CSV file. Only these hold exports


Block = Paragraph | Table


@dataclass(frozen=True, slots=True)
class Content:
    blocks: list[Block]
    title: str | None = None
    date: str | None = None
    company: str | None = None
    tickers: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # where a page or a feed leads, as written
    passages: tuple[Passage, ...] = ()  # from a format whose values need no cutting
    exports: tuple[Export, ...] = ()  # the long ones, whose records are in no block


def grid_cells(texts: list[str]) -> tuple[Cell, ...]:
    return tuple(Cell(text, column, column + 1) for column, text in enumerate(texts))


def column_letter(column: int) -> str:
    """As a spreadsheet names the column with this index: 0 is "A"."""
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def indent_of(text: str) -> int:
    """A single space is a slip of the hand."""
    spaces = len(text) - len(text.lstrip(" \t\xa0\u2002\u2003"))
    return spaces if spaces > 1 or text[:1] in "\t\u2003" else 0


def unlined(blocks: list[Block]) -> list[Block]:
    """For text whose lines nobody sees: a web page, or HTML inside a feed."""
    return [
        replace(block, line=None)
        if isinstance(block, Paragraph)
        else replace(block, rows=tuple(replace(row, line=None) for row in block.rows))
        for block in blocks
    ]
