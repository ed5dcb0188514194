"""A file must lose no figure on its way to the checker."""

import random

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from support.documents import pdf
from truenib.index.readers import read_draft
from truenib.index.readers.blocks import Cell, Layout, Row, Table
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.checking.file_text import FileText
from truenib.server.assistant.checking.files import check_file
from truenib.server.assistant.library import Library


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    return Checker(Library(tmp_path_factory.mktemp("files")))


def figures(checker, document, folder):
    document.save(folder / "draft.docx")
    return check_file(checker, folder / "draft.docx", lambda _: None)


def table_lines(path):
    return [line for line in FileText(read_draft(path)).checked.split("\n") if line.startswith("|")]


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["The board`s view is that rent was £120k.", "Rates were £340k."],
        ["~~~", "Rent was £120k.", "Rates were £340k."],
        ["```", "Rent was £120k.", "Rates were £340k."],
        ["Rent was\t£120k in the year.", "Rates were\t£340k in the year."],
        ["Rent\t£120k", "Rates\t£340k"],
        ["1.\tRent was £120k.", "2.\tRates were £340k."],
        ["Rent <!-- was £120k.", "Rates were £340k --> in all."],
        ["[1] Rent was £120k.", "[Note]: Rates were £340k."],
        ["Rent [net](£120k) was low (Source: a bill of £340k)."],
        ["| Rent was £120k.", "# of note: rates were £340k."],
    ],
)
def test_what_would_be_markup_hides_nothing(checker, tmp_path, paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    assert [placed.finding.text for placed in figures(checker, document, tmp_path)] == ["£120k", "£340k"]


def test_a_sentence_is_reported_as_it_is_printed(checker, tmp_path):
    document = docx.Document()
    document.add_paragraph("The board`s rent was £120k.")
    assert figures(checker, document, tmp_path)[0].to_json()["sentence"] == "The board`s rent was £120k."


def test_page_headers_and_footers_are_checked_without_their_page_numbers(checker, tmp_path):
    document = docx.Document()
    document.add_paragraph("Rent was £120k.")
    document.sections[0].header.paragraphs[0].text = "A record order book of £2.3m"
    footer = document.sections[0].footer.paragraphs[0]
    footer.text = "Prices include 20% tax. Sheets: "
    field = f'<w:fldSimple {nsdecls("w")} w:instr=" NUMPAGES "><w:r><w:t>140</w:t></w:r></w:fldSimple>'
    footer._p.append(parse_xml(field))
    assert [placed.finding.text for placed in figures(checker, document, tmp_path)] == ["£120k", "£2.3m", "20%"]


def test_a_word_table_keeps_its_headings_and_printed_cells(tmp_path):
    document = docx.Document()
    rows = [
        ["£000", "September", "", "Note"],
        ["", "Actual", "Budget", ""],
        ["North", "512", "(1,480)", "a | b"],
        ["South", "", "4.5%", ""],
    ]
    table = add_table(document, rows)
    table.cell(0, 1).merge(table.cell(0, 2))
    document.save(tmp_path / "draft.docx")
    assert table_lines(tmp_path / "draft.docx") == [
        "| £000 | September Actual | September Budget | Note |",
        "|---|---|---|---|",
        "| North | 512 | (1,480) | a ¦ b |",
        "| South |  | 4.5% |  |",
    ]


def test_a_table_that_lays_out_text_is_read_as_prose(checker, tmp_path):
    document = docx.Document()
    add_table(document, [["Rent", "It came to £120k for the year."], ["Rates", "They came to £340k for the year."]])
    sentences = [placed.to_json()["sentence"] for placed in figures(checker, document, tmp_path)]
    assert sentences == ["Rent: It came to £120k for the year.", "Rates: They came to £340k for the year."]


def test_stacked_tables_have_a_header_each(tmp_path):
    (tmp_path / "draft.csv").write_text("Sales,2024,2025\nTea,410,520\nCosts,Q1 2025,Q2 2025\nRent,130,140\n")
    assert [line for line in table_lines(tmp_path / "draft.csv") if "---" not in line] == [
        "| Sales | 2024 | 2025 |",
        "| Tea | 410 | 520 |",
        "| Costs | Q1 2025 | Q2 2025 |",
        "| Rent | 130 | 140 |",
    ]


def test_a_drawn_table_keeps_an_empty_cell_in_its_column(tmp_path):
    header = [(300, 100, "2024"), (400, 100, "2025")]
    rows = [(72, 115, "Tea"), (300, 115, "$410"), (400, 115, "$520"), (72, 130, "Coffee"), (400, 130, "$1,140")]
    (tmp_path / "draft.pdf").write_bytes(pdf(header + rows))
    assert table_lines(tmp_path / "draft.pdf") == [
        "|  | 2024 | 2025 |",
        "|---|---|---|",
        "| Tea | $410 | $520 |",
        "| Coffee |  | $1,140 |",
    ]


def test_a_cell_is_reported_on_its_line(checker, tmp_path):
    (tmp_path / "draft.md").write_text("# Costs\n\nItem | 2025\n---|---\nRent | £120k\nRates | £340k\n")
    found = check_file(checker, tmp_path / "draft.md", lambda _: None)
    assert [(placed.finding.text, placed.line) for placed in found] == [("£120k", 5), ("£340k", 6)]


@pytest.mark.parametrize("layout", Layout)
def test_no_cell_of_any_table_is_lost(layout):
    chance = random.Random(0)
    forms = ["{}", "£{}k", "({})", "Item {}", "It came to £{} in all.", "Sales", "2025", "", "$", "%"]
    for _ in range(2000):
        numbers, rows = iter(range(5001, 5999)), []
        for _ in range(chance.randint(0, 6)):
            cells, left = [], chance.choice([0, 0, 0, 1, 2])
            for _ in range(chance.randint(0, 5)):
                text = chance.choice(forms).format(next(numbers))
                cells.append(Cell(text, left, left := left + chance.choice([1, 1, 1, 2, 3])))
            rows.append(Row(tuple(cells)))
        table = Table(tuple(rows), layout, headed=chance.random() < 0.5)
        text = FileText([table]).checked
        assert all(cell.text in text for row in rows for cell in row.cells if "5" in cell.text), table
