"""Which labels, headings and captions each cell of a sheet gets. Every organisation here is fictional."""

import docx
import pytest
from docx.shared import Pt

from support.documents import cells, passages, saved, workbook


def sheet(text):
    return cells(workbook(Sheet1=text))


def paths(text):
    return [" > ".join(reading.rows) for reading in sheet(text).values()]


def test_a_cell_knows_its_whole_place():
    accounts = """Tarn Cycles Ltd
Year ended 30 June 2026
£000

Region|Actual|<|<|<|Budget
^|Shop|<|Web|<|^
^|May|June|May|June|^
Revenue
>North|11|12|13|14|15"""
    found = cells(workbook(**{"P&L": accounts}))
    reading = found["E9"]
    assert (reading.value, reading.step, reading.unit, reading.cell) == (14_000, 1000, "GBP", "'P&L'!E9")
    assert (reading.rows, reading.columns) == (("Revenue", "North"), ("Actual", "Web", "June"))
    assert reading.captions[:3] == ("P&L", "Tarn Cycles Ltd", "Year ended 30 June 2026")
    assert (found["C9"].columns, found["F9"].columns) == (("Actual", "Shop", "June"), ("Budget",))


def test_a_heading_that_nobody_merged_reaches_to_the_next():
    found = sheet("|Month|||Year to date\n|Actual|Budget|Variance|Actual|Budget\nTea|5|4|1|50|40")
    assert (found["D3"].columns, found["F3"].columns) == (("Month", "Variance"), ("Year to date", "Budget"))


def test_rows_that_are_periods_stay_rows():
    reading = sheet("Month|Revenue|<\n^|2026|2025\nJanuary|412|398")["C3"]
    assert (reading.rows, reading.columns) == (("January",), ("Revenue", "2025"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "Custody|90\n>Sentenced|60\n>>Secure|31\n>Remand|30\nProbation|7",
            ["Custody", "Custody > Sentenced", "Custody > Sentenced > Secure", "Custody > Remand", "Probation"],
        ),
        ("Sales\n  Tea|5\n    Green|2\nRent|3", ["Sales > Tea", "Sales > Tea > Green", "Rent"]),
        (
            "Revenue\n>Tea|5\n>Jam|2\nTotal revenue|7\nRent|3\nStaff\n>Shop|1",
            ["Revenue > Tea", "Revenue > Jam", "Revenue > Total revenue", "Rent", "Staff > Shop"],
        ),
        ("Fruit\nPear|5\nFruit subtotal|5\nNuts|3", ["Fruit > Pear", "Fruit > Fruit subtotal", "Nuts"]),
        ("Fruit\nPear|5\nPlum|6\n\nNuts|3", ["Fruit > Pear", "Fruit > Plum", "Nuts"]),
        ("North\n>Tea|5\nSouth\n>Tea|2\nTotal|7", ["North > Tea", "South > Tea", "Total"]),
        (">Tea|5\n>Jam|2\nTurnover|7\n>Rent|3", ["Tea", "Jam", "Turnover", "Rent"]),
        ("Men\nAge\nYoung|5\nWomen\nAge\nYoung|6", ["Men > Age > Young", "Women > Age > Young"]),
        ("Debtors|9\nof which overdue|2\nCash|4", ["Debtors", "Debtors > of which overdue", "Cash"]),
        ("2025\nTea|5\n2026\nTea|6", ["2025 > Tea", "2026 > Tea"]),
    ],
)
def test_sections_and_indents(body, expected):
    assert paths(f"|Amount\n{body}") == expected


@pytest.mark.parametrize("repeat", ["^", ""])
def test_a_label_carries_down(repeat):
    table = f"Division|Site|Jobs\nCivils|Bridge|4\n{repeat}|Wall|3\nHomes|Quay|2\nTotal|<|9"
    assert paths(table) == ["Civils > Bridge", "Civils > Wall", "Homes > Quay", "Total"]


