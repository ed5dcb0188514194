import json

import docx
import pytest

from support.client import truenib
from support.documents import pdf
from support.figures import stocked_library
from support.ledger import TAKINGS, ledger
from support.updates import BLANKS, FILLED, FRESH, STALE, TOTAL, UNSETTLED, depot
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    stocked_library(folder := tmp_path_factory.mktemp("check"))
    return folder


def test_reports_a_contradiction_three_ways(home, tmp_path):
    draft, report = tmp_path / "draft.txt", tmp_path / "report.html"
    draft.write_text("Quillmoor in 2023\n\nAs <script> shows,\nits revenue was $6.4 billion.\n", "utf-16")
    shown = truenib(home, "check", draft, "--html", report)
    assert shown.returncode == 1
    assert f"{draft}:4: contradicted $6.4 billion" in shown.stdout and "$6,118 million" in shown.stdout
    assert "<mark>$6.4 billion</mark>" in report.read_text() and "<script>" not in report.read_text()
    (finding,) = json.loads(truenib(home, "check", draft, "--json").stdout)
    assert (finding["verdict"], finding["fix"], finding["line"]) == ("contradicted", "$6.1 billion", 4)


def test_passes_a_right_word_document(home, tmp_path):
    document = docx.Document()
    document.add_heading("Quillmoor in 2023")
    document.add_paragraph("Revenue was $6.1 billion.")
    document.save(tmp_path / "draft.docx")
    shown = truenib(home, "check", tmp_path / "draft.docx")
    assert shown.returncode == 0
    assert shown.stdout == f"{tmp_path / 'draft.docx'}: tied $6.1 billion\n\n1 tied, 0 contradicted, 0 open\n"


def test_names_the_page_of_a_wrong_figure_in_a_pdf(home, tmp_path):
    pages = [(72, 100, "Quillmoor had a good year.")], [(72, 100, "Quillmoor's revenue in 2023 was $6.4 billion.")]
    (tmp_path / "draft.pdf").write_bytes(pdf(*pages))
    (finding,) = json.loads(truenib(home, "check", tmp_path / "draft.pdf", "--json").stdout)
    assert (finding["verdict"], finding["page"]) == ("contradicted", 2)


def test_says_why_it_could_not_run(home, tmp_path):
    shown = truenib(home, "check", tmp_path / "missing.md")
    assert shown.returncode == 2 and "does not exist" in shown.stderr


def test_strict_fails_on_an_open_figure_and_a_dismissed_one_fails_nothing(tmp_path):
    checker, draft = Checker(stocked_library(tmp_path)), tmp_path / "draft.md"
    draft.write_text(text := "Quillmoor's revenue in 2023 was $6.4 billion.\n\nThe mural cost $7,512.\n")
    checker.dismiss(text, 32, 44, None)
    shown = truenib(tmp_path, "check", draft)
    assert (shown.returncode, shown.stdout.splitlines()[-1]) == (0, "0 tied, 0 contradicted, 1 open, 1 dismissed")
    assert truenib(tmp_path, "check", draft, "--strict").returncode == 1
    checker.dismiss(text, text.index("$7"), len(text), None)
    shown = truenib(tmp_path, "check", draft, "--strict", "--json")
    assert (shown.returncode, [row["dismissed"] for row in json.loads(shown.stdout)]) == (0, [True, True])


def test_its_own_output_is_no_source(home, tmp_path):
    draft, report = tmp_path / "draft.md", tmp_path / "report.html"
    draft.write_text("Quillmoor's revenue in 2023 was $6.4 billion.\n\nThe mural cost $7,512.\n")
    listing = truenib(home, "check", draft, "--html", report).stdout
    rows = truenib(home, "check", draft, "--json").stdout
    assert '<meta name="generator" content="truenib">' in report.read_text()
    outputs = {
        "report.html": report.read_bytes(),
        "report of 0.1.html": report.read_bytes().replace(b'<meta name="generator" content="truenib">', b""),
        "rows.json": rows.encode(),
        "rows.txt": rows.encode(),
        "listing.txt": listing.encode(),
        "powershell.txt": listing.replace("\n", "\r\n").encode("utf-16"),
        "first lines.txt": "\n".join(listing.splitlines()[:3]).encode(),
        "log.md": f"Checked on Monday:\n\n{listing}".encode(),
    }
    library = Library(tmp_path / "index")
    for name, data in outputs.items():
        (failure,) = library.add_upload(name, data).failures
        assert "a report of `truenib check`" in failure.reason, name
    assert library.sources() == []
    note = b"Status: open since May\n    We tied 12 of the 140 boats, as truenib shows.\n"
    assert library.add_upload("notes.txt", note).added == 1


