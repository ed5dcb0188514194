"""Figures that stand in no cell."""

import re

import pytest

from support.board_report import TITLE, finding
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library


@pytest.mark.parametrize(
    ("sentence", "right", "slip"),
    [
        ("Revenue for the quarter was {}.", "£3,197k", "£3,004k"),
        ("Online revenue for July and August was {}.", "£169k", "£87k"),
        ("Revenue for the quarter was £3,197k, up {} on the previous quarter.", "6.4%", "7.5%"),
        ("Wholesale revenue in September was £745k, {} ahead of budget.", "£25k", "£105k"),
        ("Shop revenue in September was {} lower than in August.", "£37k", "£8k"),
        ("Online revenue for the quarter was {} below budget.", "£65k", "£19k"),
        ("Wholesale revenue for the quarter was £2,073k, or {} of total revenue.", "65%", "27%"),
        ("Gross margin for the quarter was {}.", "40.4%", "39.5%"),
        ("Gross margin was {} (Q2: 39.5%).", "40.4%", "39.5%"),
        ("Gross profit for the quarter was £1,291k, a margin of {}.", "40.4%", "39.5%"),
        ("Working capital at the end of September was {}.", "£485k", "£431k"),
        ("The current ratio at the end of September was {}.", "1.86", "1.68"),
        ("Trade debtors rose by {} in the quarter.", "£43k", "£88k"),
        ("Truro and Taunton together made {} deliveries.", "6,995", "4,120"),
    ],
)
def test_the_words_choose_the_calculation(bakery, sentence, right, slip):
    true, wrong = finding(bakery, sentence, right), finding(bakery, sentence, slip)
    blank = finding(bakery, sentence, re.sub(r"\d[\d,.]*", "xx", right))
    assert (true.verdict, bool(true.working)) == ("supported", True)
    assert wrong.verdict != "supported" and wrong.fix in (None, right)
    assert blank.fix is None or finding(bakery, sentence, blank.fix).verdict == "supported"
    assert wrong.fix or wrong.options


def test_a_sum_shows_its_working_and_cites_every_input(bakery):
    found = finding(bakery, "Revenue for the quarter was {}.", "£3.2m")
    assert found.working == "Jul 1,066 + Aug 1,027 + Sep 1,104 = 3,197 (£000)"
    assert [fact.source.cell for fact in found.facts] == ["'P&L'!E10", "'P&L'!F10", "'P&L'!G10"]


@pytest.mark.parametrize(
    ("sentence", "reached_by_arithmetic"),
    [
        ("Trade debtors for the quarter totalled {}.", "£1,418k"),  # a balance
        ("Revenue for the year to date was {}.", "£6,201k"),  # three months are missing
        ("Revenue for the quarter was {}.", "£6,394k"),  # with the total counted twice
        ("Across the three depots, {} of deliveries were on time.", "95.6%"),  # the mean of three rates
        ("Revenue for the quarter was up {} on last year.", "6.4%"),  # on the quarter before
        ("Revenue for the quarter grew {} at constant currency on the previous quarter.", "6.4%"),
        ("Revenue in September was {} ahead of forecast.", "£14k"),  # of budget
    ],
)
def test_arithmetic_that_the_sources_do_not_license_proves_nothing(bakery, sentence, reached_by_arithmetic):
    assert finding(bakery, sentence, reached_by_arithmetic).verdict != "supported"


def test_currencies_do_not_mix(tmp_path):
    library = Library(tmp_path)
    table = "Office,Fees\nLondon,£412000\nDublin,€198000\nLeeds,£150000\n"
    assert library.add_upload("Fees Q3 2026.csv", table.encode()).added
    assert finding(library, "London and Dublin together earned fees of {}.", "£610,000").verdict != "supported"
    assert finding(library, "London and Leeds together earned fees of {}.", "£562,000").verdict == "supported"


def test_compound_growth(tmp_path):
    library = Library(tmp_path)
    assert library.add_upload("History.csv", b"GBP 000,2022,2023,2024,2025\nRevenue,2400,2710,3150,3650\n").added
    sentence = "From 2022 to 2025 revenue grew at a compound annual rate of {}."
    assert finding(library, sentence, "15%", "").verdict == "supported"
    assert finding(library, sentence, "52%", "").verdict != "supported"


