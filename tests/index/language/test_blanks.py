import random

import pytest

from truenib.index.language.blanks import blank_spans, find_figures_and_blanks
from truenib.index.language.figure import Figure
from truenib.index.language.filling import filled, models_in
from truenib.index.language.quantities import find_figures


@pytest.mark.parametrize(
    ("text", "blanks"),
    [
        ("Revenue grew xx% to $xx million.", ["xx%", "$xx million"]),
        ("It was X%, or x.x points, on £x,xxx.", ["X%", "x.x points", "£x,xxx"]),
        ("We had TK staff, £[•]m and [?] vans.", ["TK", "£[•]m", "[?]"]),
        ("See xxx.com, Xerox, 20xx, 3 x 4, X Corp, size XXL and [?](help).", []),
        ("Love, Sam xx", []),
    ],
)
def test_blanks_are_found_with_their_signs_and_scales(text, blanks):
    assert [text[one.start : one.end] for one in find_figures_and_blanks(text) if one.is_blank] == blanks
    assert len(blank_spans(text)) == len(blanks)


def test_what_fills_a_blank_reads_back_as_the_value():
    chance = random.Random(1)
    for _ in range(1500):
        step = chance.choice([0.01, 1, 1000])
        value = Figure(step * round(10 ** chance.uniform(1, 6.5)), step, "GBP", scale=0)
        sentence = (
            f"It cost {chance.choice(['£xx', '£xxk', '£xxm', '£x.xm', '£xx million', 'TK', '£x,xxx', '£[•]bn'])}."
        )
        models = models_in(chance.choice(["", "We made £5.2m.", "We made £412k.", "We made £41,250 and £3.50."]))
        text = filled(find_figures_and_blanks(sentence)[0], sentence, models, value)
        (read,) = find_figures(text)
        assert read.unit == "GBP" and read.allows(value.value), (sentence, value, text)
        assert abs(read.value - value.value) <= value.value / 19, (sentence, value, text)
