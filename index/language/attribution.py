"""Which of a sentence's periods each of its figures belongs to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from truenib.index.language.periods import NO_PERIOD, NOW, Period
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import CHANGES, DIFFERENCES, Role
from truenib.index.language.tokens import COMPARING, CONTRASTS, Kind, Token, tokenize, word_class

_ASIDES = word_class("asides")
_AGAINST = COMPARING | {"above", "below", "since", "beat", "beating", "behind", "ahead"}
_YEAR_BEFORE, _PREVIOUS, _SO_FAR = Period(years_back=1), Period(previous=True), Period(to_date=True)
_LONGEST_TRAIL = 12  # tokens


class Origin(IntEnum):
    """Where a figure's period comes from, the surest first."""

    OWN = auto()  # it stands beside the figure
    SENTENCE = auto()
    IMPLIED = auto()  # "up from 3" is a year earlier, or a period earlier
    PARAGRAPH = auto()
    HEADING = auto()


class Dating(NamedTuple):
    origin: Origin
    periods: tuple[Period, ...] = ()  # each is read within those before it, and the first within the headings'


UNDATED = Dating(Origin.PARAGRAPH)


@lru_cache(maxsize=16384)
def main_period(sentence: str) -> Period:
    """The period that a sentence is about, and not one that it compares with."""
    tokens = tokenize(sentence, find_figures(sentence))
    figures = [place for place, token in enumerate(tokens) if token.figure]
    main = [place for place in _mentions(tokens) if not _is_compared(tokens, place) and tokens[place].period != NOW]
    trailing = {_trailing(tokens, place, Role.LEVEL) for place in figures[1:] if tokens[place - 1].word != "to"}
    own = (place for place in main if place not in trailing and not _comparative_after(tokens, place))
    return next((tokens[place].period for place in own), NO_PERIOD)


def datings_of(tokens: list[Token], places: list[int], roles: Sequence[Role]) -> list[tuple[Dating, ...]]:
    """For each figure, what its period may be, the likeliest first. A base of another scenario counts as a level."""
    mentions, listed = _mentions(tokens), _listed(tokens, places)
    trailing = [_trailing(tokens, place, role) for place, role in zip(places, roles, strict=True)]
    bracketed = {figure: place for place in mentions if (figure := _comparative_after(tokens, place))}
    free = [p for p in mentions if p not in (*trailing, *bracketed.values()) and not _is_compared(tokens, p)]
    own = [
        listed.get(place)
        or _joined(tokens, places)
        or _own(tokens, [p for p in mentions if p not in trailing], after, place, trail, role)
        for after, place, trail, role in zip([-1, *places], places, trailing, roles, strict=False)
    ]
    opening = tokens[free[0]].period if free and free[0] < places[0] else NO_PERIOD
    found: list[tuple[Dating, ...]] = []
    for nth, place in enumerate(places):
        levels = [n for n in range(len(places)) if own[n] and roles[n] is not Role.BASE and n != nth]
        levels = [n for n in levels if places[n] not in bracketed]
        earlier = next((own[n] for n in reversed(levels) if n < nth), NO_PERIOD)
        aside = next((p for p in range(place, len(tokens)) if tokens[p].word in _ASIDES), len(tokens))
        later = next((own[n] for n in levels if n > nth and places[n] < aside), NO_PERIOD)
        later = later or next((tokens[p].period for p in free if place < p < aside), NO_PERIOD)
        shared = earlier or opening or (later if not later.is_relative or roles[nth] is Role.CHANGE else NO_PERIOD)
        if own[nth]:
            datings = _named(
                own[nth], shared if shared != own[nth] else NO_PERIOD, Role.BASE if place in bracketed else roles[nth]
            )
        elif roles[nth] is Role.BASE:
            compared = [tokens[p].period for p in mentions if _is_compared(tokens, p) and p not in trailing]
            datings = _of_base(shared, compared)
            if "from" not in (token.word for token in tokens[max(0, place - 3) : place]):
                datings += _inherited([], shared, opening, roles[nth])  # "against 36 across the chain"
        else:
            datings = _inherited(tokens[places[nth - 1] if nth else 0 : place], shared, opening, roles[nth])
        found.append((*_so_far(tokens, place), *datings))
    return found


def paired_lists(tokens: list[Token], kind: Kind, places: list[int]) -> Iterator[tuple[list[int], list[int]]]:
    """The places of each list of figures, after those of the nearest list of as many periods or measures."""
    lists = _runs(tokens, [place for place, token in enumerate(tokens) if token.kind is kind and token.period != NOW])
    for figures in _runs(tokens, places) if lists else ():
        fitting = [run for run in lists if len(run) == len(figures) and (kind is Kind.PERIOD or run[0] < figures[0])]
        if fitting:
            yield min(fitting, key=lambda run: abs(run[0] - figures[0])), figures


