"""Adding, refreshing and removing. The companies here are fictional."""

import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.search import write_report
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.library import Library
from truenib.server.assistant.library_facts import MissingCompany, facts_at
from truenib.server.assistant.library_intake import Outcome


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "index")


@pytest.fixture
def folder(tmp_path):
    write_report(tmp_path / "docs" / "quince.md", "Quince", 12)
    write_report(tmp_path / "docs" / "more" / "norvale é.md", "Norvale", 34)
    return tmp_path / "docs"


@pytest.fixture
def site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def first(library, query):
    return next((fact.text for fact in library.search(query)), None)


def test_a_fact_carries_its_source_and_line(library, folder):
    assert library.add([folder]) == Outcome(added=2)
    source = {"uri": (folder / "quince.md").as_uri(), "title": "Quince annual report 2023", "line": 5}
    assert library.search("Quince's sales")[0].to_json() == {
        "text": "Revenue was $12 million in 2023.",
        "source": source,
    }


def test_adding_again_does_only_what_changed(library, folder):
    library.add([folder])
    revision = library.revision()
    assert library.add([folder]) == Outcome(unchanged=2)
    assert library.revision() == revision
    write_report(folder / "quince.md", "Quince", 13)
    assert library.add([folder]) == Outcome(added=1, unchanged=1)
    assert [fact.text for fact in library.search("Quince revenue")] == ["Revenue was $13 million in 2023."]


def test_refresh_follows_a_folder(library, folder):
    library.add([folder])
    (folder / "quince.md").unlink()
    write_report(folder / "tarn.md", "Tarn", 56)
    assert library.refresh() == Outcome(added=1, unchanged=1, removed=1)
    assert first(library, "Quince's revenue") is None
    assert "$56" in first(library, "Tarn's revenue")


def test_a_folder_that_is_out_of_reach_keeps_its_facts(library, folder):
    library.add([folder])
    folder.rename(folder.with_name("unplugged"))
    assert [failure.source for failure in library.refresh().failures] == [str(folder)]
    folder.mkdir()
    assert len(library.refresh().failures) == 1
    assert len(library.sources()) == 2


def test_a_removed_file_stays_out_until_it_is_added_again(library, folder):
    library.add([folder])
    assert library.remove(str(folder / "mo")) == 0
    assert library.remove(str(folder / "more")) == 1
    assert library.refresh() == Outcome(unchanged=1)
    assert first(library, "Norvale's revenue") is None
    assert library.add([folder]) == Outcome(added=1, unchanged=1)


def test_bad_files_are_named_and_the_rest_go_on(library, folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    (folder / "~$lock.docx").write_bytes(b"x")
    outcome = library.add([folder / "absent.md", folder, folder / "~$lock.docx"])
    assert outcome.added == 2
    assert [failure.source for failure in outcome.failures] == [str(folder / "absent.md"), str(folder / "broken.pdf")]


@pytest.mark.skipif(os.name != "posix", reason="named pipes")
def test_a_pipe_is_not_read(library, folder):
    os.mkfifo(folder / "pipe.txt")
    assert [failure.reason for failure in library.add([folder]).failures] == ["it is not a regular file"]


def test_an_upload_is_never_read_from_disk(library, folder):
    library.add_upload("quince.md", b"Lanterns sold well.", (folder / "quince.md").as_uri())
    assert library.refresh() == Outcome()
    assert first(library, "Quince revenue") is None
    with pytest.raises(TruenibError, match="http"):
        library.add_url((folder / "quince.md").as_uri())


def test_an_upload_replaces_the_same_file_however_its_uri_is_spelled(library, folder):
    library.add([folder])
    library.add_upload("norvale.md", b"Lanterns sold well.", f"{folder.as_uri()}/more/norvale é.md")
    assert len(library.sources()) == 2
    assert first(library, "Norvale's revenue") is None


def test_a_page_is_fetched_again_only_if_it_changed(library, folder, site, capfd):
    assert library.add([f"{site}/quince.md"]) == Outcome(added=1)
    assert library.refresh() == Outcome(unchanged=1)
    assert '" 304' in capfd.readouterr().err
    os.utime(page := write_report(folder / "quince.md", "Quince", 13), (0, folder.stat().st_mtime + 99))
    assert library.refresh() == Outcome(added=1)
    assert "$13" in first(library, "Quince revenue")
    assert library.remove(f"{site}/{page.name}") == 1


def test_a_missing_company_is_offered_and_fetched_only_when_asked(library, folder, site, monkeypatch, capfd):
    value = {"start": "2023-01-01", "end": "2023-12-31", "val": 78_000_000, "accn": "0000000007-24-000001"}
    value |= {"fy": 2023, "fp": "FY", "form": "10-K", "filed": "2024-02-01"}
    facts = {"us-gaap": {"Revenues": {"label": "Revenues", "units": {"USD": [value]}}}}
    for path, content in {
        "files/company_tickers.json": {"0": {"cik_str": 7, "ticker": "TRN", "title": "Tarn Inc."}},
        "api/xbrl/companyfacts/CIK0000000007.json": {"cik": 7, "entityName": "Tarn Inc.", "facts": facts},
    }.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(json.dumps(content))
    monkeypatch.setenv("TRUENIB_EDGAR_URL", site)
    library.remember_sec_contact("Test test@example.com")
    library.add([folder / "quince.md"])
    draft = "Quince grew. The revenue of Tarn Inc. was"

    offered = facts_at(library, draft, len(draft), "untitled:1")
    assert (offered.facts, offered.missing_company) == ([], MissingCompany("Tarn Inc.", "Tarn Inc."))
    assert "GET" not in capfd.readouterr().err
    assert library.add_company(offered.missing_company.ticker) == Outcome(added=1)
    found = facts_at(library, draft, len(draft), "untitled:1")
    assert "$78 million" in found.facts[0].text
    assert found.missing_company is None
    assert library.remove("trn") == 1


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("Quince is small. Norvale is larger. Its revenue was", "$34"),
        ("# Norvale\n\n" + "We met them in May.\n\n" * 300 + "Revenue was", "$34"),
        ("Norvale is larger. Quince's revenue was", "$12"),
        ("Quince Inc.", "$12"),
        ("Quince is small. Zephyr is larger, and Zephyr's revenue was", None),
        ("```\nQuince revenue", None),
        ("", None),
    ],
)
def test_facts_at_the_cursor_follow_the_company_under_discussion(library, folder, draft, expected):
    library.add([folder])
    facts = facts_at(library, draft, len(draft), "untitled:1").facts
    assert expected in facts[0].text if expected else facts == []


def test_a_draft_is_no_source_for_itself(library, folder):
    library.add([file := folder / "quince.md"])
    assert facts_at(library, file.read_text(), len(file.read_text()) - 3, file.as_uri()).facts == []
