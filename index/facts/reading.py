"""One number of a table, a sentence or a filing, with its exact place and what it is a number of."""

from __future__ import annotations

from dataclasses import dataclass

from truenib.index.facts.key import Key


@dataclass(frozen=True, slots=True)
class Reading:
    value: float  # signed, with the scale applied
    step: float  # what one unit of the last printed digit is worth
    unit: str  # an ISO currency code, PERCENT, POINTS, TIMES, SHARES, or "" when the source does not say
    rows: tuple[str, ...] = ()  # the row's labels, outermost first: ("Revenue", "North")
    columns: tuple[str, ...] = ()  # the column's headings, topmost first: ("Actual", "September 2026")
    captions: tuple[str, ...] = ()  # what stands above the whole table, nearest last: sheet name, titles, its period
    table: int | None = None  # shared by the cells of one table within a document
    cell: str | None = None  # in a workbook, as Excel writes it: 'P&L'!J8
    span: tuple[int, int] | None = None  # in prose, where the figure stands in its passage
    start: str | None = None  # ISO dates, where a filing gives them; a balance has only an end
    end: str | None = None
    concept: str | None = None  # the XBRL tag
    restated_from: float | None = None
    key: Key = Key()  # noqa: RUF009 (frozen). Readers leave it empty, and `facts.keying` works it out

    @property
    def label(self) -> str:
        return ", ".join(self.rows)

    @property
    def column(self) -> str:
        return " ".join(self.columns)
