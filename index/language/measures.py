"""The usual names for the common measures of a business, and the XBRL tags that report them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.language.lists import word_lists


@dataclass(frozen=True, slots=True)
class Measure:
    names: tuple[str, ...]  # the first is its usual name
    concepts: tuple[str, ...]  # US GAAP and IFRS tags, the best first
    kind: str  # "flow", "balance" or "ratio"

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def has_sign(self) -> bool:
        """It may turn out a loss or an outflow."""
        return any("loss" in name or "cash flow" in name for name in self.names)


MEASURES = tuple(
    Measure(tuple(entry["names"]), tuple(entry.get("concepts", ())), entry["kind"])
    for entry in word_lists("measures")["measure"]
)
_BY_CONCEPT = {concept: measure for measure in MEASURES for concept in measure.concepts}
_WORD = re.compile(r"\w+(?:&\w+)?|&")


@dataclass(frozen=True, slots=True)
class MeasureMention:
    start: int
    end: int
    measure: Measure


def _key(word: str) -> str:
    word = word.lower()
    return word if word in ("sales", "earnings", "comps", "payables", "receivables") else word.removesuffix("s")


_BY_NAME = {
    tuple(map(_key, _WORD.findall(spelling))): measure
    for measure in MEASURES
    for name in measure.names
    for spelling in (name, name.replace("-", ""))
}
_FIRST_WORDS = {name[0] for name in _BY_NAME}
_LONGEST_NAME = max(map(len, _BY_NAME))


@lru_cache(maxsize=4096)
def find_measures(text: str) -> tuple[MeasureMention, ...]:
    """Takes the longest name at each place, so that "cost of sales" is not "sales"."""
    words = list(_WORD.finditer(text))
    keys = [_key(word[0]) for word in words]
    found: list[MeasureMention] = []
    for first, word in enumerate(words):
        if keys[first] not in _FIRST_WORDS or (found and word.start() < found[-1].end):
            continue
        for last in range(min(len(words), first + _LONGEST_NAME), first, -1):
            if measure := _BY_NAME.get(tuple(keys[first:last])):
                found.append(MeasureMention(word.start(), words[last - 1].end(), measure))
                break
    return tuple(found)


def measure_of_concept(concept: str) -> Measure | None:
    return _BY_CONCEPT.get(concept.rpartition(":")[2])


def measure_named(name: str) -> Measure:
    return _BY_NAME[tuple(map(_key, _WORD.findall(name)))]


REVENUE, NET_INCOME, EARNINGS_PER_SHARE = map(measure_named, ("revenue", "net income", "earnings per share"))
