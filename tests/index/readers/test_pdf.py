import shutil

import pypdfium2
import pytest

from support.documents import passages, pdf, readings, saved, texts
from truenib.index.document import SourceError
from truenib.index.readers import read_bytes

TABLE = [
    (72, 120, "Results (in millions, except per share data)"),
    (335, 140, "Year ended June 30,"),
    (320, 154, "2023"),
    (420, 154, "2022"),
    *[(72, 170, "Net sales"), (300, 170, "$"), (318, 170, "1,250"), (400, 170, "$"), (418, 170, "1,100")],
    *[(72, 184, "Other income"), (326, 184, "(35)"), (432, 184, "12")],
]
TABLE_READINGS = [
    ("Net sales", "Year ended June 30, 2023", 1250e6, "USD"),
    ("Net sales", "Year ended June 30, 2022", 1100e6, "USD"),
    ("Other income", "Year ended June 30, 2023", -35e6, "USD"),
    ("Other income", "Year ended June 30, 2022", 12e6, "USD"),
]
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def scanned(page, kind):
    return saved(pypdfium2.PdfDocument(pdf(page))[0].render(scale=4, grayscale=True).to_pil(), kind)


def test_cites_pages_and_drops_their_furniture():
    def page(number, *lines):
        body = [(72, 200 + 12 * row, line) for row, line in enumerate(lines)]
        return [(72, 40, "Fernhollow annual report", 8), *body, (72, 760, f"Confidential | Page {number} of 3", 8)]

    document = read_bytes(
        "report.pdf",
        pdf(
            [(72, 120, "A year of tea", 20), *page(1, "Sales rose 4% in the year. Most of the growth came from")],
            page(2, "the harbour shops. Costs fell by $2 million over the same", "period."),
            page(3, "We expect more of the same."),
        ),
    )
    assert document.title == "A year of tea"
    assert [(passage.page, passage.text) for passage in document.passages] == [
        (1, "Sales rose 4% in the year."),
        (1, "Most of the growth came from the harbour shops."),
        (2, "Costs fell by $2 million over the same period."),
        (3, "We expect more of the same."),
    ]


@pytest.mark.parametrize("order", [TABLE, [TABLE[0], *sorted(TABLE[1:], key=lambda item: item[0] // 100)]])
def test_reads_a_table_drawn_by_rows_or_by_columns(order):
    assert readings("a.pdf", pdf(order)) == TABLE_READINGS


def test_a_table_goes_on_over_the_page():
    assert readings("a.pdf", pdf(TABLE[:-3], TABLE[-3:])) == TABLE_READINGS


def test_columns_of_prose_are_read_one_after_the_other():
    left = [(72, 200, "The harbour shops sold more tea than in"), (72, 212, "any year before.")]
    right = [(330, 200, "The inland shops were closed for most of"), (330, 212, "the winter.")]
    assert texts("a.pdf", pdf(left + right)) == [
        "The harbour shops sold more tea than in any year before.",
        "The inland shops were closed for most of the winter.",
    ]


def test_a_raised_footnote_mark_is_not_a_digit():
    page = [(72, 200, "The margin was 12.5"), (163, 196, "1", 6), (169, 200, "in the year.")]
    assert texts("a.pdf", pdf(page)) == ["The margin was 12.5 in the year."]


@needs_tesseract
@pytest.mark.parametrize("kind", ["pdf", "png"])
def test_reads_a_scan_and_says_so(kind):
    found = passages(f"scan.{kind}", scanned([(72, 80, "Revenue rose to $4.2 million in 2023."), *TABLE], kind))
    assert found[0].text == "Revenue rose to $4.2 million in 2023."
    assert [(r.label, r.column, r.value, r.unit) for p in found for r in p.readings] == TABLE_READINGS
    assert all(passage.ocr and passage.page == 1 for passage in found)


def test_a_scan_without_tesseract_names_what_is_missing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SourceError, match="needs Tesseract"):
        passages("scan.pdf", scanned(TABLE, "pdf"))


def test_an_encrypted_file_is_named_as_such():
    key = "ab" * 32
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /O <{key}> /U <{key}> /P -44 >> /ID [<{key}> <{key}>]"
    with pytest.raises(SourceError, match="encrypted"):
        passages("a.pdf", pdf(TABLE, trailer=lock))


@pytest.mark.parametrize(("first", "second"), [("1200,50", "3400,25"), ("n/a", "3400.25")])
def test_a_table_with_decimal_commas_or_a_gap_in_its_first_row(first, second):
    rows = [("Shop", "Item", "Amount"), ("Leeds", "Rent", first), ("York", "Wages", second), ("Hull", "Tea", "5")]
    page = [(72 + 130 * x, 200 + 14 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    assert ("York, Wages", "Amount", 3400.25, "") in readings("a.pdf", pdf(page))
