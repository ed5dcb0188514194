"""The totals that a table does not print: of all its rows, of the rows that share a label, and of its columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from truenib.index.facts.cells import timeless
from truenib.index.facts.kinds import kind_of
from truenib.index.language.figure import is_currency
from truenib.index.language.measures import find_measures
from truenib.index.language.words import WORD
from truenib.index.verify.arithmetic.expression import calculate
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.grids.additivity import is_amount
from truenib.index.verify.grids.grid import Grid, Labels, adds_up, names_a_total

TOTAL = "Total"
_MOST_GROUPS, _MOST_ROWS = 12, 60
_LONGEST_LIST = 15  # rows; a longer table without a total often breaks one whole down in several ways


def unprinted_totals(grid: Grid) -> list[Evidence]:
    if grid.repeats_labels or len(grid.rows) > _MOST_ROWS or grid.cells[0].reading.key.is_record:
        return []
    groups = _groups(grid)
    return [*(total for column in grid.columns.values() for total in _down(column, groups, grid)), *_across(grid)]


def sum_of(cells: Sequence[Evidence], rows: Labels, columns: Labels, are_named: bool = False) -> Evidence | None:
    """Only of amounts of one kind, for one period and scenario."""
    keys = {(one.period, one.reading.key.scenario) for one in cells}
    is_mixed = len({one.is_a_result for one in cells}) > 1 or len({one.reading.key.measure for one in cells}) > 1
    if (
        len(keys) > 1
        or (is_mixed and not are_named)
        or not all(is_amount(one) and not one.reading.key.is_change for one in cells)
    ):
        return None
    total = calculate(Operation.SUM, cells)
    key = replace(cells[0].reading.key, intervals=tuple(filter(None, [cells[0].period])))
    return total and replace(total, reading=replace(total.reading, rows=rows, columns=columns, key=key))


def _groups(grid: Grid) -> dict[Labels, list[Labels]]:
    """The rows under each new total's labels."""
    items = [row for row in grid.rows if row not in grid.totals and timeless(" ".join(row))]
    sharing: dict[str, list[Labels]] = defaultdict(list)
    for row in items:
        for label in filter(timeless, row):
            sharing[label].append(row)
    printed = {row for row in grid.totals if not names_a_total(row)} | {row[:-1] for row in grid.totals}
    groups: dict[Labels, list[Labels]] = {
        (label, TOTAL): rows
        for label, rows in sharing.items()
        if len(rows) > 1 and not any(row[-1:] == (label,) for row in printed)
    }
    groups = dict(list(groups.items())[:_MOST_GROUPS])
    has_a_grand_total = any(all(grid.contains(total, row) for row in items) for total in grid.totals)
    if 1 < len(items) <= _LONGEST_LIST and not has_a_grand_total and not any(map(_names_a_measure, items)):
        groups[TOTAL,] = items
    return groups


def _down(column: list[Evidence], groups: dict[Labels, list[Labels]], grid: Grid) -> Iterator[Evidence]:
    by_row = {cell.reading.rows: cell for cell in column}
    for total, parts in grid.members.items():  # the table's own totals show that this column does not add up
        cells = [by_row[row] for row in parts if row in by_row]
        if (
            total in by_row
            and len(cells) == len(parts)
            and abs(by_row[total].reading.value) < max(abs(cell.reading.value) for cell in cells)
        ):
            return
    for labels, rows in groups.items():
        if all(row in by_row for row in rows):
            cells = [by_row[row] for row in rows]
            is_printed = any(adds_up(cells, by_row[row]) for row in grid.totals if row in by_row)
            if (
                not is_printed
                and _are_of_one_kind(cells)
                and (found := sum_of(cells, labels, column[0].reading.columns))
            ):
                yield found


def _are_of_one_kind(cells: list[Evidence]) -> bool:
    """Money is. Counts are only if a heading says what they all count, for hampers and meals do not add up.

    Several labels that open alike, such as "Persons in…", are mostly ways of cutting one population.
    """
    first = cells[0].reading
    is_by_something = any(" by " in caption.lower() for caption in first.captions)
    has_one_label = len({cell.reading.rows[-1] for cell in cells}) == 1
    is_counted_alike = bool(timeless(first.column)) or is_by_something or has_one_label
    overlap = len({cell.reading.rows[-1].split()[0] for cell in cells}) < len(cells) - 1 and not has_one_label
    return is_currency(first.unit) or (is_counted_alike and not overlap)


def _across(grid: Grid) -> Iterator[Evidence]:
    """Where the rows name the measures and the columns name the parts of the business."""
    headings = [column for column in grid.columns if timeless(" ".join(column[-1:]))]
    if any(names_a_total(column) or _names_a_measure(column[-1:]) for column in headings):
        return
    if not any(map(_names_a_measure, grid.rows)) or len(headings) < 2:
        return
    for row, cells in grid.rows.items():
        under: dict[Labels, list[Evidence]] = defaultdict(list)
        for cell in cells:
            if cell.reading.columns in headings:
                under[cell.reading.columns[:-1]].append(cell)
        for above, parts in under.items():
            is_whole = len(parts) == sum(column[:-1] == above for column in headings) > 1
            is_printed = any(adds_up([one for one in parts if one is not end], end) for end in (parts[0], parts[-1]))
            if is_whole and not is_printed and (found := sum_of(parts, row, (*above, TOTAL))):
                yield found


def _names_a_measure(labels: Labels) -> bool:
    text = " ".join(labels[-1:])
    return bool(find_measures(text) or kind_of(None, "", WORD.findall(text.lower())))