def test_a_gap_in_a_long_list_is_only_a_gap():
    rows = [f"Shop {letter}|Web|5" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    assert paths("\n".join(["Customer|Channel|Value", *rows, "|Phone|7"]))[-1] == "Phone"


def test_words_beside_the_amounts_follow_the_label_and_codes_are_no_amounts():
    found = sheet(
        "Route|Name|Spend|Channel|Start date|Invoice number|Comment\n"
        "22|Coast|40|Web|2026-03-01|7001|Late\n35|Moor|50|Print|2026-04-01|7002|Fine"
    )
    assert list(found) == ["C2", "C3"]
    assert found["C2"].rows == ("Coast", "2026-03-01", "Route 22", "Web")


def test_a_section_may_have_a_remark():
    assert paths("|Q1|Q2|Remarks\nSales|||checked\nShop|5|6\nWeb|||none yet\nFairs|1|2")[-1] == "Sales > Fairs"


def test_a_date_above_the_heading_is_not_the_tables():
    source = "# Board update\n\nPrepared on 14 July 2026\n\n## Trading\n\n| | Q2 |\n|-|-|\n| Sales | £5 |"
    assert passages("a.md", source)[-1].readings[0].captions == ("Trading",)


def test_a_row_of_words_heads_nothing():
    found = sheet("|Small|Medium|Large\nWidth|40|50|60\nFinish|Oak|Ash|Elm\nWeight|4|F|..\nSeats|2|4|6")
    assert [found[cell].columns for cell in ("B4", "D5")] == [("Small",), ("Large",)]


def test_a_list_of_names_and_values():
    found = sheet("Position at 30 June 2026\nNet assets (£)|4865\nHeadcount|2010\nFounded|1998\nLead time|12 days")
    assert [(r.label, r.column, r.value, r.unit) for r in found.values()] == [
        ("Net assets", "", 4865, "GBP"),
        ("Headcount", "", 2010, ""),
        ("Lead time", "days", 12, ""),
    ]


def test_stacked_tables_share_only_the_titles_of_the_sheet():
    found = sheet("Tarn Cycles\n\nSales\n£000|Q1|Q2\nShop|5|6\n\nHeadcount\nTeam|May|June\nShop|7|8")
    sales, staff = found["B5"], found["C9"]
    assert (sales.captions, sales.value, sales.unit) == (("Tarn Cycles", "Sales"), 5000, "GBP")
    assert (staff.captions[:2], staff.columns, staff.value, staff.unit) == (
        ("Tarn Cycles", "Headcount"),
        ("June",),
        8,
        "",
    )
    assert sales.table == found["C5"].table != staff.table


def test_tables_side_by_side_keep_their_own_labels():
    found = sheet("Tarn Cycles\nRegion|Visits||Product|Units\nNorth|5||Tea|70\nSouth|6||Jam|80")
    assert [(found[cell].rows, found[cell].columns) for cell in ("B4", "E4")] == [
        (("South",), ("Visits",)),
        (("Jam",), ("Units",)),
    ]
    assert found["E4"].captions == ("Tarn Cycles",)


def test_an_interval_belongs_to_the_estimate_on_its_left():
    found = sheet(
        "|Rate|95% confidence interval|<|Odds|95% confidence interval|<\n|^|From|To|^|From|To\nMen|5|4|6|2|1|3"
    )
    assert found["G3"].columns == ("Odds", "95% confidence interval", "To")


def test_columns_that_cannot_be_told_apart_give_no_readings():
    assert sheet("|Actual|Actual\nTea|5|6") == {}


def test_indents_in_a_csv_file_and_a_word_table():
    document = docx.Document()
    table = document.add_table(3, 2)
    for position, text in enumerate(["", "2026", "Sales", "9", "Tea", "5"]):
        table.cell(*divmod(position, 2)).text = text
    table.cell(2, 0).paragraphs[0].paragraph_format.left_indent = Pt(12)
    for name, content in (("a.docx", saved(document)), ("a.csv", ",2026\nSales,9\n  Tea,5")):
        assert passages(name, content)[-1].readings[0].rows == ("Sales", "Tea")


@pytest.mark.parametrize(
    ("above", "heading", "captions"),
    [
        ("The following table shows debt as of March 31, 2024.", "Fixed", ("Loans", "Debt", "as of March 31, 2024")),
        ("The following table shows debt under the 2019 facility:", "2024", ("Loans", "Debt under the 2019 facility")),
        ("We expect to repay the rest in the third quarter of 2027.", "Fixed", ("Loans",)),
    ],
)
def test_the_text_above_gives_captions(above, heading, captions):
    source = f"# Loans\n\n{above}\n\n| | {heading} |\n|-|-|\n| Bonds | $5 |"
    assert passages("a.md", source)[-1].readings[0].captions == captions
