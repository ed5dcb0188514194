import random

import pytest

from truenib.index.language.figure import Figure
from truenib.index.language.formatting import style_of, write
from truenib.index.language.quantities import find_figures


def only(text):
    (figure,) = find_figures(text)
    return figure


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1 234 567 visits", 1234567, ""),
        ("€1\u202f234,50", 1234.5, "EUR"),
        ("12\xa0500 staff", 12500, ""),
        ("in 2023 400 people", 400, ""),
        ("Q3 120", 120, ""),
        ("on March 12 400 people came", 400, ""),
        ("Rs 12,34,567", 1234567, "INR"),
        ("CHF 1'234.50", 1234.5, "CHF"),
        ("1.234,5", 1234.5, ""),
        ("1.234.567 €", 1234567, "EUR"),
        ("4,2 Mio", 4.2e6, ""),
        ("4,2 Mio. EUR", 4.2e6, "EUR"),
        ("4,2 %", 4.2, "%"),
        ("Rs. 4.2 Cr", 4.2e7, "INR"),
        ("₹12L", 12e5, "INR"),
        ("35 lakhs", 35e5, ""),
        ("Rs 1.2 lakh crore", 1.2e12, "INR"),
        ("2.5 crore rupees", 2.5e7, "INR"),
        ("$12MM", 12e6, "USD"),
        ("EUR40m", 40e6, "EUR"),
        ("40m EUR", 40e6, "EUR"),
        ("12 MSEK", 12e6, "SEK"),
        ("SEK 12m", 12e6, "SEK"),
        ("R4.2m", 4.2e6, "ZAR"),
        ("5 million Canadian dollars", 5e6, "CAD"),
        ("a $5m-a-year contract", 5e6, "USD"),
        ("45p a share", 0.45, "GBP"),
        ("up 9 points", 9, "points"),
        ("3ppt", 3, "points"),
        ("half a percentage point", 0.5, "points"),
        ("400 points of sale", 400, ""),
        ("viewed 4.2 million times", 4.2e6, ""),
        ("4.2 times", 4.2, "times"),
        ("eight new stores", 8, ""),
        ("We closed one store", 1, ""),
        ("Twenty-five joined", 25, ""),
        ("two thousand five hundred and six people", 2506, ""),
        ("a dozen sites", 12, ""),
        ("a quarter of a million", 250e3, ""),
        ("half a million dollars", 500e3, "USD"),
        ("a third of staff", 100 / 3, "%"),
        ("costs rose by a third.", 100 / 3, "%"),
        ("two-thirds said so", 200 / 3, "%"),
        ("half of the stores", 50, "%"),
        ("three quarters of members", 75, "%"),
        ("one in five adults", 20, "%"),
        ("9 out of 10 customers", 90, "%"),
        ("£5m a quarter", 5e6, "GBP"),
        ("12% of those aged 15 to 24", 12, "%"),
    ],
)
def test_reads_one_figure(text, value, unit):
    assert (only(text).value, only(text).unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "a third supplier", "the third quarter", "the first half of the plan", "for half an hour", "a half-year review",
        "the first three quarters of 2023", "one of them", "no one knows", "a good one", "the two companies",
        "a two-way street", "the Big Four", "phase two", "Form 10-K", "ISO 9001", "ISO 9001:2015", "aged 15 to 24",
        "55- to 64-year-olds", "65 years and over", "the 10-year bond", "open 24/7", "at 9:30", "from 9 to 5 pm",
        "call 020 7946 0958", "+44 20 7946 0958", "(415) 555-0134", "1-800-555-0199", "Cupertino, CA 95014",
        "London SW1A 1AA", "10 Downing Street", "1. Summary\n2) Outlook", "the top 10 customers", "R2", "12mm bolts",
        "steps 1,2",
    ],
)  # fmt: skip
def test_what_names_or_describes_is_no_figure(text):
    assert find_figures(text) == ()


@pytest.mark.parametrize(
    "text", ["minus 3%", "–5%", "was −£4m", "‑EUR 40m", "£-4m", "fell to —2.5%", "minus five per cent"]
)
def test_reads_a_minus(text):
    assert only(text).negative


@pytest.mark.parametrize("text", ["plus or minus 3%", "revenue – £4m", "revenue—£4m", "- 5% of staff"])
def test_a_dash_may_be_punctuation(text):
    assert not only(text).negative


def test_flags():
    figures = find_figures("$5, US$5, 5 dollars, eight stores and a third of them")
    assert [(f.any_dollar, f.in_words) for f in figures] == [(1, 0), (0, 0), (1, 0), (0, 1), (0, 1)]
    assert [figure.agrees_with(Figure(5, 1, "CAD")) for figure in figures[:3]] == [True, False, True]
    assert not figures[0].agrees_with(Figure(5, 1, "EUR"))


@pytest.mark.parametrize(
    ("text", "is_range"),
    [
        ("rose 5% to 12%", False),
        ("rose by about 5% to 7%", False),
        ("from 5% to 7%", False),
        ("up $2 million to $50 million", False),
        ("will grow 5% to 7%", True),
        ("ranged from 5% to 7%", True),
        ("between 40 and 50 staff", True),
        ("40–50 staff", True),
        ("$5 million-$6 million", True),
    ],
)
def test_ranges(text, is_range):
    assert [figure.range_end for figure in find_figures(text)] == (["low", "high"] if is_range else ["", ""])


