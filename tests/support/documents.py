"""Builds small files of each format for the readers' tests. Every company in them is fictional."""

import io
import re

import openpyxl
from openpyxl.styles import Alignment

from truenib.index.readers import read_bytes


def passages(name, content):
    return read_bytes(name, content.encode() if isinstance(content, str) else content).passages


def texts(name, content):
    return [passage.text for passage in passages(name, content)]


def readings(name, content):
    return [(r.label, r.column, r.value, r.unit) for passage in passages(name, content) for r in passage.readings]


def cells(content, name="a.xlsx"):
    """The readings of a workbook, by address within the sheet."""
    return {r.cell.rpartition("!")[2]: r for passage in passages(name, content) for r in passage.readings}


def workbook(**sheets):
    """A line a row, with "|" between cells. "<" and "^" merge left and up, and each ">" before a label indents it."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet, merges = book.create_sheet(name), {}
        for row, line in enumerate(text.split("\n"), 1):
            for column, shown in enumerate(line.split("|"), 1):
                if shown in ("<", "^"):
                    beside = (row, column - 1) if shown == "<" else (row - 1, column)
                    merges[row, column] = merges.get(beside, beside)
                elif shown:
                    cell = sheet.cell(
                        row, column, int(shown) if re.fullmatch(r"[1-9]\d*", shown) else shown.lstrip(">")
                    )
                    cell.alignment = Alignment(indent=len(shown) - len(shown.lstrip(">")))
        for (top, left), (bottom, right) in {first: last for last, first in merges.items()}.items():
            sheet.merge_cells(start_row=top, start_column=left, end_row=bottom, end_column=right)
    return saved(book)


def saved(document, *arguments):
    stream = io.BytesIO()
    document.save(stream, *arguments)
    return stream.getvalue()


def pdf(*pages, trailer=""):
    """Each page is a list of (x, y from the top, text) or (x, y, text, size), in the order of drawing."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        stream = "\n".join(_drawn(*item) for item in page)
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + end).encode("cp1252")


def _drawn(x, y, text, size=10):
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {792 - y} Td ({escaped}) Tj ET"
