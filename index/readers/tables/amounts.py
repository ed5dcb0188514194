"""Decides what a printed number is: money, a percentage, shares or a count, and at which scale."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from truenib.index.language.currencies import DOLLARS, SIGNS
from truenib.index.language.figure import PERCENT, POINTS, SHARES, TIMES
from truenib.index.readers.tables.columns import Column
from truenib.index.readers.tables.kinds import Kind, is_unit, kind_of, names_a_measure, names_money
from truenib.index.readers.tables.sections import sums_up
from truenib.index.readers.tables.units import NO_UNITS, Units, is_note, units_in, wording
from truenib.index.readers.tables.values import SCALE_WORDS, Value, is_period, mentions_period, with_unit

_RELATIVE = {
    Kind.PERCENT: (PERCENT, 1.0),
    Kind.POINTS: (POINTS, 1.0),
    Kind.BASIS_POINTS: (POINTS, 0.01),
    Kind.TIMES: (TIMES, 1.0),
}
_COUNTED = (Kind.PLAIN, Kind.COUNT, Kind.THING, Kind.EITHER)
_WORKINGS = re.compile(r"\b(?:used|for|numerator|denominator)\b", re.IGNORECASE)  # "Net income for basic EPS"
_OF_A_SHARE = re.compile(r"share|\beps\b|\bunit\b|price|fair value", re.IGNORECASE)
_ONLY_NOT_PERCENT = re.compile(r"^.?$|\||change|amount|var|increase|decrease|diff", re.IGNORECASE)  # "Change ($)"
_LENGTH = re.compile(r"length|width|height|depth|distance|reach|span|radius|diameter", re.IGNORECASE)
_MOST_DOLLARS = 1e13
_MOST_SHARES = 5e10


@dataclass(frozen=True, slots=True)
class Amount:
    printed: Value
    unit: str
    scale: float | None  # None where the table leaves it open

    def __str__(self) -> str:
        number, decimals = abs(self.printed.number), self.printed.decimals
        word = SCALE_WORDS.get(self.scale or 1)
        digits = f"{number:,.{decimals}f}"
        if self.unit in (POINTS, TIMES):
            word = "times" if self.unit == TIMES else "percentage points" if self.scale == 1 else "basis points"
            return with_unit(f"{digits} {word}", "", self.printed.number < 0)
        return with_unit(f"{digits} {word}" if word else digits, self.unit, self.printed.number < 0)


@dataclass(frozen=True, slots=True)
class RowWords:
    """What a row says of its values, as printed, with notes."""

    label: str
    above: tuple[str, ...] = ()  # its sections and other labels, nearest first
    is_summed: bool = False  # a total or a result further down takes it in


@dataclass(frozen=True, slots=True)
class Setting:
    """What holds for a whole table."""

    units: Units
    kind: Kind | None  # from a title such as "Headcount" or "Percent"
    has_money: bool
    is_about_money: bool  # its title says so
    is_mixed: bool  # a sign on one row says nothing of the next, as on a sheet or among counts
    stands_alone: bool  # on a sheet or a slide, out of reach of any note elsewhere


def setting_of(columns: list[Column], titles: list[str], labels: list[str], units: Units, alone: bool) -> Setting:
    is_about_money = any(map(names_money, titles))
    words = [*labels, *(column.heading for column in columns)]
    has_money = is_about_money or any(map(names_money, words)) or any(column.signs for column in columns)
    kind = None
    for title in titles:
        said = kind_of(title)
        if (said in _RELATIVE and (is_unit(title) or title.endswith("(%)"))) or (said is Kind.COUNT and not has_money):
            kind = said
        elif units_in(title).currency:
            kind = None
    is_mixed = alone or any(
        kind_of(label) in (Kind.PLAIN, Kind.COUNT) for label in labels if not label.endswith("rate")
    )
    return Setting(units, kind, has_money or bool(units.currency), is_about_money, is_mixed, alone)


def units_of_part(columns: list[Column], captions: list[str], inherited: Units) -> Units:
    dollars = max((abs(v.number) for column in columns for v in column.values if v.sign == "$"), default=0)
    if (inherited.scale or 1) > 1 and dollars * (inherited.scale or 1) > _MOST_DOLLARS:
        inherited = replace(inherited, scale=None)  # a note from further up cannot be meant for this table
    elif inherited.scale is None and any(units_in(heading).scale for c in columns for heading in c.headings):
        inherited = replace(inherited, scale=1.0)  # the columns that have a scale say so
    for caption in captions:
        inherited = _over(caption, inherited)
    return inherited


def _over(text: str, wider: Units, is_dated: Callable[[str], bool] = is_period) -> Units:
    """Under "£000", a label that says "(£)" means whole pounds."""
    own = units_in(text)
    if own.currency and not own.scale and wider.currency and not _ONLY_NOT_PERCENT.search(wording(text)):
        own = replace(own, scale=None if is_dated(wording(text)) else 1.0)
    return own.over(wider)


def amounts_of(columns: list[Column], setting: Setting, bands: list[str]) -> list[ColumnAmounts]:
    """`bands` has, for each column, the heading in the middle of the table that holds for now."""
    setting = _with_note_of_first_period(columns, setting)
    # Some statements print the currency under the first of their periods only.
    signs = {sign for column in columns if is_period(column.heading) for sign in column.signs}
    shared = min(signs) if len(signs) == 1 else ""
    # Beside columns that print their currency, one that does not is no money, whatever the title says.
    unsigned = setting
    if setting.units.scale == 1 and any(column.signs for column in columns):
        unsigned = replace(setting, units=replace(setting.units, currency=""))
    return [
        ColumnAmounts(
            column,
            band,
            setting if column.signs or names_money(column.heading) or not names_a_measure(column.heading) else unsigned,
            shared if is_period(column.heading) else "",
        )
        for column, band in zip(columns, bands, strict=True)
    ]


def _with_note_of_first_period(columns: list[Column], setting: Setting) -> Setting:
    """A "£000" beside the title happens to stand over the first of a row of dates, and is for them all."""
    columns = [column for column in columns if column.holds_amounts and column.values]
    notes = [[heading for heading in column.headings if units_in(heading) != Units()] for column in columns]
    is_series = len(columns) > 1 and all(is_period(column.heading) for column in columns)
    if not (is_series and notes[0] and units_in(notes[0][0]).scale) or any(notes[1:]):
        return setting
    units = units_in(notes[0][0]).over(setting.units)
    return replace(setting, units=units, has_money=setting.has_money or bool(units.currency))


class ColumnAmounts:
    """Reads one column from top to bottom. Statements print "$" and "%" on its first row and imply them below."""

    def __init__(self, column: Column, band: str, setting: Setting, sign: str) -> None:
        """`sign` is the currency of the neighbouring periods, for a column that prints none."""
        headings = [*column.headings, band] if band else column.headings
        self._setting, self._own, self._units = setting, Units(), setting.units
        for heading in headings:
            self._own, self._units = units_in(heading).over(self._own), _over(heading, self._units, mentions_period)
        kinds = [*map(kind_of, reversed(headings)), kind_of(column.heading)]
        self._kind = None if band and units_in(band).currency else next(filter(None, kinds), None)
        self._is_money = bool(self._own.currency and names_a_measure(column.heading))
        self._is_money |= names_money(column.heading) and not self._kind
        if self._kind in _COUNTED and (self._is_money or (column.values and column.values[0].sign)):
            self._kind = None
        self._scale_of_each = next((units_in(text).scale for text in headings if kind_of(text) is Kind.EACH), None)
        self._heading, self._is_in_m = (
            column.heading,
            any(text.endswith("(m)") for text in headings) and not self._units.currency,
        )
        self.has_unit = bool(self._own.currency or self._kind in (*_RELATIVE, Kind.PLAIN))  # whatever a row's may be
        values, signs = column.values, column.signs
        self._sign = min(signs) if len(signs) == 1 else "" if signs or column.holds_percentages else sign
        if any(value.scale for value in values):  # "$4.2 million": a list in which each value is written in full
            self._sign = ""
        decimals = Counter(value.decimals for value in values if not value.percent)
        self._usual_decimals = decimals.most_common(1)[0][0] if decimals else 0
        self._all_small = not self._sign and all(abs(value.number) < 1e3 for value in values)
        self._opening: Value | None = None

    def start_section(self) -> None:
        if self._sign:
            self._opening = None

    def read(self, value: Value, row: RowWords, unit: str = "") -> Amount:
        """`unit` is what a column of units, or the cell itself, says."""
        self._opening = value if self._opening is None or value.sign else self._opening
        stated, units = NO_UNITS, self._units
        for text in filter(None, (*reversed(row.above), row.label, unit)):
            names_the_row = text is row.label and self._own.currency and is_note(text)  # "Sterling", under "Volume €m"
            if not names_the_row and (own := units_in(text)) is not NO_UNITS:
                stated, units = own.over(stated), _over(text, units)
        kind = self._kind_for(value, row, unit, stated)
        if kind in _RELATIVE:
            return Amount(value, *_RELATIVE[kind])
        if not (value.sign or value.scale) and (self._is_in_m or unit == "m" or row.label.endswith("(m)")):
            return Amount(value, "", _scale_of_m(f"{self._heading} {row.label}", kind_of(row.label) or self._kind))
        if kind is Kind.SHARES:
            nearer = stated.over(self._own)
            return Amount(value, SHARES, value.scale or _share_scale(value, nearer if nearer.scale else units))
        if kind in _COUNTED:
            return Amount(value, "", value.scale or self._scale_of_count(value, kind, unit, stated))
        own_scale = value.scale or stated.scale or self._own.scale
        is_money = self._is_money or any(map(names_money, (row.label, *row.above)))
        is_implied = is_money or row.is_summed or units.scale != 1 or not self._setting.is_mixed
        sign = value.sign or (self._sign if is_implied else "")
        # A bare "$" is whichever dollar the note names.
        named = units.currency if not sign or (sign == "$" and units.currency in DOLLARS) else ""
        currency = named or SIGNS.get(sign, sign)
        if kind is Kind.EACH:
            return Amount(value, *self._of_each(value, row, unit, units, currency))
        if units.scale is None and value.decimals >= 2:
            return Amount(value, currency, own_scale or 1.0)
        is_price = value.decimals >= 2 > self._usual_decimals and abs(value.number) < 1e3
        is_price &= not (self._setting.stands_alone and self._usual_decimals)
        if is_price and not own_scale and units.scale != 1:
            return Amount(value, currency if value.sign else "", 1.0)  # cents among millions: a price or a ratio
        if units.scale is None and self._setting.stands_alone:
            in_full = stated.currency or self._own.currency
            if in_full or not (currency or is_money or self._setting.is_about_money):
                return Amount(value, currency, value.scale or 1.0)
        return Amount(value, currency, value.scale or units.scale)

    def _of_each(self, value: Value, row: RowWords, unit: str, units: Units, currency: str) -> tuple[str, float | None]:
        """Under "£000", "Revenue per head 85" may be either."""
        own = units_in(unit).scale or units_in(row.label).scale or self._scale_of_each
        is_sure = value.decimals >= 2 or bool(value.sign) or units.scale in (1, None) or units.has_exceptions
        is_sure = is_sure or self._kind is Kind.EACH or bool(_OF_A_SHARE.search(row.label))
        return currency, value.scale or own or (1.0 if is_sure else None)

    def _scale_of_count(self, value: Value, kind: Kind | None, unit: str, stated: Units) -> float | None:
        """A note with a currency never scales a count."""
        if not stated.currency and stated.scale:
            return stated.scale
        has_money, units = self._setting.has_money, self._units
        if self._own.scale and not self._own.currency:
            if kind is self._kind or not has_money:
                return self._own.scale
            if kind is not Kind.PLAIN and not (unit or units.has_exceptions or units.currency):
                return None
        if kind is Kind.PLAIN or unit or units.scale == 1:
            return 1.0
        if units.scale is None:
            return 1.0 if self._setting.stands_alone or units.currency or self._sign else None
        if not has_money:
            return units.scale
        if kind is Kind.EITHER or (value.decimals and not units.currency):
            return None
        return 1.0 if units.currency or units.has_exceptions or self._sign or stated.currency else None

    def _kind_for(self, value: Value, row: RowWords, unit: str, stated: Units) -> Kind | None:
        of_label = kind_of(row.label)
        if value.percent:
            return Kind.POINTS if Kind.POINTS in (self._kind, of_label) else Kind.PERCENT
        if unit and not value.sign:
            if units_in(unit).currency:
                return Kind.EACH if "/" in unit or kind_of(unit) is Kind.EACH else None
            said = kind_of(unit)
            if said is Kind.PERCENT and self._kind in _RELATIVE:
                return self._kind
            return said if said in _RELATIVE or said is Kind.SHARES else Kind.COUNT
        small = abs(value.number) < 1e3
        if of_label in _RELATIVE and self._kind in _COUNTED and small and not value.sign:
            return of_label
        for source, kind in enumerate((self._kind, of_label, *map(kind_of, row.above))):
            if kind is Kind.EACH:
                named = source < 2 and not _WORKINGS.search(row.label)
                if self._units.scale == 1 or value.decimals >= 2 or (named and (small or not source)):
                    return kind
            elif kind in _COUNTED:
                if row.label.endswith("rate") and not value.sign and self._opens_alike(value):
                    return Kind.PERCENT
                if not value.sign and self._is_counted(kind, source, row, stated):
                    return kind
            elif kind and not value.sign and (kind is Kind.SHARES or small or not source):
                return kind
        if value.sign or stated.currency or self._own.currency:
            return None
        return self._setting.kind or (Kind.PERCENT if self._follows_percentage(value, row) else None)

    def _is_counted(self, kind: Kind | None, source: int, row: RowWords, stated: Units) -> bool:
        """`source` is 0 for the column, 1 for the row's label, and more for what stands above that."""
        if source == 1 and row.label.lower().startswith("number of"):
            return True
        if units_in(row.label).currency or (source and self._is_money):
            return False
        if source > 1 and (stated.currency or names_money(row.label)):
            return False
        if kind in (Kind.PLAIN, Kind.COUNT):  # but "Occupancy" is one of the expenses that a total sums
            is_item = source == 1 and row.is_summed and any(map(names_money, row.above))
            return not is_item or " " in row.label
        if not source:  # "Stores | Online", over rows that say what they hold
            return not (names_money(row.label) or any(map(names_money, row.above)))
        if self._sign and self._opening and not self._opening.sign and self._setting.units.scale != 1:
            return True  # the money begins further down
        is_breakdown = stated.currency or any(map(names_money, row.above)) or row.is_summed
        is_breakdown = is_breakdown or (self._setting.is_about_money and (source > 1 or sums_up(row.label)))
        is_signed = self._sign and kind is Kind.EITHER and self._units.scale != 1
        return not (self._setting.has_money and (is_breakdown or is_signed))

    def _follows_percentage(self, value: Value, row: RowWords) -> bool:
        is_plausible = self._all_small or value.decimals or (self._sign and row.above)
        return bool(is_plausible) and not self._setting.is_mixed and self._opens_alike(value)

    def _opens_alike(self, value: Value) -> bool:
        """The column opens with a percentage of the same form."""
        opening = self._opening
        is_alike = opening and opening.percent and opening.decimals == value.decimals and abs(value.number) < 1e3
        return bool(is_alike) and not self._own.scale


def _scale_of_m(words: str, kind: Kind | None) -> float | None:
    """A bare "m" is millions of what is counted, and metres of a length."""
    return 1.0 if _LENGTH.search(words) else 1e6 if kind in (Kind.COUNT, Kind.THING, Kind.EITHER) else None


def _share_scale(value: Value, units: Units) -> float | None:
    if units.share_scale:
        return units.share_scale
    if units.scale and abs(value.number) * units.scale > _MOST_SHARES:
        return 1.0
    if units.scale != 1 and units.currency and not value.decimals and not units.has_exceptions:
        return None  # "dollars in millions" says nothing of shares
    return units.scale
