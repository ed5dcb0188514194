"""Row-level data is read as a table, without its totals, whatever the form of its file."""

import csv
import io
import math
import random
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest

from truenib.index.facts.export import Days, Labels, Numbers
from truenib.index.readers import read_bytes

HEADER = "Order,Date,Customer,Region,Amount (£)\n"
ORDERS = """\
SO-1,01/07/2026,Kestrel,North,100.10
SO-2,13/07/2026,Total Fitness,North,250.25
SO-3,02/08/2026,All Saints School,South,75.50
SO-4,30/08/2026,kestrel ,South,1200.00
SO-5,03/09/2026,Kestrel,South,-20.00
"""
AMOUNTS = [100.1, 250.25, 75.5, 1200, -20]
NORTH, SOUTH = ORDERS[: ORDERS.index("SO-3")], ORDERS[ORDERS.index("SO-3") :]
CAMPAIGNS = "Campaign,Channel,Budget,Spend\nA,Search,100,90\nB,Search,200,210\nC,Social,300,310\nD,Social,600,615\n"


def exports(text, name="orders.csv"):
    return read_bytes(name, text if isinstance(text, bytes) else text.encode()).exports


def workbook(rows, formats=None, name="Orders"):
    book = openpyxl.Workbook()
    book.active.title = name
    for row in rows:
        book.active.append(row)
    for letter, code in (formats or {}).items():
        for cell in book.active[letter]:
            cell.number_format = code
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def column(heading, cells, above=""):
    stream = io.StringIO()
    csv.writer(stream).writerows([["Ref", heading], *([f"R-{n}", cell] for n, cell in enumerate(cells))])
    (export,) = exports(above + stream.getvalue())
    assert len(export.rows) == len(cells)
    return export.columns[1]


def test_columns_are_typed_and_rows_keep_their_lines():
    (export,) = exports(f"Orders, third quarter\n\n{HEADER}{ORDERS}\nSource: ERP\n".replace("Orders,", "Orders of the"))
    order, day, customer, _, amount = export.columns
    assert (export.captions, export.notes) == (("Orders of the third quarter",), ("Source: ERP",))
    assert export.rows.tolist() == [4, 5, 6, 7, 8] and export.has_readings and export.sheet == ""
    assert isinstance(order, Labels) and str(day.days[2]) == "2026-08-02"
    assert customer.values == ("Kestrel", "Total Fitness", "All Saints School")
    assert customer.codes.tolist() == [0, 1, 2, 0, 0]
    assert (amount.letter, amount.unit, amount.step, amount.numbers.tolist()) == ("E", "GBP", 0.01, AMOUNTS)


@pytest.mark.parametrize(
    "body",
    [
        ORDERS + "Total,,,,1605.85\n",
        ORDERS + ",,,Grand total:,1605.85\n",
        ORDERS + ",Total,,,9999\n",
        ORDERS + ",,,,1605.85\n",
        ORDERS + "Sum,,,,1605.85\nAverage,,,,321.17\n",
        ORDERS + "All orders,,,,1605.85\n",
        ORDERS + "5 orders,,,,1605.85\n",
        "Total,,,,1605.85\n" + ORDERS,
        f"{NORTH},,,North total,350.35\n{SOUTH},,,South total,1255.50\nTotal,,,,1605.85\n",
        f"{NORTH},,,North,350.35\n\n{SOUTH},,,South,1255.50\n\n,,,Both,1605.85\n",
        f",,,North,350.35\n{NORTH},,,South,1255.50\n{SOUTH}",
        f"{NORTH}Page 1 of 2\n\n{HEADER}{SOUTH}Page 2 of 2\n",
        f"{NORTH}Carried forward,,,,350.35\n{HEADER}Brought forward,,,,350.35\n{SOUTH}",
        ORDERS + "Rows,5\nExported by,admin\n",
        ORDERS + "\nSummary\nNorth,,,,350.35\nSouth,,,,1255.50\n",
        ORDERS + "\nRegion,Orders,Amount\nNorth,2,350.35\nSouth,3,1255.50\n",
        ORDERS.replace("\n", "\n\n"),
        ORDERS.replace("Total Fitness", "Total"),
        ",,,-,£\n" + ORDERS,
    ],
)
@pytest.mark.parametrize("above", ["", "Report,Orders\nCreated,2026-10-02\n\n"])
def test_totals_repeated_headers_and_footers_are_left_out(above, body):
    (export,) = exports(above + HEADER + body)
    assert export.columns[-1].numbers.tolist() == AMOUNTS


@pytest.mark.parametrize(
    "last", ["", "Total,,1200,1225", "All campaigns,All,1200,1225", ",,1200,1225", "Marketing,Mixed,1200,1225"]
)
def test_a_short_list_keeps_its_readings_and_a_row_that_adds_up_by_chance(last):
    document = read_bytes("campaigns.csv", (CAMPAIGNS + last).encode())
    assert document.exports[0].columns[2].numbers.tolist() == [100, 200, 300, 600]
    assert any(passage.readings for passage in document.passages)


