"""Runs labelled claims through the product as far as the ranker, and marks the right candidates."""

from __future__ import annotations

import random
import shutil
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from ranker_cases import Collection, Labelled
from ranker_look_alikes import look_alikes

from truenib.index.language.figure import PERCENT, POINTS, Figure
from truenib.index.language.quantities import find_figures
from truenib.index.verify import agreement
from truenib.index.verify.claim import Claim, read_claims, read_open_claim
from truenib.index.verify.comparison import Comparer
from truenib.index.verify.constraints import Constraints
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.retrieval import Retriever
from truenib.index.verify.segments import Segments
from truenib.index.verify.setting import Setting, walk
from truenib.index.verify.shortlist import Candidate
from truenib.index.verify.timing import Fit
from truenib.model.encoders.word_encoder import WordEncoder
from truenib.server.assistant.library import Library

_SCALES = (1e-2, 1, 1e3, 1e5, 1e6, 1e7, 1e9)


@dataclass
class Example:
    genre: str
    group: str
    kind: str  # stated, derived, absent, or withheld: stated, but with its source taken away
    text: str
    is_open: bool
    right: Figure | None  # None if the figure was not even found
    slip: Figure | None
    candidates: list[Candidate]
    look_alikes: list[Evidence]
    arrays: dict[str, np.ndarray]
    gold: np.ndarray  # over the candidates
    lost: str = ""  # why a stated figure's source is not among them
    is_plain: bool = False

    @property
    def is_absent(self) -> bool:
        return self.kind in ("absent", "withheld")


def bears_out(evidence: Evidence, figure: Figure) -> bool:
    reading = evidence.reading
    is_near = abs(abs(reading.value) - figure.value) <= figure.value / 2 + figure.step
    is_alike = (reading.unit in (PERCENT, POINTS)) == (figure.unit in (PERCENT, POINTS))
    return is_near and is_alike and agreement.bears_out(evidence.figure, figure)


class _Withholding(Retriever):
    hidden = staticmethod(lambda evidence: False)

    def evidence(self, claim, excluded):
        return [evidence for evidence in super().evidence(claim, excluded) if not self.hidden(evidence)]


@cache
def segments() -> Segments:
    return Segments(WordEncoder(print))


def examples_of(collection: Collection, home: Path, part: slice = slice(None)) -> Iterator[Example]:
    shutil.rmtree(home, ignore_errors=True)
    library = Library(home)
    library.add([collection.sources])
    comparer = Comparer(library.index, segments())
    comparer.retriever = _Withholding(library.index)
    documents = library.index.catalog.documents
    files = {unquote(document.uri).rpartition("/")[2]: number for number, document in documents.items()}
    if collection.look_alikes:
        everything = comparer.retriever.read([number for one in documents.values() for number in one.passages])
        group = collection.cases[0].group
        for case, source in look_alikes(everything, collection.look_alikes, random.Random(group)):
            about = library.index.company_of(source.hit.document) if collection.genre != "office" else None
            labelled = Labelled(replace(case, printed=source.reading.value), group)
            yield from _examples("plain", labelled, comparer, library, frozenset(), everything, about)
    for labelled in collection.cases[part]:
        own = files.get(labelled.file)
        excluded = frozenset(documents.keys() - {own}) if collection.one_file_at_a_time else frozenset()
        searched = [documents[own]] if own else documents.values()
        everything = comparer.retriever.read([passage for document in searched for passage in document.passages])
        everything = [evidence for evidence in everything if evidence.hit.passage.text not in labelled.hidden]
        about = library.index.company_of(documents[own]) if own and collection.one_file_at_a_time else None
        yield from _examples(collection.genre, labelled, comparer, library, excluded, everything, about)


