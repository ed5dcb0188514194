"""Decides what a printed number is: money, a percentage, shares or a count, and at which scale."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from truenib.index.language.currencies import SIGNS
from truenib.index.readers.tables.columns import Column
from truenib.index.readers.tables.units import Units, units_in
from truenib.index.readers.tables.values import SCALE_WORDS, Value, is_period, with_unit

_KINDS = {
    "percent": r"^%|(?<!\d)%\)?$|\(%|% (?:of|change|growth|inc|var)|\bpercent(?:age)?\b|\bpct\b",
    "shares": r"\(in shares\)|^(?:total |basic |diluted |common )*shares\b(?!.*(?:value|amount|cost))|"
    r"\bshares$(?<!of shares)(?<!common shares)(?<!treasury shares)(?<!own shares)|"
    r"number of (?:\w+ ){0,2}shares|shares (?:used|outstanding|excluded|issuable)|"
    r"(?:weighted.|^)average\b[^,]* (?:shares|stock(?: outstanding)?$|units)\b|"
    r"^denominator|effect of dilutive|dilutive effect",
    "each": r"\bper\b(?! cent| annum| year| month)|/\s?share|\beps\b|\bprice$|\b(?:exercise|share|stock|average) price|"
    r"grant.date fair value",
    "count": r"\b(?:number|no\.) of\b|^#|\bratio\b|\(?\bin (?:years|days|months)\b|\((?:years|days|months)\)|^days\b|"
    r"^(?:[\w-]+ ){0,2}(?<!from )(?<!to )(?<!of )(?:employees|headcount|count|stores|units|units sold|customers|"
    r"subscribers|members|users|locations|quantity|qty|rank)$|^(?:years|life|term)$",
}
_KIND_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}
# "Common stock, $0.01 par value per share" and "Dividends ($0.50 per share)" label ordinary amounts.
_QUOTED_TERMS = re.compile(r"\([^()]*\d[^()]*\)|[,;:–—-]? ?(?:[$€£] ?[\d.]|(?:no )?par value).*", re.IGNORECASE)
_WORKINGS = re.compile(r"\b(?:used|for|numerator|denominator)\b", re.IGNORECASE)  # "Net income for basic EPS"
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
        return with_unit(f"{digits} {word}" if word else digits, self.unit, self.printed.number < 0)


@lru_cache(maxsize=4096)
def kind_of(words: str) -> str:
    """What a label or heading says that its values are, if it says so."""
    words = _QUOTED_TERMS.sub("", words).strip(" :")
    return next((kind for kind, pattern in _KIND_PATTERNS.items() if pattern.search(words)), "")


def units_of_part(columns: list[Column], captions: list[str], inherited: Units) -> Units:
    dollars = max((abs(v.number) for column in columns for v in column.values if v.sign == "$"), default=0)
    if (inherited.scale or 1) > 1 and dollars * (inherited.scale or 1) > _MOST_DOLLARS:
        inherited = replace(inherited, scale=None)  # a note from further up cannot be meant for this table
    elif inherited.scale is None and any(units_in(heading).scale for c in columns for heading in c.headings):
        inherited = replace(inherited, scale=1.0)  # the columns that have a scale say so
    for caption in captions:
        inherited = units_in(caption).over(inherited)
    return inherited


def amounts_of(columns: list[Column], units: Units) -> list[ColumnAmounts]:
    """Some statements print the currency under the first of their periods only."""
    signs = {sign for column in columns if is_period(column.heading) for sign in column.signs}
    shared = min(signs) if len(signs) == 1 else ""
    return [ColumnAmounts(column, units, shared if is_period(column.heading) else "") for column in columns]


class ColumnAmounts:
    """Reads one column from top to bottom. Statements print "$" and "%" on its first row and imply them below."""

    def __init__(self, column: Column, table: Units, sign: str) -> None:
        """`sign` is the currency of the neighbouring periods, for a column that prints none."""
        own = Units()
        for heading in column.headings:
            own = units_in(heading).over(own)
        self._own, self._units = own, own.over(table)
        self._kind = kind_of(" ".join(column.headings[-1:])) or kind_of(column.heading)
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

    def read(self, value: Value, label: str, section: str) -> Amount:
        self._opening = value if self._opening is None or value.sign else self._opening
        stated = units_in(label).over(units_in(section))
        units = stated.over(self._units)
        kind = self._kind_for(value, label, section)
        if kind == "percent":
            return Amount(value, "%", 1.0)
        own_scale = value.scale or stated.scale or self._own.scale
        if kind == "shares":
            nearer = stated.over(self._own)
            return Amount(value, "shares", value.scale or _share_scale(value, nearer if nearer.scale else units))
        if kind == "count":
            plain = units.scale == 1 or units.currency or units.has_exceptions or self._sign
            return Amount(value, "", own_scale or (1.0 if plain else None))
        sign = value.sign or self._sign
        # A bare "$" is whichever dollar the note names.
        named = units.currency if sign in ("", "$") and (not sign or units.currency.endswith("D")) else ""
        currency = named or SIGNS.get(sign, sign)
        if kind == "each" or (units.scale is None and value.decimals >= 2):
            return Amount(value, currency, value.scale or units_in(label).scale or 1.0)
        if (
            not own_scale
            and units.scale != 1
            and value.decimals >= 2 > self._usual_decimals
            and abs(value.number) < 1e3
        ):
            return Amount(value, currency if value.sign else "", 1.0)  # cents among millions: a price or a ratio
        return Amount(value, currency, value.scale or units.scale)

    def _kind_for(self, value: Value, label: str, section: str) -> str:
        if value.percent:
            return "percent"
        small = abs(value.number) < 1e3
        for kind in (self._kind, kind_of(label), kind_of(section)):
            if kind == "each":
                named = kind != kind_of(section) and not _WORKINGS.search(label)
                if self._units.scale == 1 or value.decimals >= 2 or (named and (small or kind == self._kind)):
                    return kind
            elif kind and not value.sign and (kind != "percent" or small or kind == self._kind):
                return kind
        opening = self._opening
        alike = opening and opening.percent and opening.decimals == value.decimals and small and not value.sign
        plausible = not self._own.scale and (self._all_small or value.decimals or (self._sign and section))
        return "percent" if alike and plausible else ""


def _share_scale(value: Value, units: Units) -> float | None:
    if units.share_scale:
        return units.share_scale
    if units.scale and abs(value.number) * units.scale > _MOST_SHARES:
        return 1.0
    if units.scale != 1 and units.currency and not value.decimals and not units.has_exceptions:
        return None  # "dollars in millions" says nothing of shares
    return units.scale