def test_an_open_figure_shows_its_reason_and_options(tmp_path):
    Library(tmp_path / "index").add_upload("ledger.xlsx", ledger())
    draft, report = tmp_path / "draft.md", tmp_path / "report.html"
    draft.write_text(TAKINGS, "utf-8")
    shown = truenib(tmp_path, "check", draft, "--html", report)
    assert shown.returncode == 0 and f"{draft}:1: open £5,000 (ambiguous)" in shown.stdout
    for output in (shown.stdout, report.read_text("utf-8")):
        assert all(part in output for part in ("Possibly £5,000", "Shop!B2", "0 tied, 0 contradicted, 1 open"))


def test_the_cells_of_a_word_table_are_checked_by_row_and_column(tmp_path):
    Library(tmp_path / "index").add_upload("ledger.xlsx", ledger())
    document = docx.Document()
    rows = [("£", "March 2026", "April 2026"), ("Counter", "5,000", "6,500"), ("Postage", "310", "290")]
    for row, texts in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(tmp_path / "draft.docx")
    found = json.loads(truenib(tmp_path, "check", tmp_path / "draft.docx", "--json").stdout)
    assert [(row["text"], row["verdict"], row.get("fix")) for row in found] == [
        ("5,000", "supported", None),
        ("6,500", "contradicted", "5,600"),
        ("310", "supported", None),
        ("290", "supported", None),
    ]


@pytest.fixture(scope="module")
def depot_home(tmp_path_factory):
    Library((folder := tmp_path_factory.mktemp("depot")) / "index").add_upload("depot.xlsx", depot())
    return folder


def test_blanks_and_workings_are_listed_and_strict_fails_on_a_blank(depot_home, tmp_path):
    draft, report = tmp_path / "draft.md", tmp_path / "report.html"
    draft.write_text(f"{BLANKS}\n\n{TOTAL}\n", "utf-8")
    shown = truenib(depot_home, "check", draft, "--strict", "--all", "--html", report)
    assert shown.returncode == 1 and f"{draft}:1: blank £xxk (proven: £31k)" in shown.stdout
    assert shown.stdout.splitlines()[-2:] == ["2 blanks, 2 with a proven value", "1 tied, 0 contradicted, 0 open"]
    for output in (shown.stdout, report.read_text("utf-8")):
        assert output.count("= 408") == 1 and "Costs!B3, C3, D3" in output


def test_fix_says_what_it_changed_and_left_and_exits_as_the_copy_would(depot_home, tmp_path):
    draft, out = tmp_path / "draft.md", tmp_path / "fixed.md"
    draft.write_text(f"{STALE}\n\n{BLANKS}\n\n{UNSETTLED}\n", "utf-8")
    shown = truenib(depot_home, "check", draft, "--fix", out)
    assert (shown.returncode, out.read_text("utf-8")) == (0, f"{FRESH}\n\n{FILLED}\n\n{UNSETTLED}\n")
    for line in (f"{draft}:1: changed £24k -> £46k", f"{draft}:3: filled £xxk -> £31k", f"{out}:5: open £7,512"):
        assert line in shown.stdout
    assert Library(tmp_path / "index").add_upload("listing.txt", shown.stdout.encode()).failures
    again = truenib(depot_home, "check", draft, "--fix", out, "--force", "--strict", "--json")
    assert (again.returncode, [row["fixed"] for row in json.loads(again.stdout)]) == (1, [True] * 4 + [False])
