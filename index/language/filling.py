"""Writes a figure into a blank: in the blank's own scale if it has one, and as the rest of the draft writes figures."""

from __future__ import annotations

import math
import re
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
    value = replace(value, unit=value.unit if value.kind or blank.unit == TIMES else blank.unit)
    value = replace(value, unit=TIMES) if blank.unit == TIMES else value
    alike = [one for one in models if can_be_model(one.figure, value)]
    if blank.scale == 1 and value.value >= 1e4 and not re.search(r"1,1|1111", text[blank.start : blank.end]):
        scale = 10 ** (3 * int(math.log10(value.value) // 3))
        model = next((one for one in alike if one.figure.scale == scale), None) or next(iter(alike), None)
        if model and not (model.figure.scale == 1 < value.step):
            return write(value, replace(model, prefix=own.prefix or model.prefix, figure=replace(model.figure, unit=value.unit)))
        if value.step > 1 or (value.is_money and value.value >= 1e6):
            return write(replace(value, unit=blank.unit if blank.is_in(value.unit) else value.unit, scale=0))
    is_to_scale = blank.scale == 1 or value.value >= blank.scale / 10
    same = next((one for one in alike if one.figure.scale == blank.scale), None)
    decimals = own.decimals or (same.decimals if same and _is_of_like_size(same.figure, value) else _usual(value, blank))
    size = max(value.value, blank.scale) if is_to_scale and blank.scale > 1 else value.value
    model_figure = replace(stand_in, value=size, step=blank.scale / 10**decimals)
    if blank.scale > value.value >= blank.scale / 10 or (blank.scale == 1 and value.step > 1):
        return own.prefix + f"{value.value / blank.scale:,.{2 * (blank.scale > 1)}f}" + own.suffix + own.unit
    return write(replace(value, scale=1), replace(own, figure=model_figure, decimals=decimals))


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
