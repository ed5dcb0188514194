"""A true figure that its surroundings turn to something else must not be "corrected"."""

import pytest

from support.board_report import TITLE
from truenib.server.assistant.checking import Checker


def last(library, text):
    return Checker(library).check(TITLE + text)[-1]


@pytest.mark.parametrize(
    "text",
    [
        "Our nearest rival has published its numbers. Wholesale revenue in September was {}.",
        "## The Mill (our sister firm)\n\nWholesale revenue in September was {}.",
        "Across the West Country, trade was slow. Wholesale revenue in September was {}.",
        "Penhallow had a hard month. Its wholesale revenue in September was {}.",
        "The north had a hard month. Wholesale revenue there was {} in September.",
        "We reopened on 14 September. Since then, wholesale revenue in September has been {}.",
        "The shops did well in September. With wholesale, that is {}.",
    ],
)
def test_it_is_neither_contradicted_nor_filled(bakery, text):
    assert last(bakery, "Trade was slow. Wholesale revenue in September was £310k.").fix == "£745k"
    for figure in ("£310k", "£xxk"):
        finding = last(bakery, text.format(figure))
        assert (finding.verdict, finding.fix) == ("unsupported", None)


@pytest.mark.parametrize("opening", ["We began September with", "Going into September, we had"])
def test_an_opening_balance_is_the_month_befores(bakery, opening):
    assert last(bakery, f"{opening} trade debtors of £449k.").verdict == "supported"
    assert last(bakery, f"{opening} trade debtors of £498k.").verdict != "supported"


def test_a_comparative_in_brackets_keeps_its_period_to_itself(bakery):
    found = Checker(bakery).check(TITLE + "Wholesale revenue was £2,073k this quarter (last quarter: £1,968k).")
    assert [one.verdict for one in found] == ["supported", "supported"]
