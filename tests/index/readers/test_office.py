from datetime import date

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from support.documents import passages, readings, saved, texts
from truenib.index.readers.number_formats import displayed


def test_word_reads_as_with_changes_accepted():
    document = docx.Document()
    document.add_heading("Results")
    paragraph = document.add_paragraph("Revenue was ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>$9.9</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>$4.2</w:t></w:r></w:ins>"))
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run(" million in the year that ended in")
    document.add_paragraph("June, as was pasted from an e-mail.")
    assert [(p.heading, p.text) for p in passages("a.docx", saved(document))] == [
        ("Results", "Revenue was $4.2 million in the year that ended in June, as was pasted from an e-mail.")
    ]


def test_word_table_with_merged_headings():
    document = docx.Document()
    table = document.add_table(3, 4)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "£ million"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Actual"
    table.cell(0, 3).text = "Plan"
    for row, cells in ((1, ["2022", "2023", "2024"]), (2, ["4.0", "(4.5)", "5.0"])):
        for column, text in enumerate(cells, 1):
            table.cell(row, column).text = text
    table.cell(2, 0).text = "Profit"
    assert readings("a.docx", saved(document)) == [
        ("Profit", "Actual 2022", 4e6, "GBP"),
        ("Profit", "Actual 2023", -4.5e6, "GBP"),
        ("Profit", "Plan 2024", 5e6, "GBP"),
    ]


def test_slides_give_text_tables_charts_and_notes():
    deck = pptx.Presentation()
    first, second, third = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 5, 5))
    first.shapes.title.text = "Overview"
    first.placeholders[1].text = "Sales rose 4%"
    first.notes_slide.notes_text_frame.text = "Mention the new shop."
    second.shapes.title.text = "Costs (in thousands)"
    table = second.shapes.add_table(2, 2, 0, 2_000_000, 100, 100).table
    for position, text in enumerate(["", "2023", "Rent", "$35"]):
        table.cell(*divmod(position, 2)).text = text
    third.shapes.title.text = "Margins"
    figures = CategoryChartData(number_format="0.0%")
    figures.categories = ["2022", "2023"]
    figures.add_series("Tea", [0.25, 0.315])
    third.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 2_000_000, 100, 100, figures)
    assert [(passage.page, passage.text) for passage in passages("a.pptx", saved(deck))] == [
        (1, "Sales rose 4%"),
        (1, "Mention the new shop."),
        (2, "Costs — Rent: $35 thousand (2023)"),
        (3, "Margins — Tea: 25.0% (2022); 31.5% (2023)"),
    ]


def test_sheets_are_read_as_shown_and_cited_by_cell():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Key figures"
    for row in (["(in thousands)"], [], [None, 2023, 2022], ["Sales", 1200.4, 1100], ["Margin", 0.415, 0.4]):
        sheet.append(row)
    for cells, code in ((sheet[4], "[$€-407]#,##0"), (sheet[5], "0.0%")):
        for cell in cells[1:]:
            cell.number_format = code
    hidden = book.create_sheet("Workings")
    hidden.append(["Old guess", 7])
    hidden.sheet_state = "hidden"
    assert [(passage.cell, passage.text) for passage in passages("a.xlsx", saved(book))] == [
        ("'Key figures'!A4:C4", "Key figures — Sales: €1,200 thousand (2023); €1,100 thousand (2022)"),
        ("'Key figures'!A5:C5", "Key figures — Margin: 41.5% (2023); 40.0% (2022)"),
    ]


def test_a_sheet_does_not_inherit_the_scale_of_the_one_before():
    book = openpyxl.Workbook()
    for row in (["(in millions)", 2023, 2022], ["Sales", 5, 4]):
        book.active.append(row)
    for row in (["Item", "Price"], ["Tea", 3]):
        (book["Prices"] if "Prices" in book else book.create_sheet("Prices")).append(row)
    assert texts("a.xlsx", saved(book))[1] == "Prices — Tea: 3 (Price)"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$1,234.50"),
        (1_250_000, "#,##0,", "1,250"),
        (4_250_000, '£0.0,,"m"', "£4.3 million"),
        (12.5, '0.0"%"', "12.5%"),
        (1234.5, "0.00E+00", "1234.5"),
        (date(2023, 6, 30), "mm-dd-yy", "June 30, 2023"),
        (date(2023, 6, 1), "mmm-yy", "June 2023"),
    ],
)
def test_number_formats(value, code, shown):
    assert displayed(value, code) == shown