def test_a_value_that_stands_for_all_the_others_is_left_out():
    rows = [("England", 5121, 5310), ("Wales", 312, 333), ("Scotland", 544, 561), ("Great Britain", 5977, 6204)]
    lines = [f"{year},{row[0]},{row[1 + n]}" for n, year in enumerate((2025, 2026)) for row in rows]
    (export,) = exports("\n".join(["Year,Nation,Visits", *lines]))
    assert export.columns[1].values == ("England", "Wales", "Scotland")


@pytest.mark.parametrize(
    "text",
    [
        "Region,Team,Jul-26,Aug-26\n" + "".join(f"R{n},A,1{n},2{n}\n" for n in range(6)),
        ",,Actual,,Budget,\nSite,Team,Units,Value,Units,Value\n" + "".join(f"S{n},A,1,2,3,{n}\n" for n in range(6)),
        "Site,Team,Actual,Budget\n,,Sold,Sold\n" + "".join(f"S{n},A,5,{n}\n" for n in range(6)),
        "Line,Owner,Actual\nSales,A,9\n  North,A,4\n  South,A,5\nCosts,B,3\n  Rent,B,1\n  Pay,B,2\n",
        "Line,Owner,Actual\nRevenue,A,9\nCost of sales,A,4\nGross profit,A,5\nOverheads,B,3\nEBITDA,B,2\n",
        f"{HEADER}Budget\n{ORDERS}Actual\n{ORDERS}",
        f"Budget\n{HEADER}{ORDERS}\nActual\n{HEADER}{ORDERS}",
        "Line,Team,Cost\nRent,A,1\nRates,A,2\nPeople\nPay,B,4\nTravel,B,8\n",
        "Region,Revenue\nNorth,1\nSouth,2\nEast,3\nWest,4\n",
        HEADER + SOUTH,
        ORDERS,
    ],
)
def test_other_tables_are_no_exports(text):
    assert not exports(text)


def test_a_list_without_numbers_and_groups_named_once():
    (export,) = exports("Team,Name,Site\nSales,Ann,Leeds\n,Bo,York\n\nOps,Cy,Leeds\n,Di,\n,Ed,York\n")
    assert export.columns[0].codes.tolist() == [0, 0, 1, 1, 1] and export.columns[2].codes.tolist() == [0, 1, 0, -1, 1]


@pytest.mark.parametrize(
    ("heading", "cells", "numbers", "unit", "unread"),
    [
        ("net_value_gbp", ["1", "2.5", "(3)", "4-"], [1, 2.5, -3, -4], "GBP", 0),
        ("Amount (£000)", ["1", "2.5", "1,200", ""], [1e3, 2500, 1.2e6, None], "GBP", 0),
        ("Amount", ["1.234,50", "2,5", "1.200", "-0,5"], [1234.5, 2.5, 1200, -0.5], "", 0),
        ("Amount", ["£1", "£2", "€3", "£1.2m", "5"], [1, 2, None, 1.2e6, None], "GBP", 2),
        ("Amount", ["£1", "2", "3", "-"], [1, 2, 3, None], "GBP", 0),
        ("Amount", ["1", "2", "$3", "7"], [1, 2, None, 7], "", 1),
        ("Amount", ["1", "2", "#REF!", "tbc", "5"], [1, 2, None, None, 5], "", 2),
        ("Discount", ["5%", "10%", "12.5%", "0.2"], [5, 10, 12.5, None], "%", 1),
        ("Quantity", ["1999", "2001", "2010", "2020"], [1999, 2001, 2010, 2020], "", 0),
        ("Wait", ["5 days", "7 days", "3 weeks", "1 days"], [5, 7, None, 1], "", 1),
    ],
)
def test_numbers(heading, cells, numbers, unit, unread):
    found = column(heading, cells)
    assert [None if math.isnan(number) else number for number in found.numbers] == numbers
    assert (found.unit, found.unread) == (unit, unread)


def test_a_note_scales_money_but_not_counts():
    assert column("Spend", [1, 2, 4, 8], "Figures in £000\n").numbers[0] == 1000
    assert column("Clicks", [1, 2, 4, 8], "Figures in £000\n").numbers[0] == 1


@pytest.mark.parametrize(
    ("heading", "first"),
    [("Order no.", 1001), ("CustomerID", 7), ("Postcode", 90210), ("Year", 2020), ("Tel", 7700900123), ("Grade", 1)],
)
def test_numbers_that_name_things_are_labels(heading, first):
    assert isinstance(column(heading, range(first, first + 5)), Labels)
    assert isinstance(column("Amount", range(1001, 1006)), Numbers)


