import pytest

from support.accounts import NOTES, TITLE, firms_library
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.figure_completion import FigureCompleter
from truenib.server.assistant.library import Library


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return firms_library(tmp_path_factory.mktemp("verdicts"))


def checked(library, text, uri=None):
    return Checker(library).check(text, uri)


def library_of(folder, **sources):
    library = Library(folder)
    for name, text in sources.items():
        library.add_upload(name.replace("_", "."), text.encode())
    return library


@pytest.mark.parametrize(
    ("sentence", "message", "fix"),
    [
        ("Coast revenue in September was £263k.", "£263k is August's figure. September's is £348k.", "£348k"),
        ("Coast revenue in September was £325k.", "£325k is the budget. The actual is £348k.", "£348k"),
        (
            "Coast revenue in September was £217k.",
            "£217k is the figure for Hills. The figure for Coast is £348k.",
            "£348k",
        ),
        ("Coast revenue in September was £384,000.", "The source gives £348,000.", "£348,000"),
        ("Coast revenue in September was £348m.", "The source gives £348k.", "£348k"),
        ("Operating profit in August was £19k.", "The source's figure is negative.", None),
    ],
)
def test_a_slip_is_explained(library, sentence, message, fix):
    (finding,) = checked(library, TITLE + sentence)
    assert (finding.verdict, finding.fix) == ("contradicted", fix)
    assert finding.message.startswith(message)


@pytest.mark.parametrize(
    "sentence",
    [
        "The order book stands at £815k.",
        "Capital expenditure was more than £10,000.",
        "We want marketing to spend £60k next year.",
    ],
)
def test_a_true_figure_that_no_source_prints_is_left_open(library, sentence):
    (finding,) = checked(library, TITLE + sentence)
    assert (finding.verdict, finding.fix) == ("unsupported", None) and finding.reason


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue for the quarter was £1,446k.",
        "Marketing in September was £8k over budget.",
        "Revenue in September rose 34%.",
        "Some 62% of dealers do not order online.",
    ],
)
def test_a_true_figure_that_follows_from_the_cells_shows_its_working(library, sentence):
    (finding,) = checked(library, TITLE + sentence)
    assert finding.verdict == "supported" and "=" in finding.working


def test_a_quarters_total_is_not_its_monthly_average(tmp_path):
    library = library_of(tmp_path, a_md="| | Q1 2026 | Q2 2026 |\n|-|-|-|\n| Visits | 491 | 679 |")
    (finding,) = checked(library, "In Q2 2026, visits averaged 679 a month.")
    assert (finding.verdict, finding.fix) == ("contradicted", "226")


def test_last_quarters_figure_is_named_as_such(library):
    (finding,) = checked(library, TITLE + "The order book stands at £740k.")
    assert finding.reason == "missing" and "£740k is Q2 2026's figure" in finding.message


def test_a_heading_gives_the_period_and_the_subject(library):
    (finding,) = checked(library, "# Tarnside: August 2026\n\n## Hills\n\nRevenue was £158k.")
    assert (finding.verdict, finding.facts[0].source.cell) == ("supported", "'P&L'!C8")


def test_sources_that_disagree_are_both_shown_and_neither_supports(tmp_path):
    said = "Harbour revenue in 2024 was ${} million."
    library = library_of(tmp_path, a_md=said.format(41.7), b_md=said.format(48.2))
    (finding,) = checked(library, said.format(48.2))
    assert (finding.verdict, finding.reason) == ("unsupported", "disputed")
    assert {option.text for option in finding.options} == {"$41.7 million", "$48.2 million"}
    assert FigureCompleter(library).complete("Harbour revenue in 2024 was ", None) is None


def test_a_copy_or_an_earlier_version_of_the_draft_is_no_evidence(library):
    later = NOTES.replace("212", "221") + "\nThe new frame goes on sale in spring."
    assert {finding.verdict for finding in checked(library, later)} == {"unsupported"}


def test_a_table_in_the_draft_is_checked_cell_by_cell(library):
    table = "| £000 | August | September |\n|---|---|---|\n| Marketing | 24 | 64 |\n| Salaries | 135 | 141 |"
    found = [(finding.text, finding.verdict, finding.fix) for finding in checked(library, TITLE + table)]
    assert found == [
        ("24", "supported", None),
        ("64", "contradicted", "46"),
        ("135", "supported", None),
        ("141", "supported", None),
    ]


def test_a_table_without_a_scale_takes_the_one_at_which_its_cells_agree(library):
    header = "| | August | September |\n|---|---|---|\n"
    rows = "| Marketing | 24 | 64 |\n| Salaries | 135 | 141 |"
    assert [finding.fix for finding in checked(library, TITLE + header + rows)] == [None, "46", None, None]
    assert {finding.verdict for finding in checked(library, f"{TITLE}{header}| Marketing | 25 | 64 |")} == {
        "unsupported"
    }


def test_a_figure_in_a_table_that_could_not_be_read_is_called_unread(tmp_path):
    scaled = "| (in millions) | 2023 | 2022 |\n| Sales | $5 | $4 |\n\nMore follows.\n\n" * 3
    library = library_of(tmp_path, a_md=scaled + "| 2023 | 2022 |\n| Rent | $12 | $11 |")
    assert [finding.reason for finding in checked(library, "Rent in 2023 was $12 million.")] == ["unread"]


def test_a_fiscal_year_in_one_source_dates_the_others(tmp_path):
    library = library_of(
        tmp_path,
        a_md="# Review for the year ended 30 June 2026\n\nDonations were $231,400.",
        b_csv="Service 2025-26,Q1,Q2,Q3,Q4\nMeals served,6215,7140,6583,7462\nBeds provided,412,298,335,486",
    )
    text = "# Report for 2025-26\n\nWe served {} meals in the December quarter."
    assert [checked(library, text.format(count))[0].verdict for count in ("7,140", "7,462")] == [
        "supported",
        "contradicted",
    ]


def test_a_table_of_thousands_does_not_scale_its_head_count(library):
    table = "| £000 | September |\n|---|---|\n| Marketing | 46 |\n| Headcount | 88 |"
    assert [finding.verdict for finding in checked(library, TITLE + table)] == ["supported"] * 2


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("# Review, May 2026\n\nWe had 34 vans.", "# Review, June 2026\n\nRent in May was low. We had 34 vans."),
        ("# Q4 2025\n\nOur guidance for 2026 is as follows:\n\n- Revenue of $43 million", "Revenue in 2026 was $43m."),
        ("# 2025\n\nRevenue was $43 million.", "# 2026\n\nRevenue was more than $40 million."),
        ("# 2025\n\nExcluding a $3 million fine, net income was $43 million.", "Net income in 2025 was $43 million."),
        ("# 2025\n\nDeferred tax assets:\n\n| $000 | 2025 |\n|-|-|\n| Inventories | 94 |", "2025 inventory was $94k."),
    ],
)
def test_a_figure_for_something_slightly_different_is_no_proof(tmp_path, source, draft):
    assert checked(library_of(tmp_path, a_md=source), draft)[-1].verdict == "unsupported"


def test_a_bare_quarter_is_that_of_the_months_beside_it(tmp_path):
    library = library_of(tmp_path)
    library.add_upload("Tracker 2026.csv", b",Jul,Aug,Sep,Qtr,Prev qtr\nCVs sent,912,734,1087,2733,2851")
    verdicts = [checked(library, f"CVs sent in Q3 2026 were {count}.")[0].verdict for count in ("2,733", "2,851")]
    assert verdicts == ["supported", "contradicted"]
