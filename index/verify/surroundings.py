"""What the sentences before a source's sentence were about. In a passage on a segment, "revenue" is that segment's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.language.attribution import main_period
from truenib.index.language.companies import NOT_NAMES
from truenib.index.language.words import terms_of
from truenib.index.search.fact_index import FactIndex
from truenib.index.verify.claim import name_terms
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.wording import PARTS

_REACH = 8  # sentences
_TURNS_TO = re.compile(
    r"(?:^|\b(?:to|with|at|[Ii]n|[Ff]or|[Oo]ur|[Ww]ithin),? (?:the |our )?)([A-Z][\w&-]+)(?=( [A-Z])?)"
)
_THE_WHOLE = re.compile(
    r"\b(?:consolidated|total company|company-?wide|balance sheet|cash flow|tax rate|per (?:diluted )?share|EPS)\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Surrounding:
    previous: str = ""
    topic: str = ""  # the nearest that names a part of the business, unless a later one is about the whole
    features: tuple[float, ...] = (0.0,) * 7


class Surroundings:
    def __init__(self, index: FactIndex) -> None:
        self._store = index.store
        self._of = lru_cache(maxsize=4096)(self._read)

    def of(self, evidence: Evidence) -> Surrounding:
        hit = evidence.hit
        return self._of(hit.id, hit.document.passages, hit.document.names) if evidence.reading.span else Surrounding()

    def _read(self, passage: int, document: range, names: tuple[str, ...]) -> Surrounding:
        stored = self._store.passages(range(max(document.start, passage - _REACH), passage + 1))[::-1]
        if not stored:  # removed meanwhile
            return Surrounding()
        texts = [
            s.passage.text
            for s in stored
            if s.passage.heading == stored[0].passage.heading and not s.passage.is_tabular
        ]
        on_part = [_names_a_part(text, name_terms(names)) for text in texts]
        part = next((nth for nth in range(1, len(texts)) if on_part[nth]), _REACH + 1)
        whole = next((nth for nth, text in enumerate(texts) if _THE_WHOLE.search(text)), _REACH + 1)
        place = (passage - document.start) / len(document)
        lengths = [main_period(text).months for text in texts]
        year, quarter = (lengths.index(months) if months in lengths else _REACH + 1 for months in (12, 3))
        features = (1 / part if part < whole else 0, part < whole, 1 / (1 + whole), sum(on_part[1:]) / _REACH, place)
        return Surrounding(
            next(iter(texts[1:]), ""),
            texts[part] if part < whole else "",
            (*features, year < quarter, 1 / (1 + quarter)),
        )


def _names_a_part(sentence: str, company: frozenset[str]) -> bool:
    names = (found[1] for found in _TURNS_TO.finditer(sentence) if found.start() or found[2] or found[0] != found[1])
    is_named = any(
        name.lower() not in NOT_NAMES and name.isalpha() and not company.intersection(terms_of(name)) for name in names
    )
    return is_named or not (PARTS - set(terms_of("business unit"))).isdisjoint(terms_of(sentence))
