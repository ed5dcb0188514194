"""Writes a source's figure the way a draft writes its own."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal

from truenib.index.language.currencies import SIGNS
from truenib.index.language.figure import PERCENT, POINTS, TIMES, Figure

_SUFFIXES = (  # each row is one house style, from thousands to trillions
    (" thousand", " million", " billion", " trillion"),
    ("k", "m", "bn", "tn"),
    ("k", "mn", "bn", "tn"),
    ("K", "M", "B", "T"),
    ("K", "MM", "B", "T"),
    ("k", " mln", " bln", " trillion"),
    ("k", " mn", " bn", " tn"),
)
_SIGNS = {code: sign for sign, code in reversed(SIGNS.items())}
_FORM = re.compile(r"[-−(]*(?P<prefix>[^\d(]*?)\(?(?P<digits>\d[\d,]*(?:\.(?P<decimals>\d+))?)\)?(?P<suffix>.*)")
_SMALLEST_SCALED = 1e4
_WIDE = Context(prec=100)  # digits; a figure may have more than the default 28


@dataclass(frozen=True, slots=True)
class Style:
    """How one figure of a draft is written."""

    figure: Figure
    prefix: str
    decimals: int
    suffix: str


def style_of(figure: Figure, text: str) -> Style | None:
    """None for a figure in words."""
    form = _FORM.fullmatch(text, figure.start, figure.end)
    return form and Style(figure, form["prefix"], len(form["decimals"] or ""), form["suffix"])


def can_be_model(example: Figure, figure: Figure) -> bool:
    """A price per share does not show how the draft writes its billions."""
    return example.kind == figure.kind and (example.value < _SMALLEST_SCALED) == (figure.value < _SMALLEST_SCALED)


def write(figure: Figure, style: Style | None = None) -> str:
    """Never more precise than the source, and without the sign."""
    scale, decimals = _scale_and_decimals(figure, style)
    # The source is itself rounded, so a value halfway could go either way; and 99.8 as "100" would pass for a guess.
    digits = round(figure.value / scale * 10**decimals, 9)
    if digits % 1 == 0.5 or (not decimals and digits % 1 and round(digits) % 100 == 0):
        decimals = min(decimals + 1, _decimals_known(figure, scale))
    return _written(figure, scale, decimals, style)


def spellings(figure: Figure, style: Style | None) -> Iterator[str]:
    """The draft's way first, and then every other that a writer may have begun."""
    yield write(figure, style)
    natural, decimals = _scale_and_decimals(figure, None)
    for scale in (natural, *(10.0**power for power in (12, 9, 6, 3, 0) if 10**power <= figure.value * 10)):
        most = _decimals_known(figure, scale)
        for places in sorted(range(min(most, 3) + 1), key=lambda places: abs(places - decimals)):
            if figure.step <= scale * 10 and figure.value / scale * 10**places >= 10:
                yield _written(figure, scale, places, style)
                for suffixes in _SUFFIXES if scale > 1 else ():
                    yield _written(figure, scale, places, Style(figure, "", places, suffixes[1]))


def _scale_and_decimals(figure: Figure, style: Style | None) -> tuple[float, int]:
    if figure.unit == POINTS:
        scale = 0.01 if figure.scale == 0.01 else 1.0
        return scale, _decimals_known(figure, scale)
    if figure.value < _SMALLEST_SCALED or figure.unit in (PERCENT, TIMES):
        return 1.0, _decimals_known(figure, 1)
    natural = 1000.0 ** min(4, int(math.log10(figure.value) // 3)) if figure.value >= 1e6 else 1.0
    if natural == 1 and figure.step == 1e3:  # three noughts would claim more than the source knows
        natural = 1e3
    if style and style.figure.scale >= 1:
        scale = style.figure.scale
        # A draft that says "$2,806 million" counts in millions; one that says "$280 million" would go on to billions.
        keeps_scale = scale == natural or (scale < natural and style.figure.value >= scale * 1000)
        if (keeps_scale or scale == 1e3 > natural) and figure.step <= scale:
            two_digits = int(figure.value < scale * 10)
            return scale, min(max(style.decimals, two_digits), _decimals_known(figure, scale))
    if figure.scale in (1, 1e3, 1e6, 1e9, 1e12):  # as the source's prose has it
        return figure.scale, _decimals_known(figure, figure.scale)
    return natural, min(2 if figure.value < natural * 10 else 1, _decimals_known(figure, natural))


def _decimals_known(figure: Figure, scale: float) -> int:
    return max(0, round(math.log10(scale / figure.step))) if figure.step else 0


def _written(figure: Figure, scale: float, decimals: int, style: Style | None) -> str:
    number = Decimal(f"{figure.value / scale:.12g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, _WIDE)
    digits, suffix = f"{number:,}", style.suffix if style else ""
    if figure.unit == PERCENT:
        return digits + (suffix if "cent" in suffix or "%" in suffix else "%")
    if figure.unit == POINTS:
        return digits + (" basis points" if scale == 0.01 else " percentage points")
    if figure.unit == TIMES:
        return f"{digits}x"
    if scale > 1:
        house = next((row for row in _SUFFIXES if suffix in row), _SUFFIXES[0])
        digits += house[round(math.log10(scale) / 3) - 1]
    if style and style.prefix and style.figure.unit == figure.unit:
        return style.prefix + digits
    return _SIGNS.get(figure.unit, f"{figure.unit} " if figure.is_money else "") + digits


def rounded_like(figure: Figure, written: Figure) -> Figure:
    """A computed rate, at the precision that the draft gave it."""
    return replace(figure, step=max(figure.step, min(written.step, 1.0 if figure.value >= 1 else 0.1)))
