"""Writes each row of a table as a passage that stands alone, with a reading for each value that is beyond doubt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.document import Passage
from truenib.index.fact import LONGEST_FACT
from truenib.index.facts.reading import Reading
from truenib.index.language.periods import period_of
from truenib.index.readers.blocks import Cell, Layout, Paragraph, Row, Table
from truenib.index.readers.pieces import pieces
from truenib.index.readers.tables.amounts import RowWords, amounts_of, setting_of, units_of_part
from truenib.index.readers.tables.bands import band_over, is_band
from truenib.index.readers.tables.cells import joined
from truenib.index.readers.tables.columns import Columns
from truenib.index.readers.tables.context import Context, sole_period
from truenib.index.readers.tables.headings import read_header
from truenib.index.readers.tables.labels import labels_of
from truenib.index.readers.tables.marks import measured
from truenib.index.readers.tables.parts import Part, has_values, parts_of, values_edge
from truenib.index.readers.tables.sections import Outline, sums_up
from truenib.index.readers.tables.stacking import Stack
from truenib.index.readers.tables.units import Units, is_note, wording
from truenib.index.readers.tables.values import (
    SCALE_WORDS,
    is_period,
    is_placeholder,
    mentions_period,
    value_of,
    year_of,
)
from truenib.index.readers.tables.year_counts import NAMES_A_YEAR

_NO_TITLE = re.compile(
    r"^\w+: |^(?:(?:line )?item|name|company|metric|measure|description|category|label|particulars|account|kpi|"
    r"date|month|quarter|year|period)$",
    re.IGNORECASE,
)
_NO_SECTION = re.compile(r"(?:less|plus|add|deduct|minus):?|\(.*\)", re.IGNORECASE)
_REMARK = re.compile(r": \S|\.$|[$€£]\d|\d%|\b\d{1,3} [a-z]")
_LONGEST_LABEL = 200
_LONGEST_HEADING = 120
_LONGEST_CAPTION = 500
_ROWS_SAMPLED = 200
_is_blank = lru_cache(maxsize=4096)(is_placeholder)


@dataclass(frozen=True, slots=True)
class _Entry:
    text: str
    reading: Reading | None = None


def read_table(table: Table, context: Context, numbers: Iterator[int]) -> Iterator[Passage | Paragraph]:
    """Prose that merely stands in the table comes back as paragraphs. Each stacked table takes one of `numbers`."""
    parts = parts_of(table)
    if not parts:
        yield from (_as_prose(row, table) for row in table.rows if joined(row.cells))
    stack = Stack(table, context)
    for part in parts:
        if not part.body:
            yield from (_as_prose(row, table) for row in part.header)
            continue
        yield from (_as_prose(row, table) for row in part.header if _is_prose(row) or _is_remark(row))
        yield from _PartWriter(table, part, stack, next(numbers)).write()


class _PartWriter:
    def __init__(self, table: Table, part: Part, stack: Stack, number: int) -> None:
        self._table, self._body, self._number = table, part.body, number
        self._columns = Columns(part, table.layout)
        columns = self._columns.all
        own = read_header(part.header, self._columns)
        context, captions = stack.context_of(part, own)
        self._units = units_of_part(columns, captions, context.units)
        stack.passes_on(part, self._units)
        self._dated = any(mentions_period(column.heading) for column in columns if column.holds_amounts)
        periods = [caption for caption in captions if is_period(caption)] or map(sole_period, captions)
        self._period = "" if self._dated else next(filter(None, periods), context.period)
        titles = [wording(text) for text in captions if not (is_period(text) or _is_sentence(text))]
        titles = [title for title in [context.title, *titles] if title[:1].isalnum() and not _NO_TITLE.search(title)]
        self._titles = list(dict.fromkeys(titles))[-2:]
        self._heading = ". ".join(filter(None, [self._title, context.introduction[:_LONGEST_LABEL]]))
        above = context.captions_over(has_years=any(period_of(column.heading).year for column in columns))
        lines = [line for line in [table.name, *above, *captions] if len(line) <= _LONGEST_CAPTION]
        self._captions = tuple(dict.fromkeys(w for w in map(wording, lines) if w and not _NO_TITLE.fullmatch(w)))
        self._labels = labels_of(self._columns, self._dated)
        labels = [cell.text for row in part.body[:_ROWS_SAMPLED] for cell in row.cells[: len(self._labels.leading)]]
        self._setting = setting_of(columns, lines, labels, self._units, table.stands_alone)
        self._is_labelled = bool(self._labels.leading) or len(part.body) == 1
        self._edge = values_edge(part.body) if table.layout is Layout.GRID else 0.0
        self._outline = Outline(part.body, table.layout, self._labels.carry_down)
        self._summed = _summed_rows(part.body)
        self._note = ""  # of units, on a row of its own
        self._set_bands([""] * len(columns))

    @property
    def _title(self) -> str:
        return ", ".join(self._titles)[:_LONGEST_HEADING]

    def _set_bands(self, bands: list[str]) -> None:
        columns = self._columns.all
        self._amounts = amounts_of(columns, self._setting, bands)
        self._paths = [
            tuple(dict.fromkeys(filter(None, [*column.path, wording(band)])))
            for column, band in zip(columns, bands, strict=True)
        ]
        self._headings = [" ".join(path)[-_LONGEST_HEADING:] for path in self._paths]

    def write(self) -> Iterator[Passage | Paragraph]:
        for number, row in enumerate(self._body):
            text, is_last = row.cells[0].text, number + 1 == len(self._body)
            if is_band(row, self._edge) and not (is_last or _is_prose(row)):
                self._set_bands([band_over(row, column.extent) for column in self._columns.all])
                self._outline.end_parents()
            elif self._is_remarked_section(row) and not is_last and self._opens_section(number):
                self._outline.heading(row.cells[0])
                yield _as_prose(row, self._table)
            elif len(row.cells) > 1 or (value_of(text) and not year_of(text)):
                yield from self._passages(row, number in self._summed)
            elif is_note(text):
                self._note = text
            elif _is_prose(row) or is_last or self._heads_nothing(number):
                yield _as_prose(row, self._table)
            elif wording(text) and not _NO_SECTION.fullmatch(text):
                self._outline.heading(row.cells[0])
                self._note = ""
                for amounts in self._amounts:
                    amounts.start_section()

    def _is_remarked_section(self, row: Row) -> bool:
        """A label with nothing beside it but words to the right of all amounts."""
        if len(row.cells) != 2 or not self._edge or row.cells[0].left >= self._edge or has_values(row):
            return False
        amounts = (column.extent.left for column in self._columns.all if column.texts and column.holds_amounts)
        return len(self._labels.leading) == 1 and row.cells[1].left > max(amounts, default=row.cells[1].left)

    def _opens_section(self, number: int) -> bool:
        """Otherwise it is an item whose amounts are missing."""
        row, below = self._body[number : number + 2]
        return not number or row.after_gap or below.cells[0].indent > row.cells[0].indent

    def _heads_nothing(self, number: int) -> bool:
        row, below = self._body[number : number + 2]
        is_aside = row.cells[0].left > self._edge > 0
        return is_aside or (_is_remark(row) and (len(below.cells) == 1 or below.after_gap))

    def _passages(self, row: Row, is_summed: bool) -> Iterator[Passage]:
        placed, labels = self._columns.place(row), self._labels
        leading, after = ([row.cells[0]], []) if placed is None else labels.taken_from(placed, self._headings[0])
        amounts = (value_of(cell.text) for number, cell in (placed or {}).items() if number not in labels.no_amounts)
        first = next(filter(None, amounts), None)
        above = self._outline.row(leading, first, row.after_gap) if leading or not after else []
        names = [cell.text for cell in leading] or after[:1] or ["Total" if above else ""]
        path = list(dict.fromkeys(filter(None, map(wording, [*above, *names, *after])))) or list(filter(None, names))
        label = _label_of(path)
        if placed is None:
            entries = self._unplaced(row)
        else:
            further = [placed[n].text for n in labels.further if n in placed and not _is_blank(placed[n].text)]
            others = (*filter(None, [self._note]), *reversed([*above, *names[:-1]]))
            entries = list(self._entries(placed, RowWords(names[-1], others, is_summed), (*path, *further)))
        if len(label) > _LONGEST_LABEL:
            entries.insert(0, _Entry(label))
            label = label[:_LONGEST_HEADING].rpartition(" ")[0] + "…"
        subject = label if self._title.lower() in label.lower() else " — ".join(filter(None, [self._title, label]))
        lead = f"{subject}: " if subject else ""
        if self._titles and wording(names[-1]).lower() == f"total {self._titles[-1].lower()}":
            ended = self._titles.pop()  # "Assets" in the corner does not hold for the liabilities further down
            self._captions = tuple(caption for caption in self._captions if caption != ended)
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

    def _entries(self, placed: dict[int, Cell], words: RowWords, path: tuple[str, ...]) -> Iterator[_Entry]:
        period = "" if self._period and any(map(mentions_period, path)) else self._period
        row_unit = placed.pop(self._labels.unit).text if self._labels.unit in placed else ""
        row_unit = "" if _is_blank(row_unit) else row_unit
        for number, cell in placed.items():
            if _is_blank(text := cell.text):
                continue
            column, is_amount = self._columns.all[number], number not in self._labels.no_amounts
            value, unit = value_of(text), "" if self._amounts[number].has_unit else row_unit
            if value is None and is_amount and (found := measured(text)):
                value, unit = found
            elif value is not None and not (value.sign or value.percent):
                is_year = year_of(text) and (NAMES_A_YEAR.search(words.label) or not column.holds_amounts)
                is_listed = column.holds_amounts or number == self._columns.label_width == len(self._paths) - 1
                value = value if is_amount and is_listed and column.certain and not is_year else None
            word = wording(unit) if unit else ""
            heading = ", ".join(filter(None, [self._headings[number] if column.certain else "", period]))
            suffix = f" ({heading})" if heading else ""
            if value is None:
                yield _Entry(text + suffix)
                continue
            amount = self._amounts[number].read(value, words, unit)
            reading = None
            if amount.scale and column.certain and (path or (self._paths[number] and self._is_labelled)):
                step = amount.scale / 10**value.decimals
                size = round(value.number * amount.scale, value.decimals + 2 * (amount.scale < 1))
                columns = (*self._paths[number], word) if word else self._paths[number]
                reading = Reading(size, step, amount.unit, path, columns, self._captions, self._number, cell.address)
            doubt = " [scale not stated]" if amount.unit and not amount.scale else ""
            yield _Entry(f"{amount}{f' {word}' if word and not amount.unit else doubt}{suffix}", reading)

    def _unplaced(self, row: Row) -> list[_Entry]:
        """The values as printed, with what is known of the table as a whole."""
        values = " | ".join(cell.text for cell in row.cells[1:])
        return [_Entry(f"{values} ({note})" if has_values(row) and (note := _describe(self._units)) else values)]


def _label_of(path: list[str]) -> str:
    """ "Revenue, Total revenue" would say it twice."""
    own = f" {path[-1].lower()} " if path else ""
    return ", ".join([*(name for name in path[:-1] if f" {name.lower()} " not in own), *path[-1:]])


def _summed_rows(body: list[Row]) -> set[int]:
    """Those that a total or a result follows, with no heading or gap between."""
    summed: set[int] = set()
    is_summed = False
    for number in reversed(range(min(len(body), _ROWS_SAMPLED))):
        row = body[number]
        if is_summed:
            summed.add(number)
        is_summed = (is_summed or sums_up(row.cells[0].text)) and len(row.cells) > 1 and not row.after_gap
    return summed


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
