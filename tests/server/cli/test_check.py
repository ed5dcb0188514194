import json

import docx
import pytest

from support.client import truenib
from support.documents import pdf
from support.figures import stocked_library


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
    assert (shown.returncode, shown.stdout.strip()) == (0, "0 contradicted, 0 unsupported, 1 supported")


def test_names_the_page_of_a_wrong_figure_in_a_pdf(home, tmp_path):
    pages = [(72, 100, "Quillmoor had a good year.")], [(72, 100, "Quillmoor's revenue in 2023 was $6.4 billion.")]
    (tmp_path / "draft.pdf").write_bytes(pdf(*pages))
    (finding,) = json.loads(truenib(home, "check", tmp_path / "draft.pdf", "--json").stdout)
    assert (finding["verdict"], finding["page"]) == ("contradicted", 2)


def test_says_why_it_could_not_run(home, tmp_path):
    shown = truenib(home, "check", tmp_path / "missing.md")
    assert shown.returncode == 2 and "does not exist" in shown.stderr
