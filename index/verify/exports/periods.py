"""Which of an export's rows a claim's period takes in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from truenib.index.facts.export import Days
from truenib.index.facts.key import Key
from truenib.index.language.attribution import Origin
from truenib.index.language.intervals import Interval, aligned, name_of
from truenib.index.verify.exports.records import Records, Timeline
from truenib.index.verify.exports.words import RowWords
from truenib.index.verify.timing import Periods


class Span(NamedTuple):
    timeline: Timeline | None
    interval: Interval | None  # None for all the rows
    is_likeliest: bool


def spans_of(records: Records, periods: Periods, words: RowWords) -> Iterator[Span]:
    asked = periods.intervals(
        Key((Interval(0, 0),), calendar=records.calendar, kind="" if records.is_snapshot else "flow")
    )[:3]
    timelines = _timelines(records, words)
    is_own = bool(asked) and asked[0][0] <= Origin.IMPLIED
    if not timelines:
        issued = records.issued
        is_then = not asked or not issued or any(_is_of(issued, one, records) for _, one in asked[: 2 if is_own else 3])
        if is_then and (issued or not is_own or asked[0][1].point):
            yield Span(None, None, bool(issued or not asked or records.is_snapshot))
        return
    names_a_later_step = any(words.claim.sentence[: one.end].endswith("ed") for one in words.mentions)  # "shipped"
    timeline, is_first = timelines[0], len(timelines) == 1 or not (records.is_snapshot or names_a_later_step)
    for origin, interval in asked:
        interval = aligned(interval, timeline.span) if timeline.span.months <= 12 else interval
        is_listed = records.is_snapshot and interval.first <= timeline.span.last and not interval.day
        if not interval.point and (timeline.covers(interval) or is_listed) and (origin <= Origin.IMPLIED) == is_own:
            yield Span(
                timeline, interval, is_first and not (origin is Origin.PARAGRAPH and interval[:2] != asked[-1][1][:2])
            )
            is_first = False
    is_about_then = not (asked and asked[-1][1].has_year and abs(asked[-1][1].last - timeline.span.last) > 1)
    is_a_part = any(
        one.months > timeline.span.months or one.first > timeline.span.first for _, one in asked if one.months > 1
    )
    if not is_own and is_about_then and not is_a_part:
        yield Span(timeline, None, not asked)


def _timelines(records: Records, words: RowWords) -> list[Timeline]:
    """A snapshot's dates choose rows only where the words name their column."""
    return words.timelines or ([] if records.is_snapshot else records.timelines)


def _is_of(issued: Interval, asked: Interval, records: Records) -> bool:
    issued = aligned(issued, asked)
    return (
        issued.closes == asked.closes or issued.last == asked.last if records.is_snapshot else issued[:2] == asked[:2]
    )


def gap_in(records: Records, periods: Periods, words: RowWords) -> str:
    """Says so, where the claim's period is there only in part."""
    timeline = next(iter(_timelines(records, words)), None)
    asked = periods.intervals(Key((Interval(0, 0),), calendar=records.calendar, kind="flow"))
    if not (timeline and asked and isinstance(timeline.column, Days)):
        return ""
    interval = aligned(asked[0][1], timeline.span)
    if interval.day or interval.point or timeline.covers(interval) or not timeline.mask(interval).any():
        return ""
    days = timeline.column.days[~np.isnat(timeline.column.days)].astype("datetime64[D]")
    period = name_of(interval, records.calendar)
    return f"{records.document.title} has rows from {days.min()} to {days.max()}, and not for all of {period}."
