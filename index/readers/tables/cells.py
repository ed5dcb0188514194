"""Puts cells into one form: a number is one cell with its sign and brackets, and has a decimal point."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from truenib.index.language.currencies import CURRENCY
from truenib.index.language.numerals import DIGITS, read_digits
from truenib.index.language.periods import YEAR
from truenib.index.readers.blocks import Cell, Row
from truenib.index.readers.tables.values import is_placeholder, value_of

_OPENS = re.compile(rf"(?:{CURRENCY})\s?\(?|\(")
_CLOSES = re.compile(r"\)?\s?%\s?\)?|\)|\)?\s?(?:bps|pts?|x)")
_AROUND = rf"(?:[-−+()%\s]|{CURRENCY})*"
_NUMBER = re.compile(rf"{_AROUND}({DIGITS}){_AROUND}", re.VERBOSE)
_EITHER = "either"
_DOUBTFUL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+[eE][-+]?|[eE][-+])[01]?[0-9]")
_RAISED_MARK = re.compile(r"(?<!\bm)(?<!km)(?<!ft)⁽?[⁰¹²³⁴-⁹]+⁾?")  # but not the square of m²
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SWAP_MARKS = str.maketrans(".,", ",.")


def joined(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """Drops empty cells, and joins the "$", ")" and "%" that filings set in cells of their own."""
    kept: list[Cell] = []
    for cell in cells:
        if not (text := _plain(cell.text)):
            continue
        last = kept[-1] if kept else None
        if last and (
            (_OPENS.fullmatch(last.text) and not last.text.isalpha() and is_amount(text))
            or (_CLOSES.fullmatch(text) and is_amount(last.text) and not _is_year_before_heading(last.text, text))
        ):
            kept[-1] = Cell(last.text + text, last.left, cell.right)
        else:
            kept.append(cell if text == cell.text else replace(cell, text=text))
    return tuple(kept)


def tidied(rows: Iterable[Row]) -> list[Row]:
    tidy = [replace(row, cells=joined(row.cells)) for row in rows]
    by_mark = _by_decimal_mark(tidy)
    if not (european := by_mark[","]):
        return tidy
    if len(european) > len(by_mark["."]):
        european |= by_mark[_EITHER]
    return [
        replace(row, cells=tuple(_with_decimal_point(cell) if cell.text in european else cell for cell in row.cells))
        for row in tidy
    ]


def has_decimal_comma(texts: Iterable[str]) -> bool:
    marks = Counter(_decimal_mark(_plain(text)) for text in set(texts))
    return marks[","] > marks["."]


def in_one_form(text: str, decimal_comma: bool) -> str:
    """What `tidied` makes of one cell, given what the rest of its table shows."""
    text = _plain(text)
    if _decimal_mark(text) not in ((",", _EITHER) if decimal_comma else (",",)):
        return text
    return swapped if value_of(swapped := text.translate(_SWAP_MARKS)) else text


def ambiguous_number(rows: list[Row]) -> tuple[Row, str] | None:
    """The first number like 1.234, if the rest of the table does not show which mark is the decimal one."""
    by_mark = _by_decimal_mark(rows)
    if len(by_mark[","]) != len(by_mark["."]):
        return None
    doubtful = by_mark[_EITHER]
    return next(((row, cell.text) for row in rows for cell in row.cells if cell.text in doubtful), None)


def _plain(text: str) -> str:
    text = " ".join((text if text.isascii() else _RAISED_MARK.sub("", text).translate(_FULL_WIDTH)).split())
    return f"{Decimal(text):f}" if len(text) < 30 and _EXPONENT.fullmatch(text) else text


def _by_decimal_mark(rows: list[Row]) -> defaultdict[str, set[str]]:
    """The numbers of a table, by the decimal mark that each shows or implies."""
    by_mark: defaultdict[str, set[str]] = defaultdict(set)
    for text in {cell.text for row in rows for cell in row.cells if len(cell.text) < 40}:
        by_mark[_decimal_mark(text)].add(text)
    return by_mark


def _decimal_mark(text: str) -> str:
    if not (("," in text or "." in text) and len(text) < 40 and (number := _NUMBER.fullmatch(text))):
        return ""
    digits = read_digits(number[1])
    return _EITHER if _DOUBTFUL.fullmatch(number[1]) else digits.point or digits.group.translate(_SWAP_MARKS)


def _with_decimal_point(cell: Cell) -> Cell:
    swapped = cell.text.translate(_SWAP_MARKS)
    return replace(cell, text=swapped) if value_of(swapped) else cell


def is_amount(text: str) -> bool:
    """A number with either decimal mark, or what stands in for one."""
    return bool(value_of(text) or is_placeholder(text) or ("," in text and value_of(text.translate(_SWAP_MARKS))))


def _is_year_before_heading(text: str, following: str) -> bool:
    """In "2023 | % | 2022 | %" the percent signs head columns of their own."""
    return following == "%" and bool(re.fullmatch(YEAR, text))
