"""Readings from sentences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from truenib.index.document import Passage
from truenib.index.facts.dating import Dates, is_standing
from truenib.index.facts.key import Key
from truenib.index.facts.kinds import kind_of, measure_of
from truenib.index.facts.reading import Reading
from truenib.index.language.attribution import Origin, main_period
from truenib.index.language.intervals import Interval, locate
from truenib.index.language.periods import NO_PERIOD, NOW, Period, period_of
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.scenario import NO_SCENARIO, Scenario, scenario_named
from truenib.index.language.statement import MOST_FIGURES, Statement, read_statements
from truenib.index.language.tokens import Kind, tokenize, word_class

_REACH = 6  # sentences for which a period stays under discussion
_LASTING = word_class("lasting")
_LOOKING_BACK = word_class("past") | word_class("comparing") | {"results", "highlights", "and"}
_TENSED, _VERBS = word_class("past") | word_class("present"), (Kind.VERB, Kind.UP, Kind.DOWN)
UNSCALED = "[scale not stated]"


class ProseReader:
    """Reads a document's sentences in order, for each may lean on those before it."""

    def __init__(self, dates: Dates) -> None:
        self._dates = dates
        self._heading, self._under_discussion, self._since = "", NO_PERIOD, 0
        self._announced = NO_SCENARIO  # "Our guidance is as follows:", for the items of the list below it

    def read(self, passage: Passage) -> tuple[Reading, ...]:
        self._since += 1
        if passage.heading != self._heading or self._since > _REACH:
            if passage.heading != self._heading:
                self._announced = _announced_by(passage.heading)
            self._heading, self._under_discussion = passage.heading, NO_PERIOD
        figures = find_figures(passage.text)
        is_row = " | " in passage.text or UNSCALED in passage.text  # of a table that was not understood
        statements = read_statements(passage.text) if len(figures) <= MOST_FIGURES and not is_row else ()
        if self._announced and _is_fragment(passage.text):
            statements, self._since = tuple(_as_announced(one, self._announced) for one in statements), 0
        elif statements or passage.text.endswith(":"):
            self._announced = NO_SCENARIO
        if passage.text.endswith(":") or " following " in passage.text:
            self._announced = _announced_by(passage.text)
        readings = tuple(self._readings(statements))
        if (period := main_period(passage.text) if statements or len(passage.text) < 160 else None) and not (
            period.is_relative or any(one.scenario is Scenario.TARGET for one in statements)
        ):
            self._under_discussion, self._since = period, 0
        return readings

    def _readings(self, statements: tuple[Statement, ...]) -> Iterator[Reading]:
        for statement in statements:
            figure, measure, words = statement.figure, measure_of(statement), statement.own_words
            intervals = self._intervals(statement)
            key = Key(
                intervals,
                statement.datings[0].origin,
                self._dates.calendar,
                self._dates.issued,
                measure.name if measure else "",
                bool(statement.qualifiers),
                kind_of(measure, figure.unit, words, any(interval.point for interval in intervals[:1])),
                statement.scenario,
                statement.scenarios,
                statement.role is Role.CHANGE,
                statement.role is not Role.CHANGE,
                statement.against_plan,
                statement.adjusted,
                statement.per_share,
                figure.bound,
                figure.range_end,
                is_prose=True,
            )
            value = -figure.value if statement.is_negative else figure.value
            yield Reading(value, figure.step, figure.unit, span=(figure.start, figure.end), key=key)

    def _intervals(self, statement: Statement) -> tuple[Interval, ...]:
        heading = period_of(self._heading)
        outer = (self._dates.period, heading if heading != NOW else NO_PERIOD)
        ahead = Scenario.ACTUAL not in statement.scenario
        is_lasting = (
            self._dates.is_standing
            or (is_standing(self._heading) and heading.months not in (1, 3, 6))
            or any(token.word in _LASTING for token in statement.tokens)
        )
        found: list[Interval] = []
        for dating in statement.datings:
            if dating.periods and not (is_lasting and dating.origin > Origin.OWN):
                found += locate((*outer, *dating.periods), self._dates.calendar, ahead)
            elif not is_lasting:
                found += self._inherited(outer, statement.scenario is Scenario.FORECAST)
        return tuple(dict.fromkeys(found))[:3]

    def _inherited(self, outer: tuple[Period, ...], is_forecast: bool) -> tuple[Interval, ...]:
        """A forecast is not for the period that its document reports on."""
        calendar, carried = self._dates.calendar, self._under_discussion
        discussed = locate((*outer, carried), calendar, is_forecast)[:1] if carried else ()
        return discussed if is_forecast else (*discussed, *locate(outer, calendar)[:1])


def _announced_by(text: str) -> Scenario:
    words = [token.word for token in tokenize(text, ())]
    named = scenario_named(words)
    return named if named is Scenario.FORECAST and _LOOKING_BACK.isdisjoint(words) else NO_SCENARIO


def _is_fragment(text: str) -> bool:
    """It opens with no verb to give it a tense: "Revenue of $5 million"."""
    opening = takewhile(lambda token: not token.figure, tokenize(text, find_figures(text)))
    return not any(token.word in _TENSED or (token.word.endswith("ed") and token.kind in _VERBS) for token in opening)


def _as_announced(statement: Statement, scenario: Scenario) -> Statement:
    is_unsaid = statement.scenario is Scenario.ACTUAL and statement.role is not Role.BASE
    return replace(statement, scenario=scenario, scenarios=scenario) if is_unsaid else statement
