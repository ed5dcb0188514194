"""The commands as real processes, and what befalls processes. The companies here are fictional."""

import json
import sqlite3
import subprocess
import time

import pytest

from support.client import TRUENIB, environment, truenib
from support.search import embedder, write_report
from truenib.server.assistant.library import Library

FILES, LINES = 12, 300


@pytest.fixture
def home(tmp_path):
    embedder()
    Library(tmp_path / "home" / "index").add([write_report(tmp_path / "quince.md", "Quince", 12)])
    return tmp_path / "home"


@pytest.fixture
def many(tmp_path):
    (folder := tmp_path / "many").mkdir()
    for file in range(FILES):
        lines = (f"Shop {file} sold {line} lanterns that day." for line in range(LINES))
        (folder / f"{file}.txt").write_text("\n\n".join(lines))
    return folder


def start_adding(home, folder, **options):
    return subprocess.Popen(
        [TRUENIB, "add", folder], env=environment(home), stderr=subprocess.PIPE, text=True, **options
    )


def whole_sources(home):
    """Checks that the index is sound and has what it had at first, and counts its sources."""
    library = Library(home / "index")
    assert sqlite3.connect(home / "index" / "facts.sqlite").execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert "$12" in library.search("Quince revenue")[0].text
    sources = library.sources()
    assert all(len(library.index.passages(source)) == LINES for source in sources[1:])
    assert library.store.matching('"shop"', 10**6).count(",") == max((len(sources) - 1) * LINES - 1, 0)
    return len(sources)


def test_add_search_list_and_remove(tmp_path):
    file = write_report(tmp_path / "quince.md", "Quince", 12)
    added = truenib(tmp_path, "add", file, tmp_path / "absent.md")
    assert (added.returncode, added.stdout) == (1, "Added 1, 1 failed.\n")
    assert "absent.md: there is no such file" in added.stderr
    found = truenib(tmp_path, "search", "Quince", "sales")
    assert found.stdout.splitlines()[:2] == [
        "Revenue was $12 million in 2023.",
        "    Quince annual report 2023, line 5",
    ]
    assert found.stderr == ""
    assert json.loads(truenib(tmp_path, "search", "Quince Inc.", "--json").stdout)[0]["source"]["line"] == 5
    assert file.as_uri() in truenib(tmp_path, "sources").stdout
    assert truenib(tmp_path, "refresh").stdout == "Added 0, 1 unchanged.\n"
    assert truenib(tmp_path, "remove", file).stdout == "Removed 1.\n"
    assert truenib(tmp_path, "remove", file).returncode == 1
    assert json.loads(truenib(tmp_path, "sources", "--json").stdout) == []


def test_kill_9_loses_nothing_and_the_next_run_finishes(home, many):
    library = Library(home / "index")
    for stored in [2, 5, 9, 12]:
        with start_adding(home, many) as process:
            while len(library.sources()) < stored:
                assert process.poll() in (None, 0)
                time.sleep(0.005)
            process.kill()
        whole_sources(home)
    assert truenib(home, "add", many).returncode == 0
    assert whole_sources(home) == FILES + 1


@pytest.mark.parametrize(("room", "status", "message"), [(300_000, 2, "disk is full"), (2_500_000, 0, "Cannot save")])
def test_a_full_disk_loses_nothing_and_the_next_run_finishes(home, many, room, status, message):
    """A limit on the size of files makes real writes fail: first the database's, then only the FAISS file's."""
    resource = pytest.importorskip("resource")
    process = start_adding(home, many, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert message in process.communicate()[1]
    assert process.returncode == status
    whole_sources(home)
    assert truenib(home, "add", many).returncode == 0
    assert whole_sources(home) == FILES + 1


def test_two_adds_beside_a_reader_do_no_harm(home, many):
    reader = Library(home / "index")
    processes = [start_adding(home, many), start_adding(home, many)]
    while any(process.poll() is None for process in processes):
        assert "$12" in reader.search("Quince revenue")[0].text
        reader.search("shop sold lanterns")
    assert [process.returncode for process in processes] == [0, 0]
    assert whole_sources(home) == FILES + 1
    assert reader.search("shop 11 sold 299 lanterns")[0].text == "Shop 11 sold 299 lanterns that day."
