"""Which unit and scale each cell of a sheet gets."""

import pytest

from support.documents import cells, readings, workbook


def amounts(text):
    return [(reading.value, reading.unit) for reading in cells(workbook(Sheet1=text)).values()]


@pytest.mark.parametrize(
    ("unit", "amount", "words"),
    [
        ("Percent", (12, "%"), ("Percent",)),
        ("Number", (12, ""), ("Number",)),
        ("'000s", (12e3, ""), ()),
        ("Number '000", (12e3, ""), ("Number",)),
        ("Dollars", (12, "USD"), ()),
        ("Millions of dollars", (12e6, "USD"), ()),
        ("£000", (12e3, "GBP"), ()),
        ("EUR", (12, "EUR"), ()),
        ("kSEK", (12e3, "SEK"), ()),
        ("₹ lakh", (12e5, "INR"), ()),
        ("percentage points", (12, "points"), ("percentage points",)),
        ("bps", (0.12, "points"), ("bps",)),
        ("Rate", (12, ""), ("Rate",)),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "|East|West\n|{0}|{0}\nLeeds|11|12",
        "|East|West\n|%|<\nYork|1|2\n|{0}|<\nLeeds|11|12",
        "Town|Unit|East|West\nYork|%|1|2\nLeeds|{0}|11|12",
    ],
)
def test_a_row_or_a_column_of_units(layout, unit, amount, words):
    *_, reading = cells(workbook(Sheet1=layout.format(unit))).values()
    assert ((reading.value, reading.unit), reading.rows, reading.columns) == (amount, ("Leeds",), ("West", *words))


def test_a_section_holds_across_rows_of_units():
    found = cells(workbook(Sheet1="|East|West\nWomen\n|Number|<\n>Young|40|50\n|Percent|<\n>Young|4|5"))
    assert [(found[cell].rows, found[cell].unit) for cell in ("C4", "C6")] == [
        (("Women", "Young"), ""),
        (("Women", "Young"), "%"),
    ]


@pytest.mark.parametrize("table", ["£000\n|Q1\nRevenue|900\n{}|51", "|Q1\n|£000\nRevenue|900\n{}|51"])
@pytest.mark.parametrize(
    ("label", "amount"),
    [
        ("Headcount (FTE)", (51, "")),
        ("Debtor days", (51, "")),
        ("Tickets logged", (51, "")),
        ("Churn rate", (51, "")),
        ("Gross margin %", (51, "%")),
        ("Average order value (£)", (51, "GBP")),
        ("Revenue from customers", (51e3, "GBP")),
        ("Over 60 days", (51e3, "GBP")),
        ("Run rate", (51e3, "GBP")),
    ],
)
def test_a_note_scales_only_money(table, label, amount):
    assert amounts(table.format(label)) == [(900e3, "GBP"), amount]


@pytest.mark.parametrize("label", ["Orders", "Revenue per head", "Payments (m)"])
def test_what_could_be_at_either_scale_gives_no_reading(label):
    assert amounts(f"£000\n|Q1\nRevenue|900\n{label}|51") == [(900e3, "GBP")]


def test_money_may_be_broken_down_by_things():
    assert amounts("£000\n|Q1\nRevenue\n>Stores|51") == [(51e3, "GBP")]


def test_a_currency_in_the_title_leaves_counts_alone():
    table = "Campaigns (AUD, excl. GST)\nCampaign|Spend|Clicks|Headcount\nSpring|1200|300|4"
    assert amounts(table) == [(1200, "AUD"), (300, ""), (4, "")]


def test_a_sign_on_one_row_of_a_sheet_is_not_the_next_rows():
    assert amounts("|Q1\nKiosk spend|£4.20\nShirts|310\nSickness|5.3%\nFleet|7.2") == [
        (4.2, "GBP"),
        (310, ""),
        (5.3, "%"),
        (7.2, ""),
    ]


def test_a_sign_under_unit_is_the_whole_rows():
    assert amounts("Measure|Unit|Q1|Q2\nCost of a hire|€|1410|1380") == [(1410, "EUR"), (1380, "EUR")]


def test_a_columns_own_unit_beats_the_rows():
    assert amounts("Measure|Unit|2026|Reward £m\nLeakage|Ml/d|86|2\nMeters|%|61|3") == [
        (86, ""),
        (2e6, "GBP"),
        (61, "%"),
        (3e6, "GBP"),
    ]


def test_among_scaled_sheets_only_money_is_in_doubt():
    scaled = dict.fromkeys("ABC", "£000|Q1\nRevenue|900")
    found = cells(workbook(**scaled, D="|Q1\n\nNear misses|7\nRent|12"))
    assert (found["B3"].value, "B4" in found) == (7, False)


def test_flags_are_dropped():
    assert amounts("|Men|Women|All\nSmokers|12.3 E|4.1*|F\nOthers|7.5E|x|9") == [
        (12.3, ""),
        (4.1, ""),
        (7.5, ""),
        (9, ""),
    ]


@pytest.mark.parametrize(
    "table", ["|2025|2026\nHeadcount|1987|2010", "Site|Headcount\nLeeds|1987\nYork|2010", "|May|June\nVisits|1987|2010"]
)
def test_counts_that_look_like_years(table):
    assert amounts(table) == [(1987, ""), (2010, "")]


def test_a_year_before_a_note_is_a_heading():
    assert readings("a.md", "| | 2019 €m |\n|-|-|\n| Pensions | 166 |") == [("Pensions", "2019", 166e6, "EUR")]
