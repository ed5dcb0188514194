"""Ghost text for a figure. It is copied from a source, so the model has no say in it."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from truenib.index.fact import Fact
from truenib.index.language.cues import Cue, cue_at_end, split_begun_figure
from truenib.index.language.figure import Figure
from truenib.index.language.formatting import Style, can_be_model, spellings, style_of, write
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.verify.finding import Ties
from truenib.server.assistant.evidence import evidence_of
from truenib.server.assistant.library import Library
from truenib.server.assistant.markup import abridged, prose_of

if TYPE_CHECKING:
    from truenib.index.verify.resolver import Resolver

_LOOK_BACK = 3000  # characters; above them, only the headings count
_CUE_LENGTH = 200
_BOUNDS = {  # by the side, and whether the bound itself is allowed
    ("over", False): "more than ",
    ("over", True): "at least ",
    ("under", False): "less than ",
    ("under", True): "up to ",
}


@dataclass(frozen=True, slots=True)
class SourcedFigure:
    text: str  # to insert at the cursor
    fact: Fact


@dataclass(frozen=True, slots=True)
class _Answer:
    figure: Figure
    fact: Fact
    opening: str  # what must stand before it for the sentence to be true: a minus, or "more than"
    style: Style | None
    joint: str
    high_end: Figure | None  # where the source gives a range


def figure_may_follow(before: str) -> bool:
    """Whether the words call for a figure next. It reads no index, so the event loop may ask."""
    return _cue(before) is Cue.STRONG


class FigureCompleter:
    """Blocks, and any thread may call it. `before` is the draft up to the cursor, whole or from a `Lookback`."""

    def __init__(self, library: Library) -> None:
        self._evidence = evidence_of(library)
        self._answer = lru_cache(maxsize=64)(_look_up)

    def complete(
        self,
        before: str,
        uri: str | None,
        expected: bool = False,
        ties: Ties = Ties(),  # noqa: B008 (frozen)
    ) -> SourcedFigure | None:
        """`expected`: the writer asked, or the model foresees a figure, so that a weaker cue will do."""
        if _cue(before) < (Cue.WEAK if expected else Cue.STRONG):
            return None
        resolver = self._evidence.resolver()
        if resolver.is_empty:
            return None
        lead, begun, space = _lead(before)
        if not (answer := self._answer(lead + space, uri, resolver, ties)):
            return None
        ending = answer.joint + write(answer.high_end, answer.style) if answer.high_end else ""
        for spelling in spellings(answer.figure, answer.style):
            whole = f"{answer.opening if not begun or answer.opening == '-' else ''}{spelling}{ending}"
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


def _look_up(lead: str, uri: str | None, resolver: Resolver, ties: Ties) -> _Answer | None:
    from truenib.index.verify.agreement import is_negative
    from truenib.index.verify.arithmetic.working import cited
    from truenib.index.verify.claim import is_prose, read_open_claim
    from truenib.index.verify.resolution import Proven
    from truenib.index.verify.setting import opening_of, walk

    context = prose_of(lead)
    last = deque(walk(context, resolver.companies, opening_of(uri, resolver.companies)), maxlen=1)
    if not last:
        return None
    start, _, setting = last[0]
    if not is_prose(sentence := re.sub(r"\s", " ", context[start:])):
        return None
    claim = read_open_claim(sentence, setting, resolver.companies)
    proven = resolver.resolve(claim, resolver.copies.of(context, uri, setting.title, setting.occasion), ties)
    # A filer's "gross margin" may be an amount or a rate, and a change may be either too.
    if not isinstance(proven, Proven) or (proven.inputs[0].expression and claim.statement.role is Role.CHANGE):
        return None
    statement, source = claim.statement, proven.inputs[0]
    if source.reading.concept and "margin" in " ".join(statement.lead):
        return None
    negative = is_negative(claim, source, proven.value)
    if statement.direction * proven.direction < 0 or (statement.loss and claim.has_sign and negative is False):
        return None  # no figure would make the sentence true
    unsaid = proven.direction < 0 and not statement.direction if statement.role is Role.CHANGE else negative
    hedged = re.search(r"(?:than|over|under|least|above|below|about|around|nearly|ly|additional|\ban?) $", context)
    opening = "-" if unsaid and not statement.loss else "" if hedged else _bound(proven.value)
    others = source.statement.others if source.statement and proven.value.range_end == "low" else ()
    high_end = next((other for other in others if other.start > proven.value.start), None)
    joint = " and " if statement.lead[:1] == ("between",) else " to "
    return _Answer(proven.value, cited(source), opening, _style(context, proven.value), joint, high_end)


def _bound(figure: Figure) -> str:
    return "" if figure.near else _BOUNDS.get((figure.bound, figure.inclusive), "")


def _style(context: str, figure: Figure) -> Style | None:
    models = (example for example in reversed(find_figures(context)) if can_be_model(example, figure))
    return next(filter(None, (style_of(example, context) for example in models)), None)