@pytest.mark.parametrize(
    ("text", "allowed", "neither", "excluded"),
    [
        ("68%", [67.5, 68.5], [], [67.4, 68.6]),
        ("40%", [40.4], [], [40.7]),
        ("£4.0m", [4.04e6], [], [4.06e6]),
        ("1,500 staff", [1480, 1530], [1460], [1449, 1560]),
        ("£1,680k", [1680.4e3], [1684e3], [1686e3]),
        ("100 staff", [102], [104], [110]),
        ("about 400", [365, 438], [445], [340, 470]),
        ("about 383", [372, 394], [400], [410]),
        ("nearly 20%", [18.5, 20], [17, 20.3], [21, 12]),
        ("almost half of them", [46, 50], [52], [55, 30]),
        ("just over 5%", [5.2], [5], [4.9, 7]),
        ("just under £2m", [1.9e6], [2e6], [2.1e6, 1e6]),
        ("more than 5", [6], [5, 700], [4.9]),
        ("well over 100", [130], [100], [99]),
        ("no more than 5", [4, 5], [1], [7]),
        ("did not exceed 5", [5], [], [5.1]),
        ("not less than 5", [5, 6], [700], [4]),
        ("never fell below 5", [5], [], [4]),
        ("up to 5", [5], [], [6]),
        ("edged up to 5", [5], [], [4, 6]),
        ("at most 5", [5], [], [6]),
        ("5% or more", [5, 6], [], [4]),
        ("100+ clients", [100, 120], [], [99]),
        ("c.£400k", [390e3], [], [300e3]),
        ("a third of them", [31, 35], [37], [25, 40]),
    ],
)
def test_allows_and_excludes(text, allowed, neither, excluded):
    figure = only(text)
    assert [value for value in allowed + neither + excluded if figure.allows(value)] == allowed
    assert [value for value in allowed + neither + excluded if figure.excludes(value)] == excluded


@pytest.mark.parametrize(
    ("value", "step", "unit", "example", "expected"),
    [
        (512_000, 1, "GBP", "£439k", "£512k"),
        (1_236_000, 1, "", "£1.09m", "£1.24m"),
        (1_236_000, 1, "GBP", "£439k", "£1.24m"),
        (512_340, 1, "GBP", "£1.09m", "£512k"),
        (9_480, 1, "GBP", "£8k", "£9.5k"),
        (4_200, 1, "USD", "$4.2 billion", "$4,200"),
        (1.2e6, 1e5, "GBP", "£1.09m", "£1.2m"),
        (71.7, 0.1, "%", "68%", "72%"),
        (4.34, 0.01, "%", "5 per cent", "4.3 per cent"),
        (71, 1, "%", "68.25%", "71%"),
        (4.34, 0.01, "%", "5,1 %", "4,3 %"),
        (4_56_00_000, 1, "INR", "Rs 4.2 Cr", "Rs 4.6 Cr"),
        (85_00_000, 1, "INR", "₹4.2 crore", "₹85 lakh"),
        (23_45_678, 1, "INR", "Rs. 12,34,567", "Rs. 23,45,678"),
        (23_456, 1, "", "12\u202f500", "23\u202f456"),
        (2345.67, 0.01, "EUR", "1.234,50 €", "2.345,67 €"),
        (5_140_000, 1, "EUR", "4,2 Mio. EUR", "5,1 Mio. EUR"),
        (43e6, 1, "EUR", "EUR40m", "EUR43m"),
        (43e6, 1, "CAD", "$40m", "$43m"),
        (43e6, 1, "CAD", "US$40m", "C$43m"),
        (0.472, 0.001, "GBP", "45p", "47p"),
        (5.26, 0.01, "USD", "$4", "$5.26"),
        (11.2, 0.1, "points", "9 points", "11 points"),
        (2.4, 0.1, "points", "3ppt", "2.4ppt"),
        (0.4, 0.01, "points", "50 bps", "40 bps"),
    ],
)
def test_a_fix_keeps_the_style_and_precision(value, step, unit, example, expected):
    assert write(Figure(value, step, unit, scale=0), style_of(only(example), example)) == expected


_EXAMPLES = (
    "£439k", "£1.09m", "$2,806 million", "Rs 4.2 Cr", "₹35 lakh", "Rs 12,34,567", "1 234 567 €", "1.234,5 EUR",
    "4,2 Mio €", "CHF 1'234", "SEK 12m", "45p", "68%", "4,25 %", "9 points", "50 bps", "2.5x", "1,200",
)  # fmt: skip


def test_a_fix_reads_back_as_a_figure_that_allows_the_source():
    chance = random.Random(0)
    for _ in range(2000):
        model = only(example := chance.choice(_EXAMPLES))
        step = 10.0 ** chance.randint(-2, 4 if model.kind in ("money", "") else 0)
        count = chance.randint(1, 10 ** chance.randint(1, 7 if model.kind in ("money", "") else 3))
        written = write(Figure(count * step, step, model.unit, scale=0), style_of(model, example))
        read = only(written)
        assert read.unit == model.unit and read.allows(count * step), (example, count * step, written)
        assert read.value / read.step >= min(count, 10) * 0.999, (example, count * step, written)


def test_no_value_is_both_allowed_and_excluded():
    chance = random.Random(0)
    hedges = ("", "about", "nearly", "just over", "just under", "over", "at least", "no more than", "less than")
    for _ in range(3000):
        figure = only(f"{chance.choice(hedges)} {chance.choice([*_EXAMPLES, '400', '1,500', '2', 'a third of'])}")
        value = figure.value * chance.choice([1, chance.uniform(0.9, 1.1), chance.uniform(0.2, 3)])
        assert not (figure.allows(value) and figure.excludes(value)), (figure, value)
        assert figure.excludes(figure.value * 10) or figure.excludes(figure.value / 10)
        assert not figure.allows(figure.value * 10)