def _examples(genre, labelled: Labelled, comparer, library, excluded, everything, about) -> Iterator[Example]:
    case, companies = labelled.case, library.index.companies
    chance = random.Random(case.before)
    claim, opened = _claims(case.before, case.figure, case.after, companies)
    if about:
        claim, opened = (one and replace(one, company=about) for one in (claim, opened))
    text = f"{case.before[-150:]}⟦{case.figure}|{case.slip}⟧{case.after[:70]}"
    if claim is None:
        yield Example(
            genre, labelled.group, case.kind, text, False, None, None, [], [], {}, np.zeros(0), "not a figure"
        )
        return
    right, kind = claim.statement.figure, case.kind
    gold = [e for e in everything if _is_source(e, labelled, right)] if kind == "stated" else []
    if (
        labelled.sheet and case.printed is None
    ):  # these have no labels but their digits, which in a short figure often agree by chance
        others = [f for f in claim.statement.others if f.value > 9 * f.step]
        found = [any(_is_source(e, labelled, f) for e in everything) for f in others]
        is_from_table = right.value > 300 * right.step or (
            sum(found) >= 0.6 * len(found) and right.value > 9 * right.step
        )
        if not gold and not any(bears_out(evidence, right) for evidence in everything):
            if chance.random() < 0.5:
                return
            kind = "derived"
        elif not (0 < len(gold) < 6 and is_from_table):
            return
    slip = _slip(case, gold, everything, right, chance)
    variants = [(claim, kind, None)]
    if opened and chance.random() < 0.4:
        variants.append((opened, kind, None))
    if gold and chance.random() < {"office": 0.08, "calls": 0.25, "statistics": 0.2}.get(genre, 0.2):
        variants.append(
            (opened if opened and chance.random() < 0.3 else claim, "withheld", _withholding(gold, right, chance))
        )
    for one, kind, hidden in variants:
        comparer.retriever.hidden = lambda e, hidden=hidden: (
            e.hit.passage.text in labelled.hidden or bool(hidden and hidden(e))
        )
        comparison = comparer.compare(one, excluded)
        is_gold = [
            isinstance(c.fit, Fit)
            and kind in ("stated", "derived")
            and (
                c.evidence in gold
                or (not labelled.sheet and right.value > 50 * right.step and bears_out(c.evidence, right))
            )
            for c in comparison.candidates
        ]
        lost = _why_lost(one, gold, comparison.found, comparer) if kind == "stated" and not any(is_gold) else ""
        alike = [e for e in comparison.found if any(f and bears_out(e, f) for f in (right, slip))][:12]
        likely = {candidate.evidence.series for candidate in comparison.candidates[:3]} if one.is_open else ()
        alike += [e for e in comparison.found if likely and not e.reading.span and e.series in likely]
        arrays = {name: array.astype(np.float16) for name, array in comparison.arrays.items()}
        yield Example(
            genre,
            labelled.group,
            kind,
            text,
            one.is_open,
            right,
            slip,
            comparison.candidates,
            alike,
            arrays,
            np.array(is_gold, bool),
            lost,
            one.is_plain,
        )


def _claims(before: str, figure: str, after: str, companies) -> tuple[Claim | None, Claim | None]:
    """The claim as written, and as it stands just before the figure is typed."""
    text = before + figure + after.partition("\n\n")[0]
    start, end, setting = deque((s for s in walk(text, companies, Setting()) if s[0] <= len(before)), maxlen=1)[0]
    at = len(before) - start
    claims = read_claims(text[start:end].replace("\n", " "), setting, companies)
    claim = next(
        (c for c in claims if c.statement.figure.start < at + len(figure) and at < c.statement.figure.end), None
    )
    lead = before[start:]
    return claim, read_open_claim(lead, setting, companies) if len(lead.split()) > 2 else None


def _is_source(evidence: Evidence, labelled: Labelled, right: Figure) -> bool:
    reading, printed = evidence.reading, labelled.case.printed
    if labelled.sheet and not (reading.cell or "").startswith(f"'{labelled.sheet}'!"):
        return False
    if printed is None:
        return bears_out(evidence, right)
    size = abs(reading.value)
    return (
        any(abs(size - printed * scale) < 1e-6 * max(size, 1) for scale in _SCALES)
        and abs(size - right.value) <= 0.3 * size
    )


def _slip(case, gold, everything, right: Figure, chance: random.Random) -> Figure | None:
    """As given, or else another cell of the same row or column."""
    if case.slip:
        text = case.before[-30:] + case.slip + case.after[:30]
        return next((f for f in find_figures(text) if f.end > len(case.before[-30:])), None)
    source = gold[0].reading if gold else None
    near = [
        e for e in everything
        if (e.reading.unit == "%") == (right.unit == "%") and e.reading.value and right.excludes(abs(e.reading.value))
        and (not source or e.reading.table == source.table)
        and (not source or e.reading.rows == source.rows or e.reading.columns == source.columns)
    ]  # fmt: skip
    if not near:
        return None
    step = (
        right.step
        if right.step < (size := abs(chance.choice(near).reading.value)) / 5
        else 10 ** np.floor(np.log10(size) - 1)
    )
    return replace(right, value=round(size / step) * step, step=step, bound="", near=False)


def _withholding(gold: list[Evidence], right: Figure, chance: random.Random):
    """Takes away the source's sentence, its row or its whole table, and whatever else gives the figure."""
    passages = {evidence.hit.id for evidence in gold}
    tables = {(e.hit.document.id, e.reading.table) for e in gold if not e.reading.span} if chance.random() < 0.4 else ()
    return lambda e: e.hit.id in passages or (e.hit.document.id, e.reading.table) in tables or bears_out(e, right)


def _why_lost(claim: Claim, gold: list[Evidence], found: list[Evidence], comparer: Comparer) -> str:
    if not gold:
        return "no reading"
    constraints, source = Constraints(claim, comparer.retriever.calendar), gold[0]
    fits = [constraints.check(evidence.reading) for evidence in gold]
    reading = source.reading
    shown = source.hit.passage.text if reading.span else (reading.captions, reading.rows, reading.columns, reading.unit)
    if any(isinstance(fit, Fit) for fit in fits):
        return f"{'shortlist' if any(evidence in found for evidence in gold) else 'retrieval'}: {shown}"
    named = [
        [(i.first // 12, i.first % 12 + 1, i.months, *i[2:]) for i in side]
        for side in ([i for _, i in constraints.periods.intervals(reading.key)], reading.key.intervals)
    ]
    return f"{fits[0].name}: {shown} {named if fits[0].name == 'PERIOD' else ''}"
