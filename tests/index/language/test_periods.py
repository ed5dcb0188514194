import pytest
from hypothesis import given
from hypothesis import strategies as st

from truenib.index.language.intervals import Calendar, Interval, Relation, locate, name_of, relation
from truenib.index.language.periods import MONTHS, find_periods, is_period, period_of

JUNE = Calendar(6, split=True, known=True)


def located(text, within="Q3 2026", calendar=Calendar()):  # noqa: B008
    return locate((period_of(within), period_of(text)), calendar)[0]


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        ("Mar-25|2025-03|March 2025|Mar '25|03/2025|Mar 25|2025M03|March last year", "March 2025"),
        (
            "2024Q1|Q1 2024|1Q24|Q1 24|the first quarter of 2024|Jan-Mar 2024|three months ended March 30, 2024",
            "Q1 2024",
        ),
        ("H1 2026|the first half|between January and June|first six months of 2026", "H1 2026"),
        ("30 September 2026|2026-09-30|30/09/2026|9/30/2026|30.09.2026|30-Sep-26|Sept. 30", "30 September 2026"),
        ("this quarter|the quarter|Q3|July to September|the September quarter", "Q3 2026"),
        ("last quarter|the previous quarter|Q2|the June quarter", "Q2 2026"),
        ("a year ago|the same quarter last year|last year's third quarter|Q3 last year", "Q3 2025"),
        ("last month|the month before|August", "August 2026"),
        ("now|at the end of the quarter|quarter-end|at the end of September", "the end of September 2026"),
        ("year to date|YTD|so far this year", "the year to date"),
        ("FY26|this year|full-year 2026|the year ended 31 December 2026", "2026"),
    ],
)
def test_every_spelling_gives_the_same_interval(spellings, name):
    assert {text: name_of(located(text), Calendar()) for text in spellings.split("|")} == dict.fromkeys(
        spellings.split("|"), name
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("FY26", "2025-26"),
        ("the year to 30 June 2026", "2025-26"),
        ("July 2025 to June 2026", "2025-26"),
        ("last year", "2024-25"),
        ("the December quarter", "Q2 2025-26"),
        ("Q2 Oct-Dec", "Q2 2025-26"),
        ("September", "September 2025"),
        ("year end", "the end of June 2026"),
    ],
)
def test_follows_a_fiscal_calendar(text, name):
    assert name_of(located(text, "2025-26", JUNE), JUNE) == name


@pytest.mark.parametrize(
    ("given_", "expected"),
    [
        ("July to September", Relation.SAME),
        ("September", Relation.SAME_END),
        ("30 September", Relation.SAME_END),
        ("August", Relation.INSIDE),
        ("2026", Relation.AROUND),
        ("Q2", Relation.APART),
        ("Q3 2025", Relation.APART),
    ],
)
def test_relates_two_intervals(given_, expected):
    assert relation(located("Q3"), located(given_)) is expected


@pytest.mark.parametrize(
    "text", ["prices may rise by $2000", "May I ask", "a quarter of staff", "after six months", "they march"]
)
def test_finds_no_period(text):
    assert find_periods(text) == ()


def test_a_date_that_could_be_either_way_round_is_no_particular_day():
    either = located("01/07/2026")
    assert Relation.SAME not in {
        relation(located(day), either) for day in ("1 July 2026", "7 January 2026", "01/07/2026")
    }


def test_tells_a_heading_that_is_only_a_period():
    assert [is_period(text) for text in ("Year ended June 30,", "Three months", "Budget FY27")] == [True, True, False]


@given(st.integers(1990, 2060), st.integers(1, 12), st.integers(1, 12))
def test_a_quarters_name_reads_back_as_that_quarter(year, month, year_end):
    calendar = Calendar(year_end)
    last = calendar.closing(12 * year + month - 1, 3)
    quarter = Interval(last - 2, last)
    assert located(name_of(quarter, calendar), "", calendar)[:2] == quarter[:2]
    assert relation(quarter, located(f"{MONTHS[month - 1]} {year}", "", calendar)) in (
        Relation.INSIDE,
        Relation.SAME_END,
    )
