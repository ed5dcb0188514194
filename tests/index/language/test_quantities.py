import pytest
from hypothesis import given
from hypothesis import strategies as st

from truenib.index.language.cues import cue_at_end, split_begun_figure
from truenib.index.language.figure import Figure
from truenib.index.language.formatting import style_of, write
from truenib.index.language.quantities import find_figures
from truenib.index.language.statement import read_open_statement, read_statements


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$383.3 billion", [(383.3e9, "USD")]),
        ("£2.5bn and EUR 40m", [(2.5e9, "GBP"), (40e6, "EUR")]),
        ("3,5 million euros", [(3.5e6, "EUR")]),
        ("twenty-five percent", [(25, "%")]),
        ("two and a half million dollars", [(2.5e6, "USD")]),
        ("up 50 bps, or 0.5 percentage points", [(0.5, "points"), (0.5, "points")]),
        ("83 cents", [(0.83, "USD")]),
        ("$4.9 to $5.3 billion", [(4.9e9, "USD"), (5.3e9, "USD")]),
        ("17-18%", [(17, "%"), (18, "%")]),
        ("from $900,000 to $1.2 million", [(9e5, "USD"), (1.2e6, "USD")]),
        ("1,200 staff in 2023", [(1200, "")]),
        ("Q3, Form 10-K, COVID-19, Section 382, one of our, July 1, 2023", []),
    ],
)
def test_finds_figures(text, expected):
    assert [(pytest.approx(figure.value), figure.unit) for figure in find_figures(text)] == expected


@pytest.mark.parametrize("text", ["-5%", "(3.1)%", "$(1.2) million", "negative $4"])
def test_reads_the_sign(text):
    assert [figure.negative for figure in find_figures(text)] == [True]


def test_figures_agree_at_their_printed_precision():
    words, short, wrong, euros = find_figures("$383.3 billion; $383.3bn; $383.2 billion; €383.3 billion")
    in_table = Figure(383_285e6, 1e6, "")
    assert [in_table.agrees_with(figure) for figure in (words, short, wrong)] == [True, True, False]
    assert not words.agrees_with(euros)


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("$394.3 billion", "$383.3 billion"),
        ("$394bn", "$383bn"),
        ("$394,328 million", "$383,285 million"),
        ("USD 1.25B", "USD 383.29B"),
    ],
)
def test_writes_a_figure_the_way_the_draft_does(example, expected):
    source = Figure(383_285e6 + (example == "USD 1.25B") * 2e6, 1e6, "USD", scale=0)
    assert write(source, style_of(find_figures(example)[0], example)) == expected


@given(
    st.integers(1, 10**7),
    st.sampled_from([0.01, 1, 1e3, 1e6]),
    st.sampled_from(["USD", "EUR", "CHF"]),
    st.sampled_from(["$5m", "$1,200 million", "$3.25 billion", "$10,431 thousand", "$205,718"]),
)
def test_what_is_written_reads_back_as_the_source(count, step, unit, example):
    source = Figure(count * step, step, unit, scale=0)
    (read,) = find_figures(write(source, style_of(find_figures(example)[0], example)))
    assert read.agrees_with(source)


_PIECES = "$ 5 1,200 .5 % ( ) - to and , from million x Q3 FY 2023 May revenue was per share rose mıllıon ٣ 📈 half a"


@given(st.lists(st.sampled_from([*_PIECES.split(), *[" "] * 20]), max_size=30).map("".join))
def test_any_text_gives_figures_in_order(text):
    figures = [statement.figure for statement in read_statements(text)]
    ends = [offset for figure in figures for offset in (figure.start, figure.end)]
    assert ends == sorted(ends)
    assert read_open_statement(text).figure.start == len(text)
    assert "".join(split_begun_figure(text)) == text
    cue_at_end(text)