def _comparative_after(tokens: list[Token], place: int) -> int | None:
    """The place of the figure in "(2025: £4m)", whose period is no other figure's."""
    figure = next((p for p in range(place + 1, min(place + 3, len(tokens))) if tokens[p].word != ":"), None)
    return figure if place and tokens[place - 1].word == "(" and figure and tokens[figure].figure else None


def _own(tokens: list[Token], mentions: list[int], after: int, place: int, trailing: int | None, role: Role) -> Period:
    """The period after the figure, or else the last between it and the figure before."""
    left = [p for p in mentions if after < p < place]
    years_back = next((tokens[p].period.years_back for p in left if not _is_compared(tokens, p)), 0)
    if trailing is not None and years_back and tokens[trailing].period == Period(months=3):
        return Period(months=3, years_back=years_back)  # "last year we sold 500 in the same quarter"
    if trailing is not None and not (left and tokens[trailing].period in (NOW, Period(months=12), Period(months=1))):
        return tokens[trailing].period
    for mention in sorted(left, key=lambda p: (tokens[p].period == NOW, -p)):
        between = tokens[mention + 1 : place]
        words = {token.word for token in between}
        if _is_compared(tokens, mention):
            joined = not any(token.kind is Kind.BOUNDARY for token in between) and not words & {"to", "by", "at"}
            if "when" in words or (joined and role is not Role.CHANGE):
                return tokens[mention].period
        elif role is not Role.BASE and not (words & CONTRASTS and after >= 0):
            return tokens[mention].period
    return NO_PERIOD


