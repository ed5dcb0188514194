"""An export that is too long for its rows to be passages. Its customers are fictional."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from truenib.index.readers import read_file
from truenib.server.assistant.home import Home
from truenib.server.assistant.library import Library
from truenib.server.assistant.library_replica import Replica

ROWS = 3000


def orders(customer="Xyzzyplugh Joinery"):
    names = ["Kestrel Roofing", "Oakley Timber", customer]
    rows = (f"SO-{41000 + n},2026-{7 + n // 1000:02}-15,{names[n % 3]},{n}.25\n" for n in range(ROWS))
    return f"order_id,order_date,customer,net_value_gbp\n{''.join(rows)}Total,,,4499250\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "orders.csv").write_text(orders())
    return tmp_path / "orders.csv"


@pytest.fixture
def library(tmp_path, file):
    (library := Library(tmp_path / "index")).add([file])
    return library


def test_it_comes_back_as_it_went_in_and_only_its_total_is_a_reading(library, file):
    (source,) = library.sources()
    assert library.store.documents_with_exports() == {source.id}
    (stored,), (read,) = library.store.exports(source.id), read_file(file).exports
    with np.printoptions(threshold=2 * ROWS):
        assert repr(stored) == repr(read)
    readings = [reading.value for hit in library.index.passages(source) for reading in hit.passage.readings]
    assert (readings, source.records, stored.has_readings) == ([4499250], ROWS, False)


@pytest.mark.parametrize(
    ("query", "line"),
    [("SO-42345", 1347), ("order 41001", 3), ("Oakley's orders in August 2026", 1002), ("2,999.25", 3001)],
)
def test_search_finds_a_row(library, query, line):
    assert line in [fact.source.line for fact in library.search(query, 6)[:3]]


@pytest.mark.parametrize("query", ["SO-99999", "Oakley 99999", "lantern revenue in Oakley county"])
def test_search_makes_no_row_up(library, query):
    assert not [fact for fact in library.search(query) if "SO-" in fact.text]


def test_it_is_replaced_and_erased_with_its_document(library, file):
    assert library.search("Xyzzyplugh")
    file.write_text(orders("Frobozz Joinery"))
    library.refresh()
    assert not library.search("Xyzzyplugh") and "Frobozz" in library.search("Frobozz")[0].text
    library.remove(str(file))
    on_disk = b"".join(path.read_bytes() for path in library.folder.iterdir() if path.is_file()).lower()
    assert b"zzyplugh" not in on_disk and b"frobozz" not in on_disk and not library.store.documents_with_exports()


def test_a_changed_row_is_noticed_in_a_document_that_was_read_elsewhere(tmp_path, file):
    library = Library(tmp_path / "index")
    library.add_documents([read_file(file)], "mine")
    file.write_text(orders("Frobozz Joinery"))
    assert [library.add_documents([read_file(file)], "mine").added for _ in range(2)] == [1, 0]


def test_an_upload_reaches_a_replica(tmp_path):
    home = Home(tmp_path)
    (library := Library(home.index)).add_upload("orders.csv", orders().encode())
    library.publish(home.snapshot)
    (replica := Replica(home)).load()
    assert "£1,345.25" in replica.search("SO-42345")[0].text


def test_an_index_from_before_exports_opens(library):
    library.store.close()
    with closing(sqlite3.connect(library.folder / "facts.sqlite")) as db:
        db.executescript("DROP TABLE exports; DROP TABLE export_columns; DROP TABLE export_terms")
    assert len(Library(library.folder).sources()) == 1
