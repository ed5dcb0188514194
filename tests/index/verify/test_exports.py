"""Counts, sums and averages over the rows of an export."""

from statistics import mean

import pytest

from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library

TITLE = "# Ferncliff Bakery: board report, Q3 2026\n\n"


def values(orders, county=None, channel=None, month=None, over=0):
    return [
        value
        for _, day, its_county, its_channel, value in orders
        if county in (None, its_county)
        and channel in (None, its_channel)
        and month in (None, day.month)
        and value > over
    ]


def finding(library, sentence, figure):
    start = len(TITLE) + sentence.index("{}")
    return next(one for one in Checker(library).check(TITLE + sentence.format(figure)) if one.start == start)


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
    assert finding(library, "We took {} orders in September.", len(values(rows, month=9))).verdict == "unsupported"
    assert finding(library, "We took {} orders in the quarter.", len(rows)).verdict == "unsupported"
