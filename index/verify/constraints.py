"""The hard constraints. A reading that breaks one can neither support, contradict nor complete a claim."""

from __future__ import annotations

from enum import Enum, auto
from functools import lru_cache, reduce
from operator import or_

from truenib.index.facts.key import Key
from truenib.index.facts.kinds import kind_of, measure_of
from truenib.index.facts.reading import Reading
from truenib.index.language.figure import PERCENT, POINTS, TIMES, is_currency
from truenib.index.language.intervals import Calendar
from truenib.index.language.role import DIFFERENCES, Role, speaks_of_change
from truenib.index.language.scenario import NO_SCENARIO, Scenario, scenario_named
from truenib.index.language.statement import read_statements
from truenib.index.language.tokens import tokenize, word_class
from truenib.index.language.words import WORD
from truenib.index.verify.claim import Claim
from truenib.index.verify.setting import Setting
from truenib.index.verify.timing import Fit, Periods

_VAGUE, _PAST, _OTHER_ACCOUNTS = map(word_class, ("vague_measures", "past", "other_accounts"))
_COMPARING = frozenset({"against", "v", "vs", "versus"})


class Conflict(Enum):
    UNIT = auto()
    MEASURE = auto()
    BASIS = auto()
    ROLE = auto()
    SCENARIO = auto()
    PERIOD = auto()


class Constraints:
    def __init__(self, claim: Claim, calendar: Calendar, by_any_name: bool = False) -> None:
        """`calendar` is the writer's own. `by_any_name`: the writer has said which row is meant."""
        self._claim, statement = claim, claim.statement
        self.measure = statement.measure if claim.is_open else measure_of(statement)
        self.periods = Periods(claim, calendar, kind_of(self.measure, statement.figure.unit, statement.own_words))
        name = next((t.word for t in statement.tokens if t.measure and t.measure is statement.measure), "")
        self._is_vague = by_any_name or (name in _VAGUE and not statement.per_share)
        self._is_per_share = statement.per_share and statement.role is not Role.CHANGE
        self._may_be_change = speaks_of_change(statement.tokens) or any(t.word in DIFFERENCES for t in statement.tokens)
        looks_back = any(token.word in _PAST for token in statement.tokens) or statement.is_past
        self._scenarios = statement.scenarios | (NO_SCENARIO if looks_back else _under_discussion(claim.setting))
        around = [claim.sentence, *claim.setting.previous, *(heading for _, heading in claim.setting.headings)]
        self._accounts = _other_accounts(" ".join(around))
        self._known: dict[tuple[int, str], Fit | Conflict] = {}

    def check(self, reading: Reading) -> Fit | Conflict:
        """The reading must outlive this object."""
        if self._is_per_share and reading.step >= 1e3:  # no amount a share is given in thousands
            return Conflict.BASIS
        if reading.key.measure and reading.captions and not _other_accounts(reading.captions[-1]) <= self._accounts:
            return Conflict.MEASURE
        if (place := (id(reading.key), reading.unit)) not in self._known:
            conflict = self._conflict(reading.key, reading.unit)
            self._known[place] = conflict or self.periods.fit(reading.key) or Conflict.PERIOD
        return self._known[place]

    def _conflict(self, key: Key, unit: str) -> Conflict | None:
        if not self._fits_unit(key, unit):
            return Conflict.UNIT
        if not self._fits_measure(key):
            return Conflict.MEASURE
        if not self._fits_basis(key):
            return Conflict.BASIS
        if not self._fits_role(key):
            return Conflict.ROLE
        return None if self._fits_scenario(key) else Conflict.SCENARIO

    def _fits_unit(self, key: Key, unit: str) -> bool:
        statement = self._claim.statement
        figure = statement.figure
        if self._claim.is_open:  # "gross margin was" calls for a rate, though accounts also use it for an amount
            return unit in (PERCENT, POINTS) or not key.measure or "margin" not in " ".join(statement.lead)
        if figure.unit == POINTS:  # a score, or a change in a rate that a table gives with a per cent sign
            return unit in (POINTS, "") or (unit == PERCENT and key.is_change)
        if figure.unit == PERCENT or unit in (PERCENT, POINTS):
            return unit == figure.unit
        if TIMES in (figure.unit, unit):
            return {figure.unit, unit} <= {TIMES, ""}
        is_a_count = not figure.is_money and figure.scale == 1 and figure.step >= 1 and figure.value < 1000
        is_a_count |= figure.is_blank and not figure.unit and figure.scale == 1 and bool(statement.counted)
        return not (is_a_count and is_currency(unit))

    def _fits_measure(self, key: Key) -> bool:
        """ "Revenue" is not "cost of revenue", though "dividend" may be "dividends paid"."""
        mine, theirs = self.measure.name if self.measure else "", key.measure
        return (
            not mine or not theirs or self._is_vague or mine == theirs or ("dividend" in mine and "dividend" in theirs)
        )

    def _fits_basis(self, key: Key) -> bool:
        statement = self._claim.statement
        per_share_differs = statement.per_share != key.per_share and bool(key.per_share or key.measure)
        return not (self.measure or key.measure) or not (statement.adjusted != key.adjusted or per_share_differs)

    def _fits_role(self, key: Key) -> bool:
        statement = self._claim.statement
        end = statement.figure.range_end
        if key.range_end and key.range_end != (end or ("low" if self._claim.is_open else "")):
            return False
        return key.is_change if statement.role is Role.CHANGE else self._may_be_change or key.may_be_level

    def _fits_scenario(self, key: Key) -> bool:
        statement = self._claim.statement
        says_from_what = statement.role is Role.CHANGE and (statement.against_plan or statement.direction_span)
        if says_from_what and statement.against_plan != key.against_plan:
            return False
        return bool(self._scenarios & key.scenarios)


@lru_cache(maxsize=4096)
def _other_accounts(text: str) -> frozenset[str]:
    return frozenset(word.rstrip("s") for word in _OTHER_ACCOUNTS.intersection(WORD.findall(text.lower())))


def _under_discussion(setting: Setting) -> Scenario:
    """Under "Outlook", or after a sentence on the budget, a figure that is not in the past tense may be a plan."""
    headings = [{t.word for t in tokenize(text, ())} for text in (setting.title, *(h for _, h in setting.headings))]
    named = [scenario_named(words) for words in headings if not words & _COMPARING]
    named += [statement.scenario for text in setting.previous[:1] for statement in read_statements(text)[:1]]
    return reduce(or_, (one for one in named if Scenario.ACTUAL not in one), NO_SCENARIO)
