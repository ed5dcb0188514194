"""Writes each row of a table as a passage that stands alone, with a reading for each value that is beyond doubt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from truenib.index.document import Passage
from truenib.index.fact import LONGEST_FACT
from truenib.index.facts.reading import Reading
from truenib.index.readers.blocks import Cell, Paragraph, Row, Table
from truenib.index.readers.pieces import pieces
from truenib.index.readers.tables.amounts import amounts_of, units_of_part
from truenib.index.readers.tables.cells import joined
from truenib.index.readers.tables.columns import Columns
from truenib.index.readers.tables.context import Context, sole_period
from truenib.index.readers.tables.headings import read_header
from truenib.index.readers.tables.parts import Part, has_values, parts_of
from truenib.index.readers.tables.sections import Section
from truenib.index.readers.tables.units import Units, is_note, wording
from truenib.index.readers.tables.values import (
    SCALE_WORDS,
    is_period,
    is_placeholder,
    mentions_period,
    value_of,
    year_of,
)

_NO_TITLE = re.compile(
    r"^\w+: |^(?:(?:line )?item|name|company|metric|measure|description|category|label|particulars|account|"
    r"date|month|quarter|year|period)$",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?:^|[ _])(?:id|zip|code|postcode|phone|sku|cik|exhibit|page|notes?|no\.|(?<=\w )number)$", re.I
)
_ABOUT_ROW_ABOVE = re.compile(
    r"(?:as a )?(?:%|percent(?:age)?) (?:of|change|growth)|(?:yoy |y/y )?(?:growth|change)$", re.I
)
_NO_SECTION = re.compile(r"(?:less|plus|add|deduct|minus):?|\(.*\)", re.IGNORECASE)
_REMARK = re.compile(r": \S|\.$|[$€£]\d|\d%|\b\d{1,3} [a-z]")
_NAMES_A_YEAR = re.compile(r"\b(?:year|date|since|founded|established|opened|launched|maturity|expires?)$", re.I)
_LONGEST_LABEL = 200
_LONGEST_HEADING = 120


@dataclass(frozen=True, slots=True)
class _Entry:
    text: str
    reading: Reading | None = None


def read_table(table: Table, context: Context, numbers: Iterator[int]) -> Iterator[Passage | Paragraph]:
    """Prose that merely stands in the table comes back as paragraphs. Each stacked table takes one of `numbers`."""
    parts = parts_of(table)
    if not parts:
        yield from (_as_prose(row, table) for row in table.rows if joined(row.cells))
    for part in parts:
        if not part.body:
            yield from (_as_prose(row, table) for row in part.header)
            continue
        yield from (_as_prose(row, table) for row in part.header if _is_prose(row) or _is_remark(row))
        writer = _PartWriter(table, part, context, next(numbers))
        yield from writer.write()
        context = replace(context, units=writer.units)


class _PartWriter:
    def __init__(self, table: Table, part: Part, context: Context, number: int) -> None:
        self._table, self._body, self._number = table, part.body, number
        self._columns = Columns(part, table.layout)
        captions = read_header(part.header, self._columns)
        self.units = units_of_part(self._columns.all, captions, context.units)
        self._headings = [column.heading[-_LONGEST_HEADING:] for column in self._columns.all]
        self._amounts = amounts_of(self._columns.all, self.units)
        amounts = (heading for heading, c in zip(self._headings, self._columns.all, strict=True) if c.holds_amounts)
        self._dated = any(map(mentions_period, amounts))
        periods = [caption for caption in captions if is_period(caption)] or map(sole_period, captions)
        self._period = "" if self._dated else next(filter(None, periods), context.period)
        titles = [wording(text) for text in captions if not (is_period(text) or _is_sentence(text))]
        titles = [title for title in [context.title, *titles] if title[:1].isalnum() and not _NO_TITLE.search(title)]
        self._titles = list(dict.fromkeys(titles))[-2:]
        self._heading = ". ".join(filter(None, [self._title, context.introduction[:_LONGEST_LABEL]]))
        lines = [table.name, *context.captions, *captions]
        self._captions = tuple(dict.fromkeys(filter(None, map(wording, lines))))
        self._paths = [column.path for column in self._columns.all]
        self._dating: tuple[str, ...] = ()  # a period on a row of its own
        self._label_columns = self._find_label_columns()
        self._section = Section()
        self._row_above = ""

    @property
    def _title(self) -> str:
        return ", ".join(self._titles)[:_LONGEST_HEADING]

    def _find_label_columns(self) -> list[int]:
        """Those on the left; in a list that begins with a rank or a number, the first that holds words."""
        columns = self._columns
        words = [number for number, column in enumerate(columns.all) if column.texts and not column.holds_amounts]
        dates = [n for n in words if not self._dated and all(map(is_period, columns.all[n].texts))]
        names = [n for n in words if n not in dates and not any(map(value_of, columns.all[n].texts[:9]))]
        first = [n for n in range(columns.label_width) if n not in dates] or names[:1]
        return list(dict.fromkeys([*first, *dates[:1]]))

    def write(self) -> Iterator[Passage | Paragraph]:
        for number, row in enumerate(self._body):
            text = row.cells[0].text
            if len(row.cells) > 1 or value_of(text):
                yield from self._passages(row)
            elif is_note(text):
                self._section.note = text
            elif _is_prose(row) or number + 1 == len(self._body) or self._heads_nothing(number):
                yield _as_prose(row, self._table)
            elif wording(text) and not _NO_SECTION.fullmatch(text):
                self._section, self._row_above = Section(row.cells[0]), ""
                if is_period(text) and not self._dated:
                    self._period, self._section = wording(text), Section()
                    self._dating = (self._period,)
                for amounts in self._amounts:
                    amounts.start_section()

    def _heads_nothing(self, number: int) -> bool:
        return _is_remark(self._body[number]) and len(self._body[number + 1].cells) == 1

    def _passages(self, row: Row) -> Iterator[Passage]:
        placed = self._columns.place(row)
        if placed is None:
            names = [row.cells[0].text]
        else:
            names = [placed.pop(number).text for number in self._label_columns if number in placed]
        own = ", ".join(filter(None, map(wording, names)))
        if self._section.is_over_at(own, row.cells[0] if names else None):
            self._section = Section(note="" if self._section.name else self._section.note)
        section = self._section.name
        path = tuple(filter(None, map(wording, names))) or (("Total",) if section else ())
        own = own or (f"Total {section}" if section else "")
        if self._row_above and _ABOUT_ROW_ABOVE.match(own):
            own, path = f"{self._row_above}, {own}", (self._row_above, *path)
        else:
            self._row_above = own
        label = own if section.lower() in own.lower() else ", ".join(filter(None, [section, own]))
        path = tuple(filter(None, [*self._dating, section, *path]))
        entries = self._unplaced(row) if placed is None else list(self._entries(placed, names, label, path))
        if len(label) > _LONGEST_LABEL:
            entries.insert(0, _Entry(label))
            label = label[:_LONGEST_HEADING].rpartition(" ")[0] + "…"
        self._section.add(own, row.cells[0])
        subject = label if self._title.lower() in label.lower() else " — ".join(filter(None, [self._title, label]))
        lead = f"{subject}: " if subject else ""
        if self._titles and own.lower() == f"total {self._titles[-1].lower()}":
            self._titles.pop()  # "Assets" in the corner does not hold for the liabilities further down
        for batch in _batches(entries, LONGEST_FACT - len(lead)):
            yield Passage(
                lead + "; ".join(entry.text for entry in batch),
                self._heading,
                row.line,
                row.page,
                row.reference,
                self._table.ocr,
                tuple(entry.reading for entry in batch if entry.reading),
            )

    def _entries(
        self, placed: dict[int, Cell], names: list[str], label: str, path: tuple[str, ...]
    ) -> Iterator[_Entry]:
        dates = [name for name in names if is_period(name)] if not self._dated else []
        period = "" if dates or mentions_period(label) else self._period
        for number, cell in placed.items():
            if is_placeholder(text := cell.text):
                continue
            column = self._columns.all[number]
            heading = ", ".join(filter(None, [self._headings[number] if column.certain else "", period]))
            suffix = f" ({heading})" if heading else ""
            value = value_of(text)
            is_amount = column.holds_amounts and not _IDENTIFIER.search(self._headings[number])
            is_amount &= not (year_of(text) and _NAMES_A_YEAR.search(label))
            if value is None or not ((is_amount and column.certain) or value.sign or value.percent):
                yield _Entry(text + suffix)
                continue
            amount = self._amounts[number].read(value, names[-1] if names else "", self._section.text)
            reading = None
            if amount.scale and column.certain:
                size, step = round(value.number * amount.scale, value.decimals), amount.scale / 10**value.decimals
                labels = (path, self._paths[number], self._captions)
                reading = Reading(size, step, amount.unit, *labels, self._number, cell.address)
            yield _Entry(f"{amount}{'' if amount.scale or not amount.unit else ' [scale not stated]'}{suffix}", reading)

    def _unplaced(self, row: Row) -> list[_Entry]:
        """The values as printed, with what is known of the table as a whole."""
        values = " | ".join(cell.text for cell in row.cells[1:])
        return [_Entry(f"{values} ({note})" if has_values(row) and (note := _describe(self.units)) else values)]


def _describe(units: Units) -> str:
    word = SCALE_WORDS.get(units.scale or 1)
    return f"amounts in {word}s" if word else ""


def _batches(entries: list[_Entry], room: int) -> Iterator[list[_Entry]]:
    batch: list[_Entry] = []
    used = 0
    for entry in filter(lambda entry: entry.text, entries):
        fitted = [entry]
        if len(entry.text) > room:
            fitted = [_Entry(entry.text[start:end]) for start, end in pieces(entry.text, room)]
        for piece in fitted:
            if batch and used + len(piece.text) > room:
                yield batch
                batch, used = [], 0
            batch.append(piece)
            used += len(piece.text) + 2
    if batch:
        yield batch


def _is_prose(row: Row) -> bool:
    return len(row.cells) == 1 and _is_sentence(row.cells[0].text)


def _is_remark(row: Row) -> bool:
    """A line such as "Owner: Finance" or "12 shops were closed", which is neither a title nor a heading."""
    text = row.cells[0].text
    return len(row.cells) == 1 and bool(_REMARK.search(wording(text))) and not is_period(text)


def _is_sentence(text: str) -> bool:
    return len(text) > _LONGEST_LABEL or (text.endswith(".") and text.count(" ") > 4)


def _as_prose(row: Row, table: Table) -> Paragraph:
    text = " ".join(cell.text for cell in joined(row.cells))
    return Paragraph(text, row.line, row.page, ocr=table.ocr, cell=row.reference)
