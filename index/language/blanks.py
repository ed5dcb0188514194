"""The places that a writer has left for a figure: "£xx million", "X%", "TK", "[•]"."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from truenib.index.language.figure import Figure
from truenib.index.language.numerals import SCALE, UNIT
from truenib.index.language.quantities import find_figures

BRACKETED = r"\[\ ?(?:\?+|[•●·]|[xX]{2,}(?:[.,][xX]+)*|TK|TB[CD])\ ?\](?![(:])"
_ENDS = rf"(?={SCALE}|{UNIT}|(?![\w-]|[./@]\w))"
_BLANK = re.compile(
    rf"""{BRACKETED}
    | (?<![\w./@-])(?:x+(?:[.,]x++)+|xx++|(?-i:TK)|x(?=\ ?%|{SCALE}|\ (?:per\ ?cent|points))){_ENDS}
    | (?<=[$€£¥₹])(?:x|\?+|_+|(?-i:TB[CD])){_ENDS} | (?<![\w?])(?:\?+|_+)(?=%)""",
    re.IGNORECASE | re.VERBOSE,
)
_KISSES = re.compile(r"\b[A-Z][a-z]+,? x+\W*\Z")


@lru_cache(maxsize=4096)
def blank_spans(text: str) -> tuple[tuple[int, int], ...]:
    kisses = _KISSES.search(text) if text.count(" ") < 6 else None  # "Love, Sam xx"
    return tuple(found.span() for found in _BLANK.finditer(text) if not (kisses and found.start() > kisses.start()))


def with_stand_ins(text: str) -> str:
    """Ones in each blank's place, so that its currency, scale and unit are read as a figure's are."""
    for start, end in blank_spans(text):
        digits = re.sub(r"[^.,]", "1", text[start:end])
        text = text[:start] + (digits if text[start] != "[" else "1" * (end - start)) + text[end:]
    return text


@lru_cache(maxsize=4096)
def find_figures_and_blanks(text: str) -> tuple[Figure, ...]:
    if not (spans := blank_spans(text)):
        return find_figures(text)
    return tuple(
        replace(figure, value=0, step=0, is_blank=True)
        if any(start < figure.end and figure.start < end for start, end in spans)
        else figure
        for figure in find_figures(with_stand_ins(text))
    )
