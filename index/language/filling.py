"""Writes a figure into a blank: in the blank's own scale if it has one, and as the rest of the draft writes figures."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace

from truenib.index.language.blanks import with_stand_ins
from truenib.index.language.figure import PERCENT, POINTS, TIMES, Figure
from truenib.index.language.formatting import Style, can_be_model, style_of, write
from truenib.index.language.quantities import find_figures

Models = tuple[Style, ...]  # the commonest first

_LOOKED_AT = 20_000  # characters


def models_in(draft: str) -> Models:
    """One for each way in which the draft writes a figure."""
    counts: Counter[object] = Counter()
    models: dict[object, Style] = {}
    for line in draft[:_LOOKED_AT].splitlines():
        for figure in find_figures(line) if not line.startswith("|") else ():
            if style := style_of(figure, line):
                way = (figure.kind, figure.scale, figure.value < 1e4, style.suffix, style.decimals)
                counts[way] += 1
                models.setdefault(way, replace(style, figure=replace(figure, start=0, end=0, bound="")))
    return tuple(models[way] for way, _ in counts.most_common())


def filled(blank: Figure, sentence: str, models: Models, value: Figure) -> str:
    """Unsigned, and never more exact than the source."""
    text = with_stand_ins(sentence)
    stand_in = next((one for one in find_figures(text) if one.start == blank.start), blank)
    if not (own := style_of(stand_in, text)):
        return write(value)
    takes_the_blanks_unit = not value.kind or blank.unit == TIMES or blank.is_in(value.unit)
    value = replace(value, unit=blank.unit if takes_the_blanks_unit else value.unit, scale=0)
    alike = [one for one in models if can_be_model(one.figure, value) and not one.figure.scale == 1 < value.step]
    if blank.scale == 1 and value.value >= 1e4 and "1,1" not in text[blank.start : blank.end]:  # any scale will do
        natural = 1000 ** int(math.log10(value.value) // 3)
        if model := next((one for one in alike if one.figure.scale == natural), next(iter(alike), None)):
            return write(value, replace(model, prefix=own.prefix) if own.prefix else model)
        if value.step > 1 or (value.is_money and value.value >= 1e6):
            return write(value)
    same = next((one for one in alike if one.figure.scale == blank.scale and _is_of_like_size(one.figure, value)), None)
    decimals = own.decimals or (same.decimals if same else _usual(value, blank))
    example = replace(stand_in, value=max(value.value, blank.scale), step=blank.scale / 10**decimals)
    return write(value, replace(own, figure=example, decimals=decimals))


def _is_of_like_size(model: Figure, value: Figure) -> bool:
    return value.unit in (PERCENT, POINTS) or model.scale > 1 or 0.1 < model.value / (value.value or 1) < 10


def _usual(value: Figure, blank: Figure) -> int:
    """Three digits, with no zero at the end."""
    size = value.value / blank.scale
    if value.is_money and blank.scale == 1:
        return 2 * (size < 100 and round(size, 2) % 1 != 0)
    most = 1 if value.unit in (PERCENT, POINTS) or blank.scale == 1e3 else 2
    decimals = min(most, max(0, 3 - len(f"{int(size)}")))
    return len(f"{size:.{decimals}f}".partition(".")[2].rstrip("0"))
