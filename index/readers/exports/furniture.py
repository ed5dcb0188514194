"""The rows among records that only belong to the page: repeated headers, page numbers and footers."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from truenib.index.readers.exports.extents import Extent
from truenib.index.readers.exports.grid import Grid, Mask


def furniture_of(grid: Grid, extent: Extent, has_value: Mask) -> Mask:
    """`has_value` marks the rows of the body with a number or a date in a column of them."""
    widths = grid.filled(extent.headings)[extent.body]
    usual = float(np.median(widths))
    is_thin = (widths <= usual / 2) | (widths == 1) & (usual > 1)
    is_aside = is_thin & ~has_value
    found: Mask = extent.is_repeat | (widths == 0) | (is_aside & (widths == 1) & (usual > 2))
    for place in np.flatnonzero(extent.is_repeat).tolist():
        _mark_run(found, is_aside, range(place - 1, -1, -1))
    after_gap = grid.after_gap[extent.body]
    end = _end_of_records(widths < 0.7 * usual, after_gap, extent.is_repeat)
    found[end:] = True
    # With two columns, a lone name may as well be a record whose value is missing.
    _mark_run(found, is_aside if usual > 2 else found, range(end - 1, -1, -1))
    return found


def _mark_run(found: Mask, is_aside: Mask, places: Iterable[int]) -> None:
    for place in places:
        if not is_aside[place]:
            return
        found[place] = True


def _end_of_records(is_short: Mask, after_gap: Mask, is_repeat: Mask) -> int:
    """Short rows that an empty one sets apart from the last record are a footer or a summary."""
    full = np.flatnonzero(~is_short & ~is_repeat)
    start = int(full[-1]) + 1 if len(full) else 0
    gaps = np.flatnonzero(after_gap[start:])
    return start + int(gaps[0]) if len(gaps) else len(is_short)
