"""A second operand that words name: the whole of a share, the divisor of a rate, the other side of a comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from truenib.index.language.blanks import find_figures_and_blanks
from truenib.index.language.figure import is_currency
from truenib.index.language.role import Role
from truenib.index.language.statement import read_draft_statements
from truenib.index.language.words import terms_of
from truenib.index.verify.agreement import bears_out
from truenib.index.verify.arithmetic.bases import Base
from truenib.index.verify.arithmetic.inquiry import Inquiry, Phrase, labels_of, own_labels
from truenib.index.verify.arithmetic.question import Ask, Question
from truenib.index.verify.arithmetic.subjects import Subject, tied_to
from truenib.index.verify.claim import claims_before
from truenib.index.verify.doubts import INCOME
from truenib.index.verify.evidence import Evidence
from truenib.index.verify.grids.additivity import is_amount
from truenib.index.verify.grids.grid import Grid, names_a_total
from truenib.index.verify.hypothesis import Features

_MOST = 3
_CLEAR = 0.75


class Partners:
    def __init__(self, inquiry: Inquiry, question: Question) -> None:
        claim = inquiry.claim
        self._inquiry, self._question = inquiry, question
        self._says_margin = "margin" in claim.sentence[: claim.statement.figure.end + 12].lower()
        self._phrase = inquiry.phrase(question.against)
        if not self._phrase.words and self._says_margin and question.ask is Ask.SHARE:
            self._phrase = Phrase("revenue", inquiry.vector_of)
        self._sentence = inquiry.phrase(claim.statement.tokens)
        texts = [claim.sentence, *claim.setting.previous[:1]]
        self._mentioned = [
            figure
            for text in texts
            for figure in find_figures_and_blanks(text)
            if figure.value > 9 * figure.step and (text is not texts[0] or figure.start != claim.statement.figure.start)
        ]

    def of(self, subject: Subject, fits: Callable[[Evidence], bool]) -> list[Base]:
        """The likeliest few. They share the subject's period and scenario."""
        cell, grid = subject.cell, subject.cells.grid_of(subject.cell)
        rows, columns = cell.reading.rows, cell.reading.columns
        near = [
            other
            for other in subject.cells.beside(cell)
            if fits(other)
            and (other.reading.rows == rows or other.reading.columns == columns or self._is_a_corner(other, subject))
        ]
        found = [(other, self._features(other, subject)) for other in near[:200]]
        if self._phrase.words and not any(features["phrase has partner"] > _CLEAR for _, features in found):
            elsewhere = [(other, chance) for other, chance in self._elsewhere(subject) if fits(other)]
            known = {other.reading.value for other, _ in elsewhere}
            chances = {other.reading.value: chance for other, chance in elsewhere}
            found += [
                (o, self._features(o, subject))
                for o, _ in elsewhere
                if o.reading.value not in {n.reading.value for n in near}
            ]
            found = [
                (o, f | {"partner's probability": chances[o.reading.value]} if o.reading.value in known else f)
                for o, f in found
            ]
        values = {other.reading.value for other, _ in found}
        if self._question.ask is not Ask.CHANGE:
            found += (pair for pair in self.mentioned(subject) if fits(pair[0]) and pair[0].reading.value not in values)
        scored = sorted(
            ((_score(features, self._question.ask), nth) for nth, (_, features) in enumerate(found)), reverse=True
        )
        smallest = min((abs(o.reading.value) for o, f in found if f["partner contains it"]), default=0)
        return [
            (
                found[nth][0],
                found[nth][1]
                | {
                    "partner's score": score,
                    "partner's lead": score - max((s for s, n in scored[:2] if n != nth), default=0),
                }
                | {
                    "is the nearest total": abs(found[nth][0].reading.value) == smallest,
                    "has a grid": grid is not None,
                },
            )
            for score, nth in scored[:_MOST]
            if score > 0.25
        ]

    def mentioned(self, subject: Subject) -> list[Base]:
        """What the figures before it are tied to: the 17 vans of "with 17 vans, that is 699 each"."""
        inquiry, cell = self._inquiry, subject.cell
        before = [
            one for one in inquiry.claim.neighbours if one.statement.figure.start < inquiry.claim.statement.figure.start
        ]
        claims = [*claims_before(inquiry.claim, inquiry.companies), *before][-3:] if subject.strength > 0.3 else []
        tied = (one for claim in claims if claim.statement.role is Role.LEVEL for one in tied_to(inquiry, claim)[:1])
        return [
            (one.cell, self._features(one.cell, subject) | {"partner's probability": one.strength})
            for one in tied
            if one.features.get("digits agree", 0) > 0 and one.cell.reading.value != cell.reading.value
        ]

    def _is_a_corner(self, other: Evidence, subject: Subject) -> bool:
        grid = subject.cells.grid_of(subject.cell)
        return bool(grid and other.reading.rows in grid.totals and names_a_total(other.reading.columns))

    def _features(self, other: Evidence, subject: Subject) -> Features:
        cell, grid = subject.cell, subject.cells.grid_of(subject.cell)
        theirs, mine = own_labels(other, cell), own_labels(cell, other)
        in_column, in_row = (
            other.table_id == cell.table_id and getattr(other.reading, side) == getattr(cell.reading, side)
            for side in ("columns", "rows")
        )
        contains = (
            set(cell.inputs) < set(other.inputs)
            or (in_column and grid is not None and _contains(grid, other, cell))
            or (in_row and names_a_total(other.reading.columns))
        )
        return {
            "partner in row": in_row,
            "partner in column": in_column,
            "partner contains it": contains,
            "partner is a total": names_a_total(other.reading.rows) or bool(grid and other.reading.rows in grid.totals),
            "partner is calculated": other.expression is not None,
            "partner is income": other.reading.key.measure == "revenue" or bool(INCOME & {*terms_of(" ".join(theirs))}),
            "partner is an amount": is_amount(other),
            "partner is mentioned": any(bears_out(other.figure, figure) for figure in self._mentioned),
            "phrase words": len(self._phrase.words),
            "phrase has partner": self._phrase.has(theirs),
            "phrase has subject": self._phrase.has(mine),
            "sentence has partner": self._sentence.has(theirs),
            "phrase is in partner": self._phrase.is_in(labels_of(other)),
            "phrase is in its table": self._phrase.is_in([*labels_of(other), *other.reading.captions]),
            "says margin": self._says_margin,
        }

    def _elsewhere(self, subject: Subject) -> Iterator[tuple[Evidence, float]]:
        """Asks for the phrase as a figure of its own."""
        claim, cell = self._inquiry.claim, subject.cell
        is_money = is_currency(cell.reading.unit) and self._question.ask is not Ask.RATE
        words = " ".join(word.text for word in self._phrase.words)
        sentence = f"{'Total ' * (self._question.ask is not Ask.CHANGE)}{words} was {'$' * is_money}xx."
        if subject.strength < 0.3 or not (statements := read_draft_statements(sentence)):
            return
        statement = replace(statements[-1], datings=claim.statement.datings)
        for one in tied_to(self._inquiry, replace(claim, sentence=sentence, statement=statement))[:2]:
            now, theirs = cell.reading.key.intervals[:1], one.cell.reading.key.intervals[:1]
            is_same = not (now and theirs) or now[0][:2] == theirs[0][:2]
            is_closing = not is_same and now[0].closes == theirs[0].closes and one.cells.is_flow(one.cell) is False
            other = one.cell if is_same or is_closing else one.cells.at(one.cell, now[0])
            if other and other.reading.value != cell.reading.value and one.strength > 0.15:
                yield other, one.strength


def _contains(grid: Grid, total: Evidence, cell: Evidence) -> bool:
    rows = {one.reading.rows for one in cell.inputs} if cell.reading.rows not in grid.rows else {cell.reading.rows}
    return all(grid.contains(total.reading.rows, row) for row in rows)


def _score(features: Features, ask: Ask) -> float:
    """Only to draw up a shortlist."""
    named = max(features["phrase has partner"], features["phrase is in partner"] * features["partner contains it"], 0)
    score = named + 0.3 * max(features["phrase is in its table"], 0) + 0.3 * features["partner is mentioned"]
    score += 0.5 * features.get("partner's probability", 0)
    if ask is Ask.CHANGE:
        return score if named > 0.5 else 0
    if not features["phrase words"]:
        score += 0.4 * max(features["sentence has partner"], 0)
    if ask is Ask.RATE:
        return score + 0.2 * features["partner in row"] + 0.1 * features["partner is an amount"]
    score += 0.5 * features["partner contains it"] * (1 - max(features["phrase has subject"], 0))
    return score + 0.1 * features["partner is a total"] + 0.15 * features["partner in row"]
