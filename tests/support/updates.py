"""A small workbook that a test can revise, and drafts that are out of step with it."""

import base64

import openpyxl

from support.documents import saved

NAME = "depot.xlsx"
STALE = "Freight in September 2026 was £24k. Packaging in September 2026 was £135k."  # August's figures
FRESH = "Freight in September 2026 was £46k. Packaging in September 2026 was £141k."
BLANKS = "Freight costs in July 2026 were £xxk. Packaging in July 2026 was £xxk."
FILLED = "Freight costs in July 2026 were £31k. Packaging in July 2026 was £132k."
UNSETTLED = "The mural cost £7,512."
FALSE_WORD = "Freight rose to £24k in August 2026."
TOTAL = "Packaging in Q3 2026 was £408k."


def depot(freight_in_september=46):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    book.active.append(["£000", "Jul-26", "Aug-26", "Sep-26"])
    book.active.append(["Freight", 31, 24, freight_in_september])
    book.active.append(["Packaging", 132, 135, 141])
    return saved(book)


def upload_depot(client, **changes):
    client.request("truenib/addSource", {"name": NAME, "base64": base64.b64encode(depot(**changes)).decode()})