def test_the_rounding_of_the_inputs_is_carried_through(bakery):
    sentence = "Online revenue in September was £91k, up {} on August."  # 11.0%, give or take 1.2
    verdicts = [finding(bakery, sentence, figure).verdict for figure in ("11%", "11.9%", "19%")]
    assert verdicts == ["supported", "unsupported", "contradicted"]


@pytest.mark.parametrize(
    ("sentence", "word", "fix"),
    [
        ("Online revenue for the quarter was £260k, £65k ahead of budget.", "ahead of", "behind"),
        ("Online revenue for the quarter was £260k, ahead of budget.", "ahead of", "behind"),
        ("Online revenue for the quarter rose 13% on the previous quarter.", "rose", "fell"),
        ("Wholesale revenue in September was £25k adverse to budget.", "adverse", "favourable"),
        ("Waste was 4.4% in September, above the target of 5.0%.", "above", "below"),
        ("Shops remain our largest channel, with revenue of £864k in the quarter.", "largest", None),
        ("August was our best month, with revenue of £1,027k.", "best", None),
    ],
)
def test_words_that_are_false_are_flagged(bakery, sentence, word, fix):
    words = [one for one in Checker(bakery).check(TITLE + sentence) if one.kind == "wording"]
    assert [(one.text, one.verdict, one.fix) for one in words] == [(word, "contradicted", fix)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Shop revenue for the quarter was £864k, ahead of budget.",
        "Online revenue for the quarter fell 13% on the previous quarter.",
        "Wholesale remains our largest channel, with revenue of £2,073k in the quarter.",
        "Shops are our second largest channel, with revenue of £864k in the quarter.",
        "September was our best month, with revenue of £1,104k.",
        "Online revenue was not ahead of budget.",
    ],
)
def test_words_that_are_true_are_not(bakery, sentence):
    assert "contradicted" not in {one.verdict for one in Checker(bakery).check(TITLE + sentence)}


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    files = {
        "Accounts Sep 2026.md": """
| £000 | Q3 2026 | YTD actual | YTD budget |
|-|-|-|-|
| Revenue | 1735 | 5058 | 4981 |
| Lab fees | 75 | 214 | 207 |
| Staff costs | 798 | 2432 | 2421 |
| Total overheads | 1041 | 3141 | 3128 |
""",
        "Indicators.md": """
| | Q2 2026 | Q3 2026 |
|-|-|-|
| Trade debtors (£000) | 88 | 93 |
| Plan members | 4215 | 4612 |
| New clients | 618 | 671 |
""",
    }
    library = Library(tmp_path_factory.mktemp("practice"))
    for name, text in files.items():
        assert library.add_upload(name, text.encode()).added
    assert finding(library, "Staff costs were {}.", "£798k").verdict == "supported"
    return library


@pytest.mark.parametrize(
    ("sentence", "of_something_else", "own"),
    [
        ("Overheads excluding staff costs were {}.", "£798k", "£243k"),
        ("Overheads excluding staff costs were {}.", "£1,041k", "£243k"),
        ("The full-year revenue budget is {}.", "£4,981k", "£6,700k"),
        ("Trade creditors stood at {}.", "£93k", "£140k"),
        ("Vet fees were {}.", "£75k", "£410k"),
        ("We gained {} new members.", "671", "450"),
    ],
)
def test_a_line_that_only_shares_words_with_the_claim_proves_nothing(practice, sentence, of_something_else, own):
    assert {finding(practice, sentence, figure).verdict for figure in (of_something_else, own)} == {"unsupported"}


def test_a_line_that_is_included_is_not_the_whole(practice):
    assert finding(practice, "Overheads including staff costs were {}.", "£1,041k").verdict != "contradicted"


@pytest.mark.parametrize(
    ("source", "sentence", "of_something_else"),
    [
        ("Project,Approved (£),Spent to date (£)\nKiln,238000,143000", "The kiln has absorbed {} so far.", "£238k"),
        (
            "Tier,Accounts,Sales (£)\nTrade,52,79000\nRetail,148,21000\nTotal,200,100000",
            "Our 52 trade accounts make up {} of sales.",
            "26%",
        ),
        (",Dec-25,Sep-26\nHeadcount,25,38", "We plan to be {} people by December.", "25"),
    ],
)
def test_a_plan_a_count_and_an_amount_are_kept_apart(tmp_path, source, sentence, of_something_else):
    library = Library(tmp_path)
    assert library.add_upload("Figures Q3 2026.csv", source.encode()).added
    assert finding(library, sentence, of_something_else).verdict != "supported"
