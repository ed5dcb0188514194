"""Counts, sums and averages over the rows of an export."""

from datetime import date, timedelta
from statistics import mean

import pytest

from support.board_report import finding
from truenib.server.assistant.library import Library


def values(orders, county=None, channel=None, month=None, over=0):
    return [
        value
        for _, day, its_county, its_channel, value in orders
        if county in (None, its_county)
        and channel in (None, its_channel)
        and month in (None, day.month)
        and value > over
    ]


@pytest.mark.parametrize(
    ("sentence", "form", "answer"),
    [
        ("We took {} orders in the quarter.", "{}", lambda rows: len(values(rows))),
        ("We took {} web orders in August.", "{}", lambda rows: len(values(rows, channel="Web", month=8))),
        ("Devon placed {} phone orders.", "{}", lambda rows: len(values(rows, "Devon", "Phone"))),
        ("Orders from Cornwall were worth {}.", "£{:,.0f}", lambda rows: sum(values(rows, "Cornwall"))),
        ("The average order in July was {}.", "£{:.0f}", lambda rows: mean(values(rows, month=7))),
        ("We took {} orders over £500.", "{}", lambda rows: len(values(rows, over=500))),
        ("{} of orders came from Somerset.", "{:.0%}", lambda rows: len(values(rows, "Somerset")) / len(rows)),
    ],
)
def test_rows_are_filtered_by_what_the_sentence_names(bakery, orders, sentence, form, answer):
    right = answer(orders)
    assert finding(bakery, sentence, form.format(right)).verdict == "supported"
    slip = finding(bakery, sentence, form.format(type(right)(right * 1.3)))
    assert (slip.verdict, slip.fix) == ("contradicted", form.format(right))


@pytest.mark.parametrize(
    "sentence",
    [
        "We took {} late orders in the quarter.",
        "We took {} orders from Dorset.",
        "We cancelled {} orders.",
        "{} orders were returned.",
        "We have taken {} orders so far this year.",
        "We took {} orders in June.",
        "We expect {} orders in the quarter.",
    ],
)
def test_what_no_column_or_date_records_is_left_open(bakery, orders, sentence):
    assert {finding(bakery, sentence, figure).verdict for figure in (len(orders), 37)} == {"unsupported"}


def test_an_export_that_stops_in_mid_month_gives_no_total_for_it(tmp_path, orders):
    library, rows = Library(tmp_path), [row for row in orders if (row[1].month, row[1].day) <= (9, 12)]
    lines = ["order_no,order_date,county,channel,net_value_gbp", *(",".join(map(str, row)) for row in rows)]
    assert library.add_upload("orders.csv", "\n".join(lines).encode()).added
    assert finding(library, "We took {} orders in August.", len(values(rows, month=8))).verdict == "supported"
    september = finding(library, "We took {} orders in September.", len(values(rows, month=9)))
    assert september.verdict == "unsupported" and "to 2026-09-12, and not for all of September" in september.message
    assert finding(library, "We took {} orders in the quarter.", len(rows)).verdict == "unsupported"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Every third order is cancelled, every fourth ticket is on billing, and July's close ten days on."""
    days = [date(2026, 7, 1) + timedelta(nth % 92) for nth in range(276)]
    files = {
        "orders.csv": ["Order No,Order Date,Units,Discount %,Order Total ($),Status"]
        + [f"SO-{900 + n},{day},7,5%,120,{'Completed' if n % 3 else 'Cancelled'}" for n, day in enumerate(days)],
        "tickets.csv": ["Ticket ID,Created,Closed,Status,Topic"]
        + [
            f"T-{500 + n},{day},{day + timedelta(10 * (day.month == 7))},Closed,{'Access' if n % 4 else 'Billing'}"
            for n, day in enumerate(days)
        ],
        "staff.csv": ["Employee ID,Department,FTE,Annual Salary,Currency"]
        + [f"E{100 + n},{'Sales' if n % 2 else 'Finance'},0.5,40000,{'GBP' if n % 3 else 'USD'}" for n in range(60)],
    }
    library = Library(tmp_path_factory.mktemp("desk"))
    for name, lines in files.items():
        assert library.add_upload(name, "\n".join(lines).encode()).added
    return library


@pytest.mark.parametrize(
    ("sentence", "right", "of_something_else"),
    [
        ("We had {} completed orders in the quarter.", "184", "1,288"),
        ("There were {} billing tickets in the quarter.", "69", "276"),
        ("We closed {} tickets in August.", "123", "93"),
        ("Staff in Finance total {} FTE.", "15", "30"),
        ("We have {} sales staff.", "30", "15"),
    ],
)
def test_each_word_finds_its_own_column(desk, sentence, right, of_something_else):
    assert finding(desk, sentence, right).verdict == "supported"
    assert finding(desk, sentence, of_something_else).verdict != "supported"


@pytest.mark.parametrize(
    ("sentence", "of_something_else", "own"),
    [
        ("Profit on completed orders in the quarter was {}.", "$22,080", "$4,100"),
        ("Discounts on completed orders in the quarter came to {}.", "$22,080", "$1,104"),
        ("We had {} discounted completed orders in the quarter.", "184", "61"),
        ("New customers placed {} completed orders in the quarter.", "184", "61"),
        ("Schools are our newest market. They raised {} tickets in July.", "93", "20"),
    ],
)
def test_another_amount_kind_or_subject_is_left_open(desk, sentence, of_something_else, own):
    assert {finding(desk, sentence, figure).verdict for figure in (of_something_else, own)} == {"unsupported"}


def test_a_heading_that_no_column_explains_withholds_a_fix(desk):
    assert finding(desk, "## Support\n\nWe received {} tickets in July.", "20").fix == "93"
    assert finding(desk, "## Canada\n\nWe received {} tickets in July.", "20").verdict == "unsupported"
