"""A fictional firm's management accounts, deck notes and last quarter's paper."""

import openpyxl
from openpyxl.styles import Alignment

from truenib.server.assistant.library import Library

TITLE = "# Tarnside Cycles Ltd: board update, Q3 2026\n\n"
MONTHS = ["Jul-26", "Aug-26", "Sep-26"]
PROFIT_AND_LOSS = [
    ["Tarnside Cycles Ltd"],
    ["Profit and loss, £000"],
    [],
    [None, "Actual", None, None, "Budget"],
    [None, *MONTHS, *MONTHS],
    ["Revenue"],
    [" Coast", 286, 263, 348, 291, 274, 325],
    [" Hills", 174, 158, 217, 183, 169, 204],
    ["Total revenue", 460, 421, 565, 474, 443, 529],
    ["Marketing", 31, 24, 46, 33, 29, 38],
    ["Salaries", 132, 135, 141, 130, 134, 137],
    ["Operating profit", 27, -19, 63, 35, 12, 52],
]
BALANCES = [
    ["Month-end figures"],
    [None, *MONTHS],
    ["Cash at bank (£000)", 612, 587, 694],
    ["Headcount", 81, 84, 88],
]
LAST_PAPER = """# Tarnside Cycles Ltd: board update, Q2 2026

Revenue for the quarter was £1.31m. The order book stands at £740k. Staff turnover was 11%.
"""
NOTES = """# Tarnside Cycles Ltd: notes for Q3 2026

Capital expenditure in the quarter was £72,000. Some 38% of dealers order online.

Exports to Norway were £54,300. Warranty claims fell 14% to 212.
"""


def write_accounts(path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, PROFIT_AND_LOSS), (book.create_sheet("Balances"), BALANCES)):
        for row in rows:
            sheet.append([cell.strip() if isinstance(cell, str) else cell for cell in row] or [None])
    sheet = book.active
    sheet.title = "P&L"
    sheet.merge_cells("B4:D4")
    sheet.merge_cells("E4:G4")
    for cell in ("A7", "A8"):
        sheet[cell].alignment = Alignment(indent=1)
    book.save(path)


def firms_library(home):
    (sources := home / "sources").mkdir()
    write_accounts(sources / "Accounts Sep 2026.xlsx")
    (sources / "Board paper Q2.md").write_text(LAST_PAPER, "utf-8")
    (sources / "Notes.md").write_text(NOTES, "utf-8")
    library = Library(home / "index")
    assert not library.add([sources]).failures
    return library