def _named(period: Period, main: Period, role: Role) -> list[Dating]:
    if (period.months or 0) > 12 and period.year:  # "rose from 5% to 7% between 2001 and 2015"
        first, last = Period(period.year - (period.months or 0) // 12 + 1), Period(period.year)
        ends = [first] if role is Role.BASE else [period, last] if role is Role.CHANGE else [period, last, first]
        return [Dating(Origin.OWN, (end,)) for end in ends]
    datings = [Dating(Origin.OWN, (main, period))] if main and not main.is_relative else []
    if period == Period(period.year) and (role is Role.BASE or main.month) and main.months != 12 and not main.split:
        datings.insert(0, Dating(Origin.OWN, (replace(main, year=period.year, years_back=0),)))
    if main.is_relative and period.is_relative:  # "last year, against 5 the year before"
        datings.append(Dating(Origin.OWN, (main, period)))
    return [*datings, Dating(Origin.OWN, (period,))]


def _of_base(main: Period, compared: list[Period]) -> list[Dating]:
    if (main.months or 0) > 12:
        return _named(main, NO_PERIOD, Role.BASE)
    if compared:
        return _named(compared[0], main, Role.BASE)
    return [Dating(Origin.IMPLIED, (main, earlier) if main else (earlier,)) for earlier in (_YEAR_BEFORE, _PREVIOUS)]


def _inherited(lead: list[Token], shared: Period, opening: Period, role: Role) -> list[Dating]:
    if not shared:
        return [UNDATED]
    datings = [dating._replace(origin=Origin.SENTENCE) for dating in _named(shared, NO_PERIOD, role)]
    if opening and opening != shared:
        datings.append(Dating(Origin.SENTENCE, (opening,)))
    elif shared.is_relative or any(token.word in CONTRASTS for token in lead) or not opening:
        datings.append(UNDATED)  # another figure's period may not be this one's
    return datings


def _so_far(tokens: list[Token], place: int) -> list[Dating]:
    """ "So far", "to date" and "since April" mostly mean the year to date, but may mean a project's life."""
    for nth in range(max(0, place - 8), min(len(tokens) - 1, place + 6)):
        first, second = tokens[nth : nth + 2]
        since = first.word == "since" and second.period.month and not second.period.year
        between = tokens[min(nth, place) + 1 : max(nth, place)]
        if since or (first.word, second.word) in (("so", "far"), ("to", "date")):
            return [Dating(Origin.SENTENCE, (_SO_FAR,))] * (not any(t.word in _ASIDES | {","} for t in between))
    return []


def _mentions(tokens: list[Token]) -> list[int]:
    """Not those that only give a cause: "after a wet July"."""
    periods = (place for place, token in enumerate(tokens) if token.kind is Kind.PERIOD)
    return [place for place in periods if not _is_a_cause(tokens, place)]


def _is_a_cause(tokens: list[Token], place: int) -> bool:
    lead = [token.word for token in tokens[max(0, place - 4) : place]]
    opener = next((nth for nth, word in enumerate(lead) if word in ("after", "despite", "following")), None)
    return (
        opener is not None
        and lead[opener + 1 :][:1] in (["a"], ["an"], ["the"])
        and not {"#", "in", "for", ","} & {*lead[opener:]}
    )


def _is_compared(tokens: list[Token], place: int) -> bool:
    for nth in reversed(range(max(0, place - 6), place)):
        token = tokens[nth]
        if token.word in ("on", "over"):  # "up 5% on last year", but not "on 30 June"
            after_a_change = any(
                t.kind in (Kind.UP, Kind.DOWN) or t.word in DIFFERENCES | CHANGES for t in tokens[:nth][-4:]
            )
            return nth > 0 and not tokens[place].period.day and after_a_change
        if token.word in _AGAINST:
            is_range = token.word == "from" and (tokens[place].period.months or 0) > (
                12 if tokens[place].period.year else 1
            )
            return not is_range
        if token.kind is not Kind.FILLER and token.word not in ("with", "comparable", "corresponding", "reported"):
            return False
    return False


def _trailing(tokens: list[Token], place: int, role: Role) -> int | None:
    """The period straight after a figure, as in "$5 million of revenue in 2023"."""
    first = _past_per_share(tokens, place)
    for later in range(first, min(first - 1 + _LONGEST_TRAIL, len(tokens))):
        token = tokens[later]
        if token.kind is Kind.PERIOD:
            is_base = _is_compared(tokens, later) or (role is Role.CHANGE and tokens[later - 1].word == "over")
            following = tokens[later + 1 : later + 3]
            labels_next = tokens[later - 1].word == "(" and any(one.figure for one in following)  # "£5k (May: £4k)"
            return None if is_base or labels_next else later
        ends = token.kind is Kind.BOUNDARY and not (token.word == "(" and later == place + 1)
        if (
            ends
            or token.figure
            or token.word in _ASIDES
            or (token.word == "to" and tokens[later + 1 :][:1] and tokens[later + 1].figure)
        ):
            break
    return None


def _past_per_share(tokens: list[Token], place: int) -> int:
    """Both figures of "$5 million, or $0.10 a share, for 2020" are for 2020."""
    shape = ["share" if token.kind is Kind.PER_SHARE else token.word for token in tokens[place + 1 : place + 7]]
    for aside in ([",", "or", "#", "share", ","], ["share", ","]):
        if shape[: len(aside)] == aside and shape[len(aside) :][:1] in (["for"], ["in"], ["@"]):
            return place + 1 + len(aside)
    return place + 1


def _listed(tokens: list[Token], places: list[int]) -> dict[int, Period]:
    """Pairs off "in 2023 and 2022, $5 and $4, respectively"."""
    paired = {}
    for run, figures in paired_lists(tokens, Kind.PERIOD, places):
        first, last = tokens[run[0]].period, tokens[run[-1]].period
        for figure, place in zip(figures, run, strict=True):
            period = tokens[place].period
            if period == Period(period.year):
                period = replace(first, year=period.year)
            paired[figure] = replace(period, year=period.year or last.year)
    return paired


def _joined(tokens: list[Token], places: list[int]) -> Period:
    """One figure for "July and August" is for the two together, unless the words say that it is each one's."""
    runs = _runs(tokens, _mentions(tokens))
    if len(places) > 1 or len(runs) != 1 or any(token.word in ("both", "each", "between") for token in tokens):
        return NO_PERIOD
    periods = [tokens[place].period for place in runs[0]]
    first, last = periods[0], periods[-1]
    months = [period.month or 3 * (period.quarter or 0) for period in periods]
    is_alike = all(p.months == first.months and bool(p.month) == bool(first.month) for p in periods) and all(months)
    follow = all((later - earlier) % 12 == first.months for earlier, later in pairwise(months))
    return (
        replace(last, months=(first.months or 0) * len(periods))
        if is_alike and follow and not first.year
        else NO_PERIOD
    )


def _runs(tokens: list[Token], places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for place in places:
        between = {token.word for token in tokens[runs[-1][-1] + 1 : place]} if runs else set()
        if between and between <= {",", "and", "approximately", "the", "adjusted", "diluted", "total"}:
            runs[-1].append(place)
        else:
            runs.append([place])
    return [run for run in runs if len(run) > 1]
