"""Which of a sentence's periods each of its figures belongs to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from truenib.index.language.periods import NO_PERIOD, Period
from truenib.index.language.tokens import CONTRASTS, Kind, Token, tokenize

_COMPARING = frozenset({"from", "versus", "vs", "compared", "against", "than", "over", "since", "above", "below"})
_OPENING = 4  # tokens
_ASIDES = frozenset({"due", "driven", "which", "reflecting", "because", "despite", "while", "but", "primarily"})


def main_period(sentence: str) -> Period:
    """The period that a sentence is about, and not one that it compares with."""
    tokens = tokenize(sentence, ())
    return next(
        (tokens[place].period for place in _main_places(tokens) if not tokens[place].period.years_back), NO_PERIOD
    )


def periods_of_figures(tokens: list[Token], places: list[int], is_base: list[bool]) -> list[Period]:
    """A base is the figure compared with: the 3 of "5, up from 3"."""
    main = _main_places(tokens)
    trailing = [_trailing(tokens, place) for place in places]
    of_bases = {place for place, base in zip(trailing, is_base, strict=True) if base}
    main = [place for place in main if place not in of_bases]
    general = tokens[main[0]].period if main else NO_PERIOD
    listed = _listed(tokens, places)
    periods: list[Period] = []
    current = NO_PERIOD
    for nth, place in enumerate(places):
        contrast = max((p for p in range(place) if tokens[p].word in CONTRASTS), default=-1)
        if nth == 0 or contrast > places[nth - 1]:  # only a period that opens the sentence holds for all of it
            current = general if main and main[0] <= _OPENING else NO_PERIOD
        earlier = [p for p in main if contrast < p < place and p not in trailing]
        aside = next((p for p in range(place, len(tokens)) if tokens[p].word in _ASIDES), len(tokens))
        later = [p for p in main if place < p < aside]
        own = trailing[nth]
        if place in listed:
            period = listed[place]
        elif own is not None:
            period = _completed(tokens[own].period, current or general)
        elif is_base[nth]:
            period = _before(current or general)
        elif earlier and (nth == 0 or earlier[-1] > places[nth - 1]):
            period = _completed(tokens[earlier[-1]].period, general)
        else:
            period = current or (tokens[later[0]].period if later else NO_PERIOD)
        if not is_base[nth]:
            current = period
        periods.append(period)
    return periods


def _main_places(tokens: list[Token]) -> list[int]:
    return [
        place for place, token in enumerate(tokens) if token.kind is Kind.PERIOD and not _is_compared(tokens, place)
    ]


def _is_compared(tokens: list[Token], place: int) -> bool:
    for token in tokens[max(0, place - 6) : place][::-1]:
        if token.word in _COMPARING:
            return token is not tokens[0] or token.word != "over"
        if token.kind is not Kind.FILLER and token.word not in ("with", "comparable", "corresponding", "reported"):
            return False
    return False


def _trailing(tokens: list[Token], place: int) -> int | None:
    """The period straight after a figure, as in "$5 million of revenue in 2023"."""
    for later in range(place + 1, min(place + 9, len(tokens))):
        token = tokens[later]
        if token.kind is Kind.PERIOD:
            return later
        ends = token.kind is Kind.BOUNDARY and not (token.word == "(" and later == place + 1)
        if ends or token.figure or token.word in _COMPARING or token.word in _ASIDES:
            break
    return None


def paired_lists(tokens: list[Token], kind: Kind, places: list[int]) -> Iterator[tuple[list[int], list[int]]]:
    """The places of each list of figures, after those of the nearest list of as many periods or measures."""
    lists = _runs(tokens, [place for place, token in enumerate(tokens) if token.kind is kind])
    for figures in _runs(tokens, places) if lists else ():
        fitting = [run for run in lists if len(run) == len(figures) and (kind is Kind.PERIOD or run[0] < figures[0])]
        if fitting:
            yield min(fitting, key=lambda run: abs(run[0] - figures[0])), figures


def _listed(tokens: list[Token], places: list[int]) -> dict[int, Period]:
    """Pairs off "in 2023 and 2022, $5 and $4, respectively"."""
    paired = {}
    for run, figures in paired_lists(tokens, Kind.PERIOD, places):
        first, last = tokens[run[0]].period, tokens[run[-1]].period
        for figure, place in zip(figures, run, strict=True):
            paired[figure] = _completed(_completed(tokens[place].period, first), last)
    return paired


def _runs(tokens: list[Token], places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for place in places:
        between = {token.word for token in tokens[runs[-1][-1] + 1 : place]} if runs else set()
        if between and between <= {",", "and", "approximately", "the", "adjusted", "diluted", "total"}:
            runs[-1].append(place)
        else:
            runs.append([place])
    return [run for run in runs if len(run) > 1]


def _completed(period: Period, model: Period) -> Period:
    """After "the third quarter of 2023", both "2022" and "a year earlier" are that quarter of 2022."""
    if period.year and period == Period(period.year):
        return replace(model, year=period.year, years_back=0, quarters_back=0)
    return period.within(model)


def _before(period: Period) -> Period:
    return replace(period, year=period.year - 1) if period.year else replace(period, years_back=1)
