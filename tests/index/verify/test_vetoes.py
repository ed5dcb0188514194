"""Claims that are worded nearly as a source is, and mean something else."""

import pytest

from truenib.server.assistant.checking import Checker
from truenib.server.assistant.figure_completion import FigureCompleter
from truenib.server.assistant.library import Library

TITLE = "# Wexcombe Dairies: report for June 2026\n\n"
SOURCES = {
    "Figures.csv": """Measure,May 2026,June 2026
Trade debtors (£),912000,874000
Bank loan (£),650000,600000
Stock (£),288000,316000
Wages and pensions (£),201000,207000
Cost of sales (£),433000,461000
Debtor days,44,41
Headcount,118,123
Complaints,26,19
Total depot overheads (£),91000,94000
Total office overheads (£),52000,57000
Invoices over 60 days,31,28""",
    "Fleet June 2026.md": "Tanker Avon had a refit. Tanker Exe was off the road for 16 days. We hedged 65% of fuel.",
    "Depots June 2026.csv": "Depot,Revenue (£)\nTruro,318000\nExeter,452000",
    "Travel policy.md": "# Travel policy\n\nHotels are capped at £170 a night in Bath.\n\nA van costs £9,600 a year.",
    "Survey.md": "# Survey, June 2026\n\nCustomer satisfaction was 86%. The licence fee was $4,300.",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    stocked = Library(tmp_path_factory.mktemp("vetoes"))
    for name, text in SOURCES.items():
        assert stocked.add_upload(name, text.encode()).added
    return stocked


def verdicts(library, text):
    return [(finding.text, finding.verdict) for finding in Checker(library).check(TITLE + text)]


@pytest.mark.parametrize(
    ("sentence", "theirs", "own"),
    [
        ("Overdue trade debtors were {}.", "£874k", "£93k"),
        ("Interest on the bank loan was {}.", "£600k", "£4k"),
        ("We wrote off {} of stock.", "£316k", "£12k"),
        ("We hired {} people.", "123", "27"),
        ("We resolved {} complaints.", "19", "23"),
        ("Creditor days were {}.", "41", "33"),
        ("Pensions cost {}.", "£207k", "£21k"),
        ("Supplier satisfaction was {}.", "86%", "79%"),
        ("## Costs\n\nThe order book stands at {}.", "£461k", "£520k"),
        ("Hotels outside Bath are capped at {} a night.", "£170", "£120"),
        ("A van costs {} in total.", "£9,600", "£28,800"),
        ("Cost of sales so far this quarter is {}.", "£461k", "£1,320k"),
        ("Total overheads were {}.", "£94k", "£151k"),
        ("Tanker Avon was off the road for {} days.", "16", "23"),
        ("Some {} of fuel is unhedged.", "65%", "35%"),
        ("A van costs {} a month.", "£9,600", "£800"),
    ],
)
def test_neither_the_sources_figure_nor_the_writers_is_judged(library, sentence, theirs, own):
    for figure in (theirs, own):
        assert verdicts(library, sentence.format(figure)) == [(figure, "unsupported")]


def test_a_bare_dollar_sign_proves_no_other_dollar(library):
    assert verdicts(library, "The licence fee was C$4,300.") == [("C$4,300", "unsupported")]
    assert verdicts(library, "The licence fee was $4,300.") == [("$4,300", "supported")]


def test_respectively_pairs_names_with_figures(library):
    sentence = "Truro and Exeter had revenue of {} and {} respectively."
    assert "supported" not in dict(verdicts(library, sentence.format("£452k", "£318k"))).values()
    assert "contradicted" not in dict(verdicts(library, sentence.format("£318k", "£452k"))).values()


def test_a_period_in_brackets_belongs_to_the_figure_beside_it(library):
    assert verdicts(library, "Headcount was 123 (May: 118).") == [("123", "supported"), ("118", "supported")]


def test_a_rise_is_held_against_the_period_before(library):
    assert verdicts(library, "Trade debtors rose to £874k.") == [("rose", "contradicted"), ("£874k", "supported")]
    assert verdicts(library, "Trade debtors fell to £874k.") == [("£874k", "supported")]
    assert verdicts(library, "Trade debtors rose on last year to £874k.") == [("£874k", "supported")]
    assert FigureCompleter(library).complete(TITLE + "In June, trade debtors rose to ", None) is None


def test_a_fix_in_a_table_keeps_every_digit(tmp_path):
    (library := Library(tmp_path)).add_upload("a.csv", "£000,May 2026,June 2026\nRevenue,1242,1314".encode())
    (finding,) = Checker(library).check("| £000 | June 2026 |\n|---|---|\n| Revenue | 1,341 |")
    assert finding.fix == "1,314"


def test_a_scale_beside_the_title_is_for_every_date(tmp_path):
    sheet = "Balance sheet,£000,\n,30 Jun 2026,31 May 2026\nVan loan,5420,5495\nCash at bank,2318,2604"
    (library := Library(tmp_path)).add_upload("a.csv", sheet.encode())
    assert verdicts(library, "The van loan fell to £5,420k.") == [("£5,420k", "supported")]
    assert verdicts(library, "At 31 May the van loan was £5,495k.") == [("£5,495k", "supported")]


def test_under_a_limit_is_not_over_it(library):
    assert ("28", "supported") in verdicts(library, "Invoices over 60 days were 28.")
    assert ("28", "supported") not in verdicts(library, "Invoices under 60 days were 28.")


@pytest.mark.parametrize(
    ("sentence", "is_wrong"),
    [
        ("Revenue missed budget by £26k.", False),
        ("Revenue beat budget by £26k.", True),
        ("Fuel costs beat budget by £14k.", False),
        ("Fuel costs missed budget by £14k.", True),
    ],
)
def test_beating_a_budget_depends_on_what_it_is_for(tmp_path, sentence, is_wrong):
    sheet = "£000,Actual,Budget,Variance\nRevenue,412,438,-26\nFuel costs,94,108,14"
    (library := Library(tmp_path)).add_upload("June 2026.csv", sheet.encode())
    assert {found == "contradicted" for _, found in verdicts(library, sentence)} == {is_wrong}
