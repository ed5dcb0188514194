"""Opening an index of format 1.

truenib 0.1.0 made `format_1/facts.sqlite` from the fictional `format_1/sources`, as if they lay in `/sources`, and from
an upload, `prices.csv`. A second upload, `old.md`, was removed again.
"""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from truenib.index.readers import read_file
from truenib.index.store import migration
from truenib.index.store.records import Subject
from truenib.index.store.store import Store
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.assistant.library import Library
from truenib.server.assistant.library_intake import Outcome
from truenib.server.assistant.library_replica import Replica

FORMAT_1 = Path(__file__).parent / "format_1"
PRICES = "Model,Price (£)\nFell Runner,1450\nTowpath,620\n".encode()


@pytest.fixture
def sources(tmp_path):
    return shutil.copytree(FORMAT_1 / "sources", tmp_path / "sources")


@pytest.fixture
def index(tmp_path, sources):
    (folder := tmp_path / "index").mkdir()
    shutil.copyfile(FORMAT_1 / "facts.sqlite", folder / "facts.sqlite")
    sql(folder, "PRAGMA journal_mode=WAL")
    moved = "UPDATE documents SET uri = replace(uri, 'file:///sources', ?), location = ? WHERE kind = 'path'"
    sql(folder, moved, sources.as_uri(), str(sources))
    return folder


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "facts.sqlite", isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def reading(store, value):
    stored = (one for source in store.documents() for one in store.passages(source.passages))
    (found,) = (reading for one in stored for reading in one.passage.readings if reading.value == value)
    return found


def test_everything_is_kept_though_no_file_is_left(index, sources):
    before = [sql(index, query) for query in ("SELECT id, text FROM passages", "SELECT uri, added FROM documents")]
    shutil.rmtree(sources)
    (library := Library(index)).load()
    assert [
        sql(index, query) for query in ("SELECT id, text FROM passages", "SELECT uri, added FROM documents")
    ] == before
    shop, price, filed = (reading(library.store, value) for value in (247e3, 1450, 91e6))
    assert (shop.rows, shop.columns, shop.step, shop.unit) == (
        ("Sales", "Shop"),
        ("Actual September 2026",),
        1e3,
        "GBP",
    )
    assert (shop.captions[0], shop.table, shop.cell) == ("P&L", reading(library.store, 131e3).table, None)
    assert (price.rows, price.columns, price.unit) == (("Fell Runner",), ("Price",), "GBP")
    assert (filed.label, filed.column, filed.end, filed.concept) == ("revenue", "fiscal 2023", "2023-09-30", "Revenues")
    assert library.search("Towpath price")[0].text == "Towpath: £620 (Price)"
    assert "$91 million" in library.search("Fernhollow's revenue")[0].text
    assert library.store.was_removed("upload:old.md")
    assert library.remove("upload:prices.csv") == 1
    assert library.store.matching("towpath", 9) == ""
    library.store.verify()


def test_an_upload_is_keyed(index, monkeypatch):
    seen = []
    monkeypatch.setattr(migration, "keyed", lambda document: seen.append(document.uri) or document)
    Store(index)
    assert (len(seen), seen[-1]) == (4, "upload:prices.csv")


def test_unchanged_files_are_read_again_once(index, sources):
    added = dict(sql(index, "SELECT uri, added FROM documents"))
    (sources / "notes.md").write_text("The workshop repaired 999 bicycles in September 2026.")
    first, second = [], []
    (library := Library(index)).load(first.append)
    assert {"Upgrading the index (4 of 4)", "Reading accounts.xlsx again (1 of 2)"} <= set(first)
    shop = reading(library.store, 247e3)
    assert (shop.cell, shop.columns) == ("'P&L'!C7", ("Actual", "September 2026"))
    assert "340 bicycles" in library.search("bicycles repaired")[0].text  # a change waits for a refresh
    assert {source.uri: source.added for source in library.sources()} == added
    Library(index).load(second.append)
    assert second == []
    assert library.refresh() == Outcome(added=1, unchanged=2)


def test_a_file_that_was_out_of_reach_is_read_when_it_is_back(index, sources):
    away = sources.rename(sources.with_name("away"))
    Library(index).load()
    away.rename(sources)
    (library := Library(index)).load()
    assert reading(library.store, 247e3).cell == "'P&L'!C7"


def test_an_upload_is_never_opened_as_a_path_but_may_be_sent_again(index):
    sql(index, "UPDATE documents SET kind = 'upload'")
    (library := Library(index)).load()
    assert reading(library.store, 247e3).cell is None
    assert [library.add_upload("prices.csv", PRICES) for _ in range(2)] == [Outcome(added=1), Outcome(unchanged=1)]


def test_a_source_removed_meanwhile_stays_removed(index, sources):
    store = Store(index)
    accounts = store.outdated()[0]
    store.remove([accounts.uri], for_good=True)
    store.renew(accounts, read_file(sources / "accounts.xlsx"), Subject())
    assert store.fingerprint(accounts.uri) is None


def test_an_upgrade_that_fails_leaves_format_1(index):
    before = sql(index, "SELECT * FROM passages"), sql(index, "SELECT * FROM documents")

    def fail(progress):
        if "4 of 4" in progress:
            raise OSError("the disk went away")

    with pytest.raises(TruenibError, match="went away"):
        Library(index).load(fail)
    assert (sql(index, "SELECT * FROM passages"), sql(index, "SELECT * FROM documents")) == before
    assert sql(index, "PRAGMA user_version") == [(1,)]
    assert reading(Store(index), 1450).rows == ("Fell Runner",)


def test_two_processes_upgrade_at_once(index):
    script = (
        "import pathlib, sys; from truenib.index.store.store import Store;"
        "from truenib.server.assistant.library_intake import read_again;"
        "print(flush=True); input(); read_again(Store(pathlib.Path(sys.argv[1]), print), print)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    both = [subprocess.Popen([sys.executable, "-c", script, index], **pipes) for _ in range(2)]
    for process in both:
        process.stdout.readline()
    for process in both:
        print(file=process.stdin, flush=True)
    said = "".join(process.communicate(timeout=60)[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert said.count("Upgrading the index (1 of 4)") == 1
    store = Store(index)
    assert (len(store.documents()), reading(store, 247e3).cell) == (4, "'P&L'!C7")


def test_a_replica_reads_an_old_snapshot_and_then_the_upgraded_one(index):
    home = Home()
    home.snapshot.mkdir(parents=True)
    sql(index, "VACUUM INTO ?", str(home.snapshot / "facts.sqlite"))
    (replica := Replica(home)).load()
    assert reading(replica.store, 247e3).cell is None  # the paths are another machine's
    assert sql(home.snapshot, "PRAGMA user_version") == [(1,)]
    assert Library(index).publish(home.snapshot)
    replica.follow(print)
    assert reading(replica.store, 247e3).cell == "'P&L'!C7"