@pytest.mark.parametrize(
    ("cells", "first", "unread"),
    [
        (["01/07/2026", "13/07/2026", "02/07/2026", ""], "2026-07-01", 0),
        (["01/07/26", "07/13/26", "02/07/26", "soon"], "2026-01-07", 1),
        (["05/07/2026", "11/07/2026", "02/08/2026", "01/09/2026"], "2026-07-05", 0),
        (["05/07/2026", "01/07/2026", "03/03/2026", "09/09/2026"], "NaT", 2),
        (["01/07/2026", "13/07/2026", "07/14/2026", "07/07/2026"], "NaT", 1),
        (["01.07.2026"] * 4, "2026-07-01", 0),
        (["2026-07-01T09:30:00Z", "2026-07-01 23:59", "2026/7/2", "2026-02-30"], "2026-07-01", 1),
        (["1 July 2026", "Thu, 2 Jul 2026", "July 3, 2026 9:15 AM", "04-Jul-26"], "2026-07-01", 0),
        (["46204", "46205.5", "46206", "46207"], "2026-07-01", 0),
        (["20260701"] * 4, "2026-07-01", 0),
    ],
)
def test_days(cells, first, unread):
    found = column("Order date", cells)
    assert (str(found.days[0]), found.unread, found.is_monthly) == (first, unread, False)


@pytest.mark.parametrize("month", ["Jul-26", "2026-07", "July 2026", "07/2026", "2026-07-01"])
def test_months(month):
    found = column("Month", [month] * 4)
    assert (str(found.days[0]), found.is_monthly) == ("2026-07-01", True)


def test_a_workbook_gives_the_digits_that_it_hides():
    rows = [["Order", "Date", "Value"], *([1001 + n, date(2026, 7, 1 + n), 10.4] for n in range(5)), [None, None, 52]]
    (export,) = exports(workbook(rows, {"C": '"£"#,##0'}, "Q3 orders"), "orders.xlsx")
    assert [type(one) for one in export.columns] == [Labels, Days, Numbers]
    assert (export.sheet, export.columns[2].unit, export.columns[2].numbers.sum()) == ("'Q3 orders'", "GBP", 52)


@pytest.mark.parametrize("seed", range(24))
def test_any_form_of_any_export_gives_its_records(seed):
    pick = random.Random(seed)
    count = pick.choice([6, 60, 1995, 2600] if seed % 4 == 0 else [6, 60])
    regions = sorted(pick.choice(["Nörth", "South", "West"]) for _ in range(count))
    days = [date(2026, 1, 20) + timedelta(pick.randrange(300) * bool(n)) for n in range(count)]
    cents = [pick.randint(-5_000, 900_000) for _ in range(count)]
    is_workbook, separator = seed % 8 == 0, pick.choice(",;\t|")
    dated = pick.choice(["%d/%m/%Y", "%m/%d/%y", "%Y-%m-%d 10:15:00", "%d %b %Y"])
    plus, minus = pick.choice(["{}", "£{}"]), pick.choice(["-{}", "({})", "{}-"])
    marks = pick.choice([{}, str.maketrans(",.", ".,"), str.maketrans("", "", ",")])

    def money(amount):
        text = plus.format(f"{abs(amount) / 100:,.2f}".translate(marks))
        return amount / 100 if is_workbook else minus.format(text) if amount < 0 else text

    header = ["Order", "Date", "Region", "Value (£)"]
    rows, places = [*pick.choice([[], [["Orders"], []]]), header], []
    subtotal, repeats = pick.choice([None, "{} total", "{}", ""]), pick.random() < 0.3
    for n, region in enumerate(regions):
        rows.append([f"SO-{n}", days[n] if is_workbook else days[n].strftime(dated), region, money(cents[n])])
        places.append(len(rows))
        if subtotal is not None and regions[n + 1 : n + 2] != [region]:
            own = sum(amount for amount, other in zip(cents, regions, strict=True) if other == region)
            rows += [["", "", subtotal.format(region), money(own)], *([[], header] if repeats else [])]
    rows += pick.choice([[], [["Total", "", "", money(sum(cents))]], [["", "", "", money(sum(cents))]]])
    csv.writer(stream := io.StringIO(), delimiter=separator).writerows(rows)
    data = workbook(rows) if is_workbook else stream.getvalue().encode(pick.choice(["utf-8-sig", "utf-16", "cp1252"]))

    document = read_bytes("orders.xlsx" if is_workbook else "orders.csv", data)
    (export,) = document.exports
    _, day, region, value = export.columns
    assert export.rows.tolist() == places and day.days.tolist() == days
    assert [region.values[code] for code in region.codes] == regions
    assert np.round(value.numbers * 100).tolist() == cents and (value.unit, value.unread) == ("GBP", 0)
    assert export.has_readings == (count <= 2000) == (len(document.passages) >= count)
