"""How alike a claim and a source's figure are, as numbers that `match_weights.json` weighs."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from truenib.index.language.figure import PERCENT, POINTS, SHARES, Figure
from truenib.index.language.periods import Period
from truenib.index.language.role import Role
from truenib.index.language.statement import FAR, TAKEN
from truenib.index.language.words import terms_of
from truenib.index.verify.candidates import Candidate
from truenib.index.verify.claim import Claim
from truenib.index.verify.siblings import sibling_features

Features = dict[str, float]
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_ALIKE = 0.6  # the cosine from which two words count as one
_RATIO_WORDS = frozenset(terms_of("margin rate ratio percentage percent yield occupancy return"))
_IN_PERCENT = re.compile(r"\b(?:as a|the) (?:percent|%)", re.IGNORECASE)
_NEARBY = 6  # passages
_UNWEIGHED = 0.3  # keeps a claim of one common word from being wholly explained by it


class Comparison:
    """One claim against a pool of candidates. A word counts for more where few of them have it."""

    def __init__(self, claim: Claim, pool: Sequence[Candidate], embed: Embed) -> None:
        self._claim, self._mine = claim, claim.statement
        self._names = claim.names
        passages = {candidate.hit.id: candidate.statement.closeness for candidate in pool}
        counts = Counter(term for terms in passages.values() for term in terms)
        self._rarity = {
            term: 0.4 + 0.6 * math.log((len(passages) + 2) / (count + 1)) / math.log(len(passages) + 2)
            for term, count in counts.items()
        }
        self._near = {t: self._rarity.get(t, 0.5) * near**2 for t, near in self._mine.closeness.items() if near > FAR}
        self._free = [term for term, near in self._mine.closeness.items() if near > TAKEN]
        telling = [other for other in self._mine.others if other.value > 100 * other.step]
        self._anchored = {c.hit.id for c in pool if any(_equal(c.figure, other) for other in telling)}
        self._others_unsourced = bool(telling) and not self._anchored
        self._synonyms = _synonyms(list(self._mine.closeness), list(counts), embed)
        synonyms = {other for alike in self._synonyms.values() for other, _ in alike}
        self._said = self._mine.closeness.keys() | synonyms | self._names | claim.setting.section

    def features(self, candidate: Candidate, rank: int) -> Features:
        return {
            "bias": 1.0,
            "others_sourced": bool(self._anchored),  # the writer is working from these sources
            "others_unsourced": self._others_unsourced,
            "rank": 1 / (1 + rank),
            "table": candidate.in_table,
            **self._words(candidate),
            **self._subject(candidate),
            **self._time(candidate),
            **self._shape(candidate),
        }

    def _words(self, candidate: Candidate) -> Features:
        mine, theirs = self._mine.closeness, candidate.statement.closeness
        found = {
            term: theirs.get(term) or max((like * theirs.get(other, 0) for other, like in alike), default=0)
            for term, alike in self._synonyms.items()
        }
        phrase, their_phrase = self._mine.phrase - self._names, candidate.statement.phrase - self._names
        total = sum(self._near.values()) + _UNWEIGHED
        close = sum(weight * found[term] for term, weight in self._near.items())
        their_near = {
            term: self._rarity.get(term, 1) * near**2
            for term, near in theirs.items()
            if near > FAR and term not in self._names
        }
        their_total = sum(their_near.values()) + _UNWEIGHED
        explained = sum(weight for term, weight in their_near.items() if mine.get(term, 0) > TAKEN)
        shared = sum(self._rarity.get(term, 1) for term in self._free if term in theirs)
        anywhere = sum(w for term, w in self._near.items() if found[term] or term in candidate.context) / total
        explained_close = sum(weight * mine.get(term, 0) for term, weight in their_near.items()) / their_total
        known = candidate.context | self._names
        only_mine = {term: self._near.get(term, 0) for term in mine if not found[term] and term not in known}
        only_theirs = {term: their_near.get(term, 0) for term in theirs.keys() - self._said}
        return sibling_features(self._claim, candidate, only_mine, only_theirs) | {
            "words_close": close / total,
            "words_anywhere": anywhere,
            "their_words_close": explained_close,
            "their_words_anywhere": explained / their_total,
            "words_both_ways": close / total * explained_close,
            "their_words_unexplained": math.log1p(their_total - _UNWEIGHED - explained),
            "sentence_share": shared / (sum(self._rarity.get(term, 0.5) for term in self._free) + 1),
            "phrase_found": bool(phrase) and all(found[term] > 0.6 for term in phrase),
            "phrase_absent": bool(phrase) and not any(found[term] > FAR for term in phrase),
            "their_phrase_found": bool(their_phrase) and all(mine.get(term, 0) > 0.5 for term in their_phrase),
        }

    def _subject(self, candidate: Candidate) -> Features:
        mine, theirs = self._mine, candidate.statement
        same = mine.measure is not None and mine.measure is theirs.measure
        extra = theirs.qualifiers - mine.closeness.keys() - self._names - self._claim.setting.section
        missing = mine.qualifiers - theirs.closeness.keys() - candidate.context
        return {
            "measure_same": same,
            "measure_same_whole": same and not extra and not missing,
            "measure_differs": bool(mine.measure and theirs.measure) and not same,
            "measure_only_mine": bool(mine.measure) and not theirs.measure,
            "measure_only_theirs": bool(theirs.measure) and not mine.measure,
            "qualifier_extra": bool(extra),
            "qualifier_missing": len(missing) / len(mine.qualifiers) if missing else 0,
            "adjusted_differs": mine.adjusted != theirs.adjusted,
            "adjusted_both": mine.adjusted and theirs.adjusted,
            "per_share_only_mine": mine.per_share and not theirs.per_share,
            "per_share_only_theirs": theirs.per_share and not mine.per_share,
            "per_share_both": mine.per_share and theirs.per_share,
            "forecast_differs": mine.forecast != theirs.forecast and not (mine.forecast and candidate.in_outlook),
        }

    def _time(self, candidate: Candidate) -> Features:
        mine, theirs, stated = self._claim.period, candidate.period, candidate.statement.period
        year, length = _compare(mine.year, theirs.year), _compare(_span(mine), _span(theirs))
        return {
            "year_same": year > 0 and bool(stated.year),
            "year_differs": year < 0,
            "length_same": length > 0 and bool(stated.months),
            "length_differs": length < 0 and bool(stated.months),
            "length_seems_to_differ": length < 0 and not stated.months,
            "year_for_quarter": mine.months == 3 and bool(stated.year) and stated == Period(stated.year),
            "quarter_differs": _compare(mine.quarter, theirs.quarter) < 0 or _compare(mine.month, theirs.month) < 0,
            "date_same": bool(mine.day) and (mine.month, mine.day) == (theirs.month, theirs.day) and year > 0,
            "earlier_unasked": not candidate.is_latest and year <= 0 and not mine.years_back,
            "earlier_unmet": bool(mine.years_back) and candidate.is_latest,
        }

    def _shape(self, candidate: Candidate) -> Features:
        mine, theirs, figure = self._mine, candidate.statement, candidate.figure
        anchors = sum(any(_equal(one, other) for other in theirs.others) for one in mine.others)
        features: Features = {
            "change_differs": (mine.role is Role.CHANGE) != (theirs.role is Role.CHANGE),
            "base_differs": (mine.role is Role.BASE) != (theirs.role is Role.BASE) and not candidate.in_table,
            "base_both": mine.role is theirs.role is Role.BASE,
            "direction_differs": mine.direction * theirs.direction < 0,
            "high_end_differs": (mine.figure.range_end == "high") != (figure.range_end == "high"),
            "high_end_both": mine.figure.range_end == figure.range_end == "high",
            "low_end_differs": not self._claim.is_open
            and (mine.figure.range_end == "low") != (figure.range_end == "low"),
            "previous_same": bool(mine.previous and theirs.previous and _equal(mine.previous, theirs.previous)),
            "anchored": anchors > 0,
            "anchored_nearby": any(abs(candidate.hit.id - number) <= _NEARBY for number in self._anchored),
            "anchors": math.log1p(anchors),
            "unanchored": mine.continues and not anchors,
            "already_used": any(_equal(figure, other) for other in mine.others),
            "lead_1": mine.lead[:1] == theirs.lead[:1],
            "trail_1": bool(mine.trail) and mine.trail[:1] == theirs.trail[:1],
            "trail_2": bool(mine.trail) and mine.trail == theirs.trail,
            "count": self._claim.is_open and (figure.unit == SHARES or not (figure.unit or candidate.in_table)),
        }
        return features | _expected_kind(self._claim, figure) if self._claim.is_open else features


def _expected_kind(claim: Claim, figure: Figure) -> Features:
    mine, is_ratio = claim.statement, figure.unit in (PERCENT, POINTS)
    wants_ratio = any(mine.closeness.get(term, 0) > 0.8 for term in _RATIO_WORDS) or "margin" in " ".join(mine.lead)
    wants_ratio |= bool(_IN_PERCENT.search(claim.sentence, mine.previous.end if mine.previous else 0))
    follows = mine.previous if mine.role is Role.BASE or mine.figure.range_end else None
    return {
        "ratio_for_amount": is_ratio and mine.role is not Role.CHANGE and not wants_ratio and not follows,
        "amount_for_ratio": wants_ratio and not is_ratio,
        "unlike_its_pair": follows is not None and follows.kind != figure.kind,
        "too_large_per_share": mine.per_share and figure.value > 1e3,
    }


def _synonyms(terms: list[str], others: list[str], embed: Embed) -> dict[str, list[tuple[str, float]]]:
    if not terms or not others:
        return {term: [] for term in terms}
    cosines = np.einsum("ik,jk->ij", embed(terms), embed(others))  # `@` would wake threads that the decoder needs
    return {
        term: [(others[column], float(row[column])) for column in np.flatnonzero(row > _ALIKE)]
        for term, row in zip(terms, cosines, strict=True)
    }


def _equal(one: Figure, other: Figure) -> bool:
    return one.agrees_with(other) and max(one.step, other.step) <= max(one.value / 2, min(one.step, other.step))


def _compare(one: int | None, other: int | None) -> int:
    return 0 if not one or not other else 1 if one == other else -1


def _span(period: Period) -> int | None:
    """Six months and nine are both "year to date"."""
    return 9 if period.months == 6 else period.months
