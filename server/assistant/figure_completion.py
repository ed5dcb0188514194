"""Ghost text for a figure. It is copied from a source, so the model has no say in it."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from truenib.index.fact import Fact
from truenib.index.language.cues import Cue, cue_at_end, split_begun_figure
from truenib.index.language.figure import PERCENT, Figure
from truenib.index.language.formatting import Style, can_be_model, spellings, style_of, write
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.statement import Statement
from truenib.server.assistant.evidence import evidence_of
from truenib.server.assistant.library import Library
from truenib.server.assistant.markup import abridged, prose_of

if TYPE_CHECKING:
    from truenib.index.verify.verifier import Answer, Verifier

_LOOK_BACK = 3000  # characters; above them, only the headings count
_CUE_LENGTH = 200
_BOUNDS = {"over": "more than ", "under": "less than "}


@dataclass(frozen=True, slots=True)
class SourcedFigure:
    text: str  # to insert at the cursor
    fact: Fact


def figure_may_follow(before: str) -> bool:
    """Whether the words call for a figure next. It reads no index, so the event loop may ask."""
    return _cue(before) is Cue.STRONG


class FigureCompleter:
    """Blocks, and any thread may call it. `before` is the draft up to the cursor, whole or from a `Lookback`."""

    def __init__(self, library: Library) -> None:
        self._evidence = evidence_of(library)
        self._answer = lru_cache(maxsize=64)(_look_up)

    def complete(self, before: str, uri: str | None, expected: bool = False) -> SourcedFigure | None:
        """`expected`: the writer asked, or the model foresees a figure, so that a weaker cue will do."""
        if _cue(before) < (Cue.WEAK if expected else Cue.STRONG):
            return None
        verifier, exclude_uri = self._evidence.for_draft(uri)
        if verifier.is_empty:
            return None
        lead, begun, space = _lead(before)
        if not (found := self._answer(lead + space, uri, verifier, exclude_uri)):
            return None
        context, statement, answer = found
        opening = _opening(statement, answer.figure, context)
        if opening is None:
            return None
        style = _style(context, answer.figure)
        ending = f" to {write(answer.high_end, style)}" if answer.high_end else ""
        if statement.lead[:1] == ("between",):
            ending = ending.replace(" to ", " and ")
        for spelling in spellings(answer.figure, style):
            whole = f"{opening if not begun or opening == '-' else ''}{spelling}{ending}"
            if whole.startswith(begun):
                rest = whole[len(begun) :]
                return SourcedFigure(space + rest, answer.fact) if rest else None
        return None


def _cue(before: str) -> Cue:
    lead, begun = split_begun_figure(before[-_CUE_LENGTH:].rpartition("\n\n")[2])
    cue = cue_at_end(lead)
    return Cue.STRONG if begun and (cue or not begun[0].isdigit()) else cue


def _lead(before: str) -> tuple[str, str, str]:
    """The text up to the figure's place, what has been typed of the figure, and the space still to be typed."""
    cut = max(0, len(before) - _LOOK_BACK)
    if cut and (line_end := before.find("\n", cut, len(before) - _CUE_LENGTH)) >= 0:
        cut = line_end + 1
    lead, begun = split_begun_figure(abridged(before[:cut]) + before[cut:] if cut else before)
    space = "" if begun or lead[-1:] in " \n(-–*~" else " "
    return lead, begun, space


def _look_up(
    lead: str, uri: str | None, verifier: Verifier, exclude_uri: str | None
) -> tuple[str, Statement, Answer] | None:
    """The lead's prose, what its last sentence asks for, and the answer."""
    from truenib.index.verify.claim import is_prose, read_open_claim
    from truenib.index.verify.setting import opening_of, walk

    context = prose_of(lead)
    last = deque(walk(context, verifier.companies, opening_of(uri, verifier.companies)), maxlen=1)
    if not last:
        return None
    start, _, setting = last[0]
    if not is_prose(sentence := re.sub(r"\s", " ", context[start:])):
        return None
    claim = read_open_claim(sentence, setting, verifier.companies)
    answer = verifier.answer(claim, exclude_uri)
    return (context, claim.statement, answer) if answer else None


def _opening(statement: Statement, figure: Figure, context: str) -> str | None:
    """What must stand before the figure for the sentence to be true. None if nothing would make it so."""
    # Accounts print a cost or a payment as negative; prose does not.
    can_be_negative = (
        statement.role is Role.CHANGE or figure.unit == PERCENT or (statement.measure and statement.measure.has_sign)
    )
    if (
        figure.negative
        and can_be_negative
        and not statement.loss
        and not (statement.role is Role.CHANGE and statement.direction)
    ):
        return "-"
    hedged = re.search(r"(?:than|over|under|least|above|below|about|around|nearly|ly|additional|\ban?) $", context)
    return "" if hedged else _BOUNDS.get(figure.bound, "")


def _style(context: str, figure: Figure) -> Style | None:
    models = (example for example in reversed(find_figures(context)) if can_be_model(example, figure))
    return next(filter(None, (style_of(example, context) for example in models)), None)
