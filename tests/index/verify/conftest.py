"""A small firm's books: monthly accounts with a budget, a table of depots, a balance sheet and an export of orders."""

import io
import random
from datetime import date, timedelta

import openpyxl
import pytest

from truenib.server.assistant.library import Library

MONTHS = ["Apr-26", "May-26", "Jun-26", "Jul-26", "Aug-26", "Sep-26"]
SALES = {
    "Wholesale": ([612, 655, 701, 688, 640, 745], [600, 640, 680, 700, 690, 720]),
    "Shops": ([231, 244, 262, 291, 305, 268], [240, 250, 260, 270, 280, 260]),
    "Online": ([96, 104, 99, 87, 82, 91], [100, 100, 105, 105, 110, 110]),
}
COST_OF_SALES = [571, 602, 644, 633, 618, 655]


def accounts(september_shops=268):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "P&L"
    sales = {name: [*actual, *budget] for name, (actual, budget) in SALES.items()}
    sales["Shops"][5] = september_shops
    totals = [sum(month) for month in zip(*sales.values(), strict=True)]
    profits = [total - cost for total, cost in zip(totals, COST_OF_SALES, strict=False)]
    for row in (
        ["Ferncliff Bakery: profit and loss"],
        ["£000"],
        [],
        ["", "Actual", *[None] * 5, "Budget"],
        ["", *MONTHS * 2],
    ):
        sheet.append(row)
    sheet.merge_cells("B4:G4")
    sheet.merge_cells("H4:M4")
    for row in (["Revenue"], *([f"  {name}", *values] for name, values in sales.items()), ["Total revenue", *totals]):
        sheet.append(row)
    sheet.append(["Cost of sales", *COST_OF_SALES])
    sheet.append(["Gross profit", *profits])
    sheet = book.create_sheet("Balance sheet")
    for row in (
        ["£000", *MONTHS],
        ["Trade debtors", 410, 432, 455, 471, 449, 498],
        ["Current assets", 905, 930, 962, 990, 971, 1046],
        ["Current liabilities", 512, 520, 533, 548, 540, 561],
    ):
        sheet.append(row)
    sheet = book.create_sheet("Depots")
    for row in (
        ["Depots, Q3 2026"],
        ["Depot", "Deliveries", "Fuel cost (£)", "On time %"],
        ["Truro", 4120, 18540, "96.1%"],
        ["Exeter", 6350, 24130, "93.4%"],
        ["Taunton", 2875, 14950, "97.2%"],
    ):
        sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def order_rows():
    chance = random.Random(4)
    days = sorted(date(2026, 7, 1) + timedelta(nth % 92) for nth in range(460))
    counties, channels = ["Cornwall", "Devon", "Somerset"], ["Web", "Phone", "Rep"]
    return [
        (f"SO-{7000 + nth}", day, chance.choice(counties), chance.choice(channels), chance.randrange(4000, 90000) / 100)
        for nth, day in enumerate(days)
    ]


@pytest.fixture(scope="session")
def orders():
    return order_rows()


@pytest.fixture(scope="session")
def make_accounts():
    return accounts


@pytest.fixture(scope="session")
def bakery(tmp_path_factory, orders):
    library = Library(tmp_path_factory.mktemp("bakery"))
    lines = ["order_no,order_date,county,channel,net_value_gbp", *(",".join(map(str, row)) for row in orders)]
    assert library.add_upload("Accounts 2026.xlsx", accounts()).added
    assert library.add_upload("orders.csv", "\n".join(lines).encode()).added
    return library
