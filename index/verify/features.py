"""What the ranker is told of a claim and a candidate, apart from their words."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from truenib.index.language.attribution import Origin
from truenib.index.language.figure import PERCENT, POINTS, is_currency
from truenib.index.language.intervals import locate
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.language.statement import Statement
from truenib.index.verify.claim import Claim
from truenib.index.verify.constraints import Conflict, Constraints
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.segments import Segment
from truenib.index.verify.timing import Fit, Timing
from truenib.index.verify.wording import Zone


def claim_features(claim: Claim, constraints: Constraints) -> list[float]:
    statement, figure = claim.statement, claim.statement.figure
    return [
        claim.is_open,
        figure.is_money,
        figure.unit == PERCENT,
        figure.unit == POINTS,
        *(statement.role is role for role in Role),
        statement.scenario is Scenario.ACTUAL,
        statement.scenario is Scenario.FORECAST,
        statement.against_plan,
        statement.continues,
        statement.negated,
        bool(statement.qualifiers),
        bool(constraints.measure),
        bool(figure.range_end),
        statement.trail[:1] == ("of",),
        statement.trail[:1] in (("a",), ("per",), ("an",), ("each",)),
        *(statement.lead[:1] == (word,) for word in ("or", "of", "to", "at", "(")),
        not statement.previous,
        bool(claim.stranger),
        claim.may_be_a_part,
        bool(claim.setting.discussed),
    ]


def fit_features(fit: Fit | Conflict) -> list[float]:
    kept = fit if isinstance(fit, Fit) else None
    return [
        *(fit is conflict for conflict in Conflict),
        *(bool(kept and kept.timing is timing) for timing in Timing),
        *(bool(kept and kept.origin is origin) for origin in Origin),
        bool(kept and not kept.is_first_choice),
        bool(kept and not kept.is_its_first),
    ]


def key_features(claim: Claim, evidence: Evidence, constraints: Constraints) -> list[float]:
    statement, reading = claim.statement, evidence.reading
    key, figure = reading.key, statement.figure
    mine = constraints.measure.name if constraints.measure else ""
    is_money = is_currency(reading.unit)
    return [
        bool(reading.span),
        is_money,
        reading.unit == PERCENT,
        not claim.is_open and is_money != figure.is_money,
        is_money and figure.is_money and not figure.is_in(reading.unit),
        bool(mine) and mine == key.measure,
        bool(mine) and mine == key.measure and not key.narrowed and not statement.qualifiers,
        bool(mine and key.measure) and mine != key.measure,
        bool(key.measure),
        key.narrowed,
        *(key.kind == kind for kind in ("flow", "balance")),
        not statement.scenario & key.scenario,
        key.scenario is not Scenario.ACTUAL,
        key.is_change,
        key.is_change != (statement.role is Role.CHANGE),
        key.against_plan != statement.against_plan,
        key.adjusted != statement.adjusted,
        key.per_share != statement.per_share,
        key.per_share,
        key.range_end != figure.range_end,
        key.in_series,
        key.is_latest,
        key.is_record,
        key.origin is Origin.OWN,
        key.origin >= Origin.PARAGRAPH,
        len(key.intervals) > 1,
        bool(key.intervals and key.intervals[0].to_date),
        min(len(reading.rows), 4) / 4,
        bool(key.bound),
    ]


def sentence_features(mine: Statement, theirs: Statement | None) -> list[float]:
    if theirs is None:
        return [0] * 10
    return [
        mine.lead[:1] == theirs.lead[:1],
        mine.lead[:2] == theirs.lead[:2],
        mine.trail[:1] == theirs.trail[:1],
        mine.trail == theirs.trail,
        mine.role is theirs.role,
        theirs.role is Role.BASE,
        mine.negated != theirs.negated,
        theirs.continues,
        not theirs.previous,
        mine.phrase == theirs.phrase,
    ]


def source_features(claim: Claim, evidence: Evidence) -> list[float]:
    document, key = evidence.hit.document, evidence.reading.key
    now = next(iter(locate(claim.setting.periods[:1], key.calendar)), None)
    lag = now.last - key.issued.last if now and key.issued and now.has_year and key.issued.has_year else None
    known = claim.company.documents if claim.company else ()
    return [
        *((lag == 0, 0 < lag < 3, lag >= 3, lag < 0) if lag is not None else [0] * 4),
        bool(known and document.id not in known and document.names),
    ]


def meaning_features(mine: list[Segment], statement: Statement, members: list[list[Segment]]) -> np.ndarray:
    """Cosines between whole phrases, and how far each falls short of the best candidate's."""

    def unit(vector: np.ndarray) -> np.ndarray:
        return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), np.float32)

    def mean(segments: list[Segment], *zones: Zone) -> np.ndarray:
        return unit(sum((s.focus for s in segments if s.zone in zones), np.zeros_like(mine[0].focus)))

    own = mine[0]
    closeness = np.array([statement.closeness.get(word.term, 0.3) ** 2 for word in own.words], np.float32)
    asked = np.array([own.focus, unit(closeness @ own.vectors), mean(mine, Zone.PREVIOUS, Zone.HEADING)])
    rows, columns = (Zone.ROW, Zone.FIRST_ROW, Zone.OTHER_ROW, Zone.SENTENCE), (Zone.COLUMN, Zone.UPPER_COLUMN)
    given = np.array([[mean(one, *rows), mean(one, *columns), mean(one, *rows, *columns)] for one in members])
    cosines = 2 * (given @ asked.T).reshape(len(members), -1)
    return np.concatenate([cosines, cosines - cosines.max(axis=0)], axis=1)


class Totals:
    """The whole is not always labelled as such. But it is the largest, and in a table half the sum of its line."""

    def __init__(self, found: list[Evidence]) -> None:
        self._columns: dict[object, list[Evidence]] = defaultdict(list)
        self._rows: dict[object, list[Evidence]] = defaultdict(list)
        for evidence in found:
            column, row = evidence.lines
            self._columns[column].append(evidence)
            self._rows[row].append(evidence)

    def features(self, evidence: Evidence) -> list[float]:
        (column, row), size, features = evidence.lines, abs(evidence.reading.value), []
        for line in (self._columns[column], self._rows[row]):
            sizes, places = [abs(e.reading.value) for e in line], [e.hit.id for e in line]
            features += [
                len(sizes) > 2 and abs(sum(sizes) - 2 * size) <= len(sizes) * evidence.reading.step,
                len(sizes) > 1 and size >= 0.97 * max(sizes),
                len(sizes) > 1 and evidence.hit.id == max(places),
                len(sizes) > 1 and evidence.hit.id == min(places),
                len(sizes) > 1,
                min(len(set(sizes)), 8) / 8,
            ]
        return features
