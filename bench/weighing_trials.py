"""Runs labelled claims through the resolver as far as its hypotheses, each with its figure blanked out."""

from __future__ import annotations

import re
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote

from ranker_cases import Collection, Labelled
from ranker_examples import segments

from truenib.index.language.figure import Figure
from truenib.index.verify import ranker
from truenib.index.verify.arithmetic.editions import in_last_edition
from truenib.index.verify.claim import Claim, read_claims
from truenib.index.verify.decision import decide
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.finding import Ties
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.resolution import Resolution
from truenib.index.verify.resolver import Resolver, hypotheses
from truenib.index.verify.setting import Setting, walk
from truenib.index.verify.weighing import with_context
from truenib.server.assistant.library import Library

FOLDS = 4


@dataclass
class Trial:
    genre: str
    group: str
    kind: str  # stated, derived or absent
    text: str
    right: Figure
    slip: Figure | None
    found: list[Hypothesis]
    looked_up: dict[Figure | None, Resolution]  # by what is written
    earlier: dict[Evidence, Evidence | None]


def fold_of(group: str) -> int:
    return zlib.crc32(group.encode()) % FOLDS


def trials_of(collection: Collection, home: Path) -> Iterator[Trial]:
    """Each is ranked by the one network that was not fitted on it."""
    library, networks = Library(home), ranker._networks()
    library.add([collection.sources])
    resolver = Resolver(library.index, segments())
    documents = library.index.catalog.documents
    files = {unquote(document.uri).rpartition("/")[2]: number for number, document in documents.items()}
    for labelled in collection.cases:
        excluded = frozenset(documents.keys() - {files.get(labelled.file)} if collection.one_file_at_a_time else ())
        with patch.object(ranker, "_networks", lambda labelled=labelled: [networks[fold_of(labelled.group)]]):
            if trial := _trial(collection.genre, labelled, resolver, excluded):
                yield trial


def _trial(genre: str, labelled: Labelled, resolver: Resolver, excluded: frozenset[int]) -> Trial | None:
    case = labelled.case
    blank = re.sub(r"\d[\d,]*(?:\.\d+)?", "xx", case.figure, count=1)
    written = (blank, case.figure, case.slip)
    claim, right, slip = (_claim(case.before, one, case.after, resolver) if one else None for one in written)
    if not claim or not right or right.statement.figure.range_end:
        return None
    inquiry = resolver.inquiry(claim, excluded, Ties())
    found = [replace(one, ranked=one.ranked and replace(one.ranked, candidates=one.ranked.candidates[:1]))
             for one in with_context(claim, hypotheses(inquiry))]  # fmt: skip
    figures = (right.statement.figure, slip and slip.statement.figure)
    return Trial(
        genre,
        labelled.group,
        case.kind,
        f"{case.before[-150:]}⟦{case.figure}|{case.slip}⟧{case.after[:70]}",
        *figures,
        found,
        {written: decide(inquiry.own.ranking, written) for written in (None, *figures)},
        {one.evidence: in_last_edition(claim, inquiry.own.cells, one.evidence) for one in found},
    )


def _claim(before: str, figure: str, after: str, resolver: Resolver) -> Claim | None:
    text = before + figure + after.partition("\n\n")[0]
    sentences = (one for one in walk(text, resolver.companies, Setting()) if one[0] <= len(before))
    start, end, setting = deque(sentences, maxlen=1)[0]
    at, claims = len(before) - start, read_claims(text[start:end].replace("\n", " "), setting, resolver.companies)
    return next(
        (c for c in claims if c.statement.figure.start < at + len(figure) and at < c.statement.figure.end), None
    )
