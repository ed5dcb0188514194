"""Seeded nonsense for the parsers: none may crash, or report a place or a value that cannot be."""

import math
import random

import pytest

from support import soup
from support.figures import stocked_library
from truenib.index.document import SourceError
from truenib.index.fact import LONGEST_FACT
from truenib.index.language.cues import cue_at_end
from truenib.index.language.formatting import spellings, style_of
from truenib.index.language.periods import find_periods
from truenib.index.language.quantities import find_figures
from truenib.index.language.statement import read_open_statement, read_statements
from truenib.index.readers import read_bytes
from truenib.server.assistant import checking
from truenib.server.assistant.figure_completion import FigureCompleter
from truenib.server.assistant.figure_guard import unsourced_figure_start


@pytest.fixture
def chance():
    return random.Random(0)


def test_figures_and_periods(chance):
    for text in (soup.soup(chance) for _ in range(1500)):
        reached = 0
        for figure in find_figures(text):
            assert reached <= figure.start < figure.end <= len(text), text
            assert math.isfinite(figure.value) and figure.step > 0, text
            assert all(spellings(figure, style_of(figure, text))), text
            reached = figure.end
        for period in (mention.period for mention in find_periods(text)):
            assert (period.month or 1) <= 12 and (period.day or 1) <= 31 and (period.quarter or 1) <= 4, text
        assert len(read_statements(text)) == len(find_figures(text)), text
        read_open_statement(text)
        cue_at_end(text)
        cut = chance.randint(0, len(text))
        assert (unsourced_figure_start(text[:cut], text[cut:]) or 0) <= len(text) - cut, text


def test_claims(chance, tmp_path, monkeypatch):
    monkeypatch.setattr(checking.checker, "infer", lambda *_: {"entailment": 1.0})
    library = stocked_library(tmp_path)
    checker, completer = checking.Checker(library), FigureCompleter(library)
    for text in (soup.claim(chance) for _ in range(250)):
        assert all(0 <= finding.start < finding.end <= len(text) for finding in checker.check(text, None)), text
        offered = completer.complete(text[: chance.randint(0, len(text))], None, expected=True)
        assert offered is None or offered.fact.source.title, text


def test_tables(chance):
    for name, text in (soup.table(chance) for _ in range(600)):
        try:
            passages = read_bytes(name, text.encode()).passages
        except SourceError as error:
            assert "damaged" not in str(error), text  # which is what an error of our own would become
        else:
            assert all(0 < len(passage.text) <= LONGEST_FACT for passage in passages), text
            assert all(math.isfinite(r.value) and r.step > 0 for passage in passages for r in passage.readings), text
