"""Writes a source's figure the way a draft writes its own."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal

from truenib.index.language.currencies import USUAL_SIGNS
from truenib.index.language.figure import PERCENT, POINTS, TIMES, Figure
from truenib.index.language.lists import any_of, word_lists
from truenib.index.language.numerals import DIGITS, MONEY_SCALES, PLAIN_MARKS, SCALE, SCALE_WORDS, SCALES, read_digits

_THOUSANDS = (1e3, 1e6, 1e9, 1e12)
_LAKH, _CRORE = _INDIAN = SCALES["lakh"], SCALES["crore"]
_HOUSE_STYLES: list[dict[float, str]] = [
    dict(zip(scales, row, strict=True))
    for scales, name in ((_THOUSANDS, "house_styles"), (_INDIAN, "indian_styles"))
    for row in word_lists("numbers")[name]
]
_FORM = re.compile(
    rf"""[-—(\ ]*(?P<prefix>[^\d(]*?)(?:[-(]\ ?)?(?!(?<=Rs)\.)(?P<digits>{DIGITS})(?:\ ?\))?
    (?P<scale>{SCALE}|\ ?{any_of(MONEY_SCALES)}\b)?(?P<unit>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_SMALLEST_SCALED = 1e4
_WIDE = Context(prec=100)  # digits; a figure may have more than the default 28


@dataclass(frozen=True, slots=True)
class Style:
    """How one figure of a draft is written."""

    figure: Figure
    prefix: str
    decimals: int
    suffix: str  # the scale: "bn"
    unit: str = ""  # what follows that: " per cent", " EUR"
    group: str = ","
    point: str = "."
    indian: bool = False


def style_of(figure: Figure, text: str) -> Style | None:
    """None for a figure in words."""
    written = text[figure.start : figure.end]
    form = None if figure.in_words else _FORM.fullmatch(written.translate(PLAIN_MARKS))
    if form is None:
        return None
    prefix, digits, scale, unit = (written[slice(*form.span(part))] for part in ("prefix", "digits", "scale", "unit"))
    read = read_digits(digits)
    point = read.point or ("," if read.group == "." else ".")
    group = read.group or ("." if point == "," else ",")
    return Style(figure, prefix, read.decimals, scale, unit, group, point, read.indian)


def can_be_model(example: Figure, figure: Figure) -> bool:
    """A price per share does not show how the draft writes its billions."""
    return example.kind == figure.kind and (example.value < _SMALLEST_SCALED) == (figure.value < _SMALLEST_SCALED)


def write(figure: Figure, style: Style | None = None) -> str:
    """At the style's precision, but with two digits at least, never more precise than the source, and unsigned."""
    figure, style = _matched(figure, style)
    scale, decimals = _scale_and_decimals(figure, style)
    # The source is itself rounded, so a value halfway could go either way; and 99.8 as "100" would pass for a guess.
    digits = round(figure.value / scale * 10**decimals, 9)
    if digits % 1 == 0.5 or (not decimals and digits % 1 and round(digits) % 100 == 0):
        decimals = min(decimals + 1, _decimals_known(figure, scale))
    if figure.is_money and scale == 1 and decimals == 1:  # nobody writes $5.3
        decimals = min(2, _decimals_known(figure, scale))
    return _written(figure, scale, decimals, style)


def write_in_full(figure: Figure) -> str:
    """With every digit that the source gives, and no other: "£1,765k"."""
    scale = max((scale for scale in _THOUSANDS if scale <= figure.step * 10 <= figure.value * 10), default=1.0)
    return _written(figure, scale, _decimals_known(figure, scale), None)


def spellings(figure: Figure, style: Style | None) -> Iterator[str]:
    """The draft's way first, and then every other that a writer may have begun."""
    yield write(figure, style)
    figure, style = _matched(figure, style)
    natural, decimals = _scale_and_decimals(figure, None)
    scales = (*reversed(_THOUSANDS), *(reversed(_INDIAN) if figure.unit == "INR" else ()), 1.0)
    for scale in (natural, *(scale for scale in scales if scale <= figure.value * 10)):
        most = _decimals_known(figure, scale)
        for places in sorted(range(min(most, 3) + 1), key=lambda places: abs(places - decimals)):
            if figure.step <= scale * 10 and figure.value / scale * 10**places >= min(10, figure.value / figure.step):
                yield _written(figure, scale, places, style)
                for house in _HOUSE_STYLES:
                    if scale in house:
                        yield _written(figure, scale, places, Style(figure, "", places, house[scale]))


def rounded_like(figure: Figure, written: Figure) -> Figure:
    """A computed rate, at the precision that the draft gave it."""
    return replace(figure, step=max(figure.step, min(written.step, 1.0 if figure.value >= 1 else 0.1)))


def _matched(figure: Figure, style: Style | None) -> tuple[Figure, Style | None]:
    """A source that names no currency takes the draft's. A style of another kind of figure is no guide."""
    if style and not figure.unit and style.figure.is_money:
        figure = replace(figure, unit=style.figure.unit)
    return figure, style if style and style.figure.kind == figure.kind else None


def _scale_and_decimals(figure: Figure, style: Style | None) -> tuple[float, int]:
    if style is None or (scale := _scale_like(figure, style)) is None:
        return _as_in_source(figure)
    size, model = figure.value / scale, style.figure
    if scale == model.scale:
        decimals = style.decimals
    else:  # as many significant digits
        decimals = max(0, len(f"{round(model.value / model.step)}"[:4]) - len(f"{int(size)}"))
    two_digits = 1 - math.floor(math.log10(size)) if size else 0
    return scale, min(max(decimals, two_digits), _decimals_known(figure, scale))


def _scale_like(figure: Figure, style: Style) -> float | None:
    """The scale in which the draft would put this figure. None if the draft does not show."""
    value, model = figure.value, style.figure
    if model.scale < 1:  # basis points, cents, pence
        return model.scale if figure.unit == POINTS or (model.is_in(figure.unit) and value < 100) else 1.0
    if figure.unit in (PERCENT, POINTS, TIMES):
        return 1.0
    if model.scale in _INDIAN:
        natural = _CRORE if value >= _CRORE else _LAKH if value >= _LAKH else 1.0
        counts_on = model.value >= model.scale * 100
    else:
        has_thousands = model.scale == 1e3 or (model.scale > 1 and style.suffix[:1].isalpha() and value >= 1e4)
        natural = 1e3 if has_thousands and 1e3 <= value < 1e6 else _natural_scale(figure)
        counts_on = model.value >= model.scale * 1000
    # A draft that says "$2,806 million" counts in millions; one that says "$280 million" would go on to billions.
    if model.scale < natural and counts_on and figure.step <= model.scale:
        return model.scale
    return natural if figure.step <= natural and (model.scale > 1 or natural == 1) else None


def _as_in_source(figure: Figure) -> tuple[float, int]:
    if figure.unit == POINTS and figure.scale == 0.01:
        return 0.01, _decimals_known(figure, 0.01)
    if figure.value < _SMALLEST_SCALED or figure.unit in (PERCENT, POINTS, TIMES):
        return 1.0, _decimals_known(figure, 1)
    if figure.scale == 1 or figure.scale in SCALE_WORDS:  # as the source's prose has it
        return figure.scale, _decimals_known(figure, figure.scale)
    natural = _natural_scale(figure)
    return natural, min(2 if figure.value < natural * 10 else 1, _decimals_known(figure, natural))


def _natural_scale(figure: Figure) -> float:
    if figure.value >= 1e6:
        return max(scale for scale in _THOUSANDS if scale <= figure.value)
    # Three noughts would claim more than the source knows.
    return 1e3 if figure.step == 1e3 and figure.value >= _SMALLEST_SCALED else 1.0


def _decimals_known(figure: Figure, scale: float) -> int:
    return max(0, round(math.log10(scale / figure.step))) if figure.step else 0


def _written(figure: Figure, scale: float, decimals: int, style: Style | None) -> str:
    number = Decimal(f"{figure.value / scale:.15g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, _WIDE)
    digits = _grouped(number, style) + _scale_suffix(scale, style)
    # "45p" and "50 bps" name their scale with their unit.
    if style and style.figure.is_in(figure.unit) and min(scale, 1) == min(style.figure.scale, 1):
        unit = style.unit.replace("-", " ")
        if unit.endswith(("point", "points")):
            unit = unit.removesuffix("s") + "s" * (digits != "1")
        if style.prefix or unit:
            return style.prefix + digits + unit
    if figure.unit == POINTS:
        return digits + (" basis point" if scale == 0.01 else " percentage point") + "s" * (digits != "1")
    if figure.is_money:
        return USUAL_SIGNS.get(figure.unit, f"{figure.unit} ") + digits
    return digits + {PERCENT: "%", TIMES: "x"}.get(figure.unit, "")


def _grouped(number: Decimal, style: Style | None) -> str:
    if style is None:
        return f"{number:,f}"
    whole, _, fraction = f"{number:f}".partition(".")
    breaks = r"(?<=\d)(?=(?:\d\d)*\d{3}$)" if style.indian else r"(?<=\d)(?=(?:\d{3})+$)"
    # A lone "1.234" would be read as a decimal.
    group = " " if style.group == "." and not fraction and len(whole) <= 6 and style.point == "," else style.group
    return re.sub(breaks, group, whole) + (style.point + fraction if fraction else "")


def _scale_suffix(scale: float, style: Style | None) -> str:
    if scale <= 1:
        return ""
    suffix = style.suffix.replace("-", " ") if style else ""
    if style and suffix and scale == style.figure.scale:
        return suffix
    house = next((house for house in _HOUSE_STYLES if suffix in house.values() and scale in house), None)
    return house[scale] if house else "k" if scale == 1e3 else f" {SCALE_WORDS[scale]}"
