"""Which columns a heading spans. Most formats do not say, so the headings below it have to."""

from __future__ import annotations

from collections.abc import Iterator

from truenib.index.readers.blocks import Cell, Layout
from truenib.index.readers.tables.columns import Column
from truenib.index.readers.tables.parts import overlap
from truenib.index.readers.tables.values import is_period, mentions_period, year_of

Group = list[int]  # neighbouring columns under one heading


def spans_of(cells: list[Cell], columns: list[Column], layout: Layout) -> list[Group] | None:
    """For each heading of one row. None if there is no telling."""
    fitting = [groups for groups in _groupings(columns) if len(groups) == len(cells)]
    if layout is Layout.RAGGED:
        return fitting[0] if fitting else None
    covered = [[n for n, column in enumerate(columns) if overlap(cell, column.extent) > 0] for cell in cells]
    if layout is Layout.GRID and any(len(group) > 1 for group in covered):
        return covered  # merged cells say it themselves
    if layout is Layout.GRID and (reaching := _reaching_right(cells, covered, columns)):
        return reaching
    nearest = [
        group or [max(range(len(columns)), key=lambda n: overlap(cell, columns[n].extent))]
        for cell, group in zip(cells, covered, strict=True)
    ]
    if layout is Layout.DRAWN and len(cells) == 1 and _is_centred_over(cells[0], columns):
        return [list(range(len(columns)))]
    below = [column.heading for column in columns]
    # A heading reaches past the columns that it touches only if they need it: they are years, or look alike.
    if len(set(below)) < len(below) or any(map(mentions_period, [*below, *(cell.text for cell in cells)])):
        for groups in fitting:
            inside = all(set(near) & set(group) for near, group in zip(nearest, groups, strict=True))
            if inside and (len(cells) > 1 or _speaks_of_all(cells[0], nearest[0], below)):
                return groups
    return nearest


def _reaching_right(cells: list[Cell], covered: list[Group], columns: list[Column]) -> list[Group] | None:
    """In a sheet, a heading that nobody merged stands over the first of its columns."""
    below = [column.heading for column in columns]
    if not cells[0].address or not all(covered) or not all(below) or len(set(below)) == len(below):
        return None
    starts = [group[0] for group in covered]
    groups = _cut_before(starts, len(columns))
    tells_apart = all(len({below[number] for number in group}) == len(group) for group in groups)
    return groups if tells_apart and not set(below[: starts[0]]) & set(below[starts[0] :]) else None


def _is_centred_over(cell: Cell, columns: list[Column]) -> bool:
    """Over an odd number of columns, that could as well be the middle one's own heading."""
    left, right = columns[0].extent.left, columns[-1].extent.right
    centred = abs(cell.left + cell.right - left - right) < 0.15 * (right - left)
    return centred and len(columns) % 2 == 0 and all(column.heading for column in columns)


def _speaks_of_all(cell: Cell, touched: Group, below: list[str]) -> bool:
    """Tells "Years ended" from the first word of "Percent / change" and from "Restated"."""
    over_periods = all(is_period(below[number]) for number in touched)
    if year_of(cell.text) and not all(below):  # the end of one wrapped date
        return False
    return mentions_period(cell.text) or (over_periods and "restate" not in cell.text.lower() and len(touched) > 1)


def _groupings(columns: list[Column]) -> Iterator[list[Group]]:
    """The ways in which headings commonly span columns, the likeliest first."""
    count = len(columns)
    lowest = [column.headings[-1] if column.headings else "" for column in columns]
    yield [[number] for number in range(count)]
    if any(lowest):
        yield _cut_at_repeats([column.heading for column in columns])
        yield _cut_at_repeats(lowest)
        yield _cut_at_repeats(lowest, [is_period(text) for text in lowest])
        yield _cut_at_repeats(lowest, [is_period(column.heading) for column in columns])
        yield _cut_before(
            [number for number in range(count) if not number or lowest[number] != lowest[number - 1]], count
        )
    else:
        # An amount and its percentage often share one heading.
        yield _cut_before([n for n, column in enumerate(columns) if not n or not column.holds_percentages], count)
    yield [list(range(count))]


def _cut_at_repeats(headings: list[str], kinds: list[bool] | None = None) -> list[Group]:
    """Makes two groups of "2023 2022 2023 2022" and, given `kinds`, of "2023 2022 Amount Percent"."""
    starts = [0]
    for number in range(1, len(headings)):
        repeated = headings[number] != headings[number - 1] and headings[number] in headings[starts[-1] : number]
        if repeated or (kinds and kinds[number] != kinds[number - 1]):
            starts.append(number)
    return _cut_before(starts, len(headings))


def _cut_before(starts: list[int], count: int) -> list[Group]:
    return [list(range(start, end)) for start, end in zip(starts, [*starts[1:], count], strict=True)]
