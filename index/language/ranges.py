"""Two figures that are the ends of a range, as against a change and a level, or a level before and after."""

from __future__ import annotations

import re
from dataclasses import replace

from truenib.index.language.figure import Figure

_JOINT = re.compile(r"\s?[-—]\s?|(?: (?:per|a)(?: diluted)? share)? (?:to|and) ")
_HEDGE = r"(?:(?:about|around|approximately|roughly|nearly|almost|some|just|only|over|under|more than|a further) )*"
_BETWEEN = re.compile(r"between (?:\w+ )?$", re.IGNORECASE)
_FROM = re.compile(r"(?<!range )(?<!ranging )(?<!ranges )(?<!ranged )\bfrom (?:\w+ )?$", re.IGNORECASE)
# What has happened is one number. What is expected ("to grow 5% to 7%") is often two.
_HAS_CHANGED = re.compile(
    r"\b(?:rose|risen|fell|fallen|grew|grown|shrank|(?:in|de)creased|declined|dropped|climbed|jumped|slipped|gained|"
    rf"improved|eased|widened|narrowed|expanded|(?:was|were|is|are|went|edged|,) (?:up|down)) (?:by )?{_HEDGE}$",
    re.IGNORECASE,
)
_CHANGES = re.compile(rf"\b(?:(?:in|de)creas\w+|up|down|by) {_HEDGE}$", re.IGNORECASE)


def as_range(low: Figure, high: Figure, text: str) -> tuple[Figure, Figure]:
    """Marks the ends of "$4.9 to $5.3 billion", and gives each the scale and unit that only the other prints."""
    joint = _JOINT.fullmatch(text, low.end, high.start)
    lead = text[max(0, low.start - 40) : low.start]
    if not joint or (joint[0].endswith(" and ") and not _BETWEEN.search(lead)):
        return low, high
    if low.unit and high.unit and low.unit != high.unit:
        return low, high
    if low.scale == 1 and high.scale != 1 and 0.2 <= low.value * high.scale / (high.value or 1) <= 5:
        low = replace(low, value=low.value * high.scale, step=low.step * high.scale, scale=high.scale)
    if not low.unit and low.scale == high.scale:
        low = replace(low, unit=high.unit, any_dollar=high.any_dollar)
    if not high.unit and low.is_money:
        high = replace(high, unit=low.unit, any_dollar=low.any_dollar)
    if low.unit != high.unit:
        return low, high
    is_far = high.value > 3 * low.value
    if joint[0].endswith(" to ") and (_FROM.search(lead) or _HAS_CHANGED.search(lead)):
        return low, high
    if is_far and (_CHANGES.search(lead) or _HAS_CHANGED.search(lead)):
        return low, high
    return replace(low, range_end="low"), replace(high, range_end="high")
