"""Puts cells into one form: a number is one cell with its sign and brackets, and has a decimal point."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from truenib.index.language.currencies import CURRENCY
from truenib.index.readers.blocks import Cell, Row
from truenib.index.readers.tables.values import is_placeholder, value_of

_OPENS = re.compile(rf"(?:{CURRENCY})\s?\(?|\(")
_CLOSES = re.compile(r"\)?\s?%\s?\)?|\)|\)?\s?(?:bps|pts?|x)")
_AROUND = rf"(?:[-−+()%\s]|{CURRENCY})*"
_DECIMAL_COMMA = re.compile(
    rf"{_AROUND}(?:[\d.' ]+,(?:\d\d?|\d{{4,}})|(?:0|\d{{4,}}|\d+[. ]\d{{3}}),\d+|"
    rf"[1-9]\d{{0,2}}(?:\.\d{{3}}){{2,}}){_AROUND}"
)
_DECIMAL_POINT = re.compile(
    rf"{_AROUND}(?:[\d,' ]*\.(?:\d\d?|\d{{4,}})|(?:0|\d{{4,}}|\d+,\d{{3}})\.\d+|\d{{1,3}}(?:,\d{{3}}){{2,}}){_AROUND}"
)
_EITHER = re.compile(rf"{_AROUND}[1-9]\d{{0,2}}[.,]\d{{3}}{_AROUND}")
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
    texts = _short_texts(tidy)
    if not (european := _matching(_DECIMAL_COMMA, texts)):
        return tidy
    if len(european) > len(_matching(_DECIMAL_POINT, texts)):
        european |= _matching(_EITHER, texts)
    return [
        replace(row, cells=tuple(_with_decimal_point(cell) if cell.text in european else cell for cell in row.cells))
        for row in tidy
    ]


def ambiguous_number(rows: list[Row]) -> tuple[Row, str] | None:
    """The first number like 1.234, if the rest of the table does not show which mark is the decimal one."""
    texts = _short_texts(rows)
    if len(_matching(_DECIMAL_COMMA, texts)) != len(_matching(_DECIMAL_POINT, texts)):
        return None
    doubtful = _matching(_EITHER, texts)
    return next(((row, cell.text) for row in rows for cell in row.cells if cell.text in doubtful), None)


def _plain(text: str) -> str:
    text = " ".join((text if text.isascii() else _RAISED_MARK.sub("", text).translate(_FULL_WIDTH)).split())
    return f"{Decimal(text):f}" if len(text) < 30 and _EXPONENT.fullmatch(text) else text


def _short_texts(rows: list[Row]) -> set[str]:
    return {cell.text for row in rows for cell in row.cells if len(cell.text) < 40}


def _matching(pattern: re.Pattern[str], texts: set[str]) -> set[str]:
    return set(filter(pattern.fullmatch, texts))


def _with_decimal_point(cell: Cell) -> Cell:
    swapped = cell.text.translate(_SWAP_MARKS)
    return replace(cell, text=swapped) if value_of(swapped) else cell


def is_amount(text: str) -> bool:
    """A number with either decimal mark, or what stands in for one."""
    return bool(value_of(text) or is_placeholder(text) or ("," in text and value_of(text.translate(_SWAP_MARKS))))


def _is_year_before_heading(text: str, following: str) -> bool:
    """In "2023 | % | 2022 | %" the percent signs head columns of their own."""
    return following == "%" and bool(re.fullmatch(r"(?:19|20)\d\d", text))
