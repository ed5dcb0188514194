"""A source whose row a draft names in other words, so that only the writer can tie the two."""

import openpyxl

from support.documents import saved

TAKINGS = "Our takings were £5,000 in March 2026."
WRONG_TAKINGS = "Our takings were £6,500 in April 2026."


def ledger():
    book = openpyxl.Workbook()
    book.active.title = "Shop"
    for row in [["£", "March 2026", "April 2026"], ["Counter", 5000, 5600], ["Postage", 310, 290]]:
        book.active.append(row)
    return saved(book)
