import sqlite3
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.search import document, put
from truenib.index.document import Document, Passage
from truenib.index.facts.keying import keyed
from truenib.index.facts.reading import Reading
from truenib.index.language.words import terms_of
from truenib.index.search.keywords import all_of
from truenib.index.store.records import StoreError
from truenib.index.store.store import Store


def test_a_passage_comes_back_as_it_went_in(tmp_path):
    first = Reading(-1.5e9, 1e6, "EUR", ("Revenue", "North"), ("Actual", "2023"), ("P&L",), 3, "'P&L'!B2")
    filed = Reading(7, 1, "", ("Stores",), start="2023-01-01", end="2023-12-31", concept="Stores", restated_from=6)
    readings = (first, replace(first, value=0, cell="'P&L'!C2"), filed, Reading(2, 1, "%", span=(0, 5)))
    passage = Passage("Größe 📈", "Sales", 3, 4, "B2", True, readings, "https://example.com", "10-K", "2024-01-02")
    store = Store(tmp_path)
    put(store, original := Document("test:a", "A", (passage,)))
    (held,) = store.documents()
    assert [stored.passage for stored in store.passages(held.passages)] == list(keyed(original).passages)


def test_a_changed_document_replaces_its_passages_and_keywords(tmp_path):
    store = Store(tmp_path)
    put(store, document("Notes", "Lanterns sold well."), document("Notes", "Candles sold well."))
    (held,) = store.documents()
    assert store.matching('"lantern"', 9) == ""
    assert store.matching('"candl"', 9) == str(held.passages[0])
    assert len(store.passages(range(9))) == 1


def test_removing_leaves_no_trace_on_disk(tmp_path):
    store = Store(tmp_path)
    put(store, document("Kept", "Lanterns sold well."), document("Xyzzyplugh", *["We will buy Xyzzyplugh."] * 500))
    put(store, document("Xyzzyplugh", "We have bought Xyzzyplugh."))
    store.remove(["test:Xyzzyplugh"], for_good=True)
    on_disk = b"".join(file.read_bytes() for file in tmp_path.iterdir()).lower()
    assert b"lantern" in on_disk
    assert b"zzyplugh" not in on_disk


def test_a_failed_replacement_keeps_the_old_document(tmp_path):
    store = Store(tmp_path)
    put(store, old := document("Notes", "Lanterns sold well."))
    with pytest.raises(UnicodeEncodeError):
        put(store, replace(old, passages=(Passage("half a pair \ud800"),)))
    assert [stored.passage for stored in store.passages(range(9))] == list(old.passages)


def test_a_later_format_is_refused(tmp_path):
    Store(tmp_path).close()
    sqlite3.connect(tmp_path / "facts.sqlite").execute("PRAGMA user_version=99")
    with pytest.raises(StoreError, match="format 99"):
        Store(tmp_path)


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (file := tmp_path / "facts.sqlite").write_bytes(b"junk" * 2000)
    with pytest.raises(StoreError, match="is damaged"):
        Store(tmp_path)
    assert file.read_bytes() == b"junk" * 2000


def test_terms_ignore_case_accents_endings_and_small_words():
    assert terms_of("The Nestlé’s R&D REVENUES of $1,200.5") == terms_of("nestle r&d revenue 1200.5")


@pytest.fixture(scope="module")
def shared_store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


@given(text=st.text())
def test_any_text_is_found_by_its_own_terms(shared_store, text):
    put(shared_store, document("Any", f"lantern {text}"))
    assert shared_store.matching(all_of(terms_of(f"lantern {text}")), 9)
