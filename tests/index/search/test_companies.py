"""The companies here are fictional."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.search import document, put
from truenib.index.search.companies import Companies
from truenib.index.search.subject import subject_of
from truenib.index.store.records import Subject
from truenib.index.store.store import Store

KNOWN = {
    "Quince Inc.": "QNCE",
    "QUINCEBEE'S CORP /DE/": "QB",
    "Tarn & Fell Co.": "T",
    "Norvale Wholesale Corporation": "NRV",
    "General Lanterns, Inc.": "GLN",
    "eWick Inc.": "EWK",
}


@pytest.fixture(scope="module")
def companies(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    put(store, *(document(name, "Text.", company=name, tickers=(ticker,)) for name, ticker in KNOWN.items()))
    put(store, document("QNCE Q1 2024 earnings call", "Hello."), document("More", "Text.", company="QUINCE INC"))
    return Companies(store.documents())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quince's revenue rose.", [("Quince's", "QNCE")]),
        ("In 2023 Quince, Inc. grew.", [("Quince, Inc.", "QNCE")]),
        ("Yesterday Quince’s shares fell", [("Quince’s", "QNCE")]),
        ("Quince CEO Ann Lee's pay", [("Quince", "QNCE")]),
        ("Quincebee's revenue", [("Quincebee's", "QB")]),
        ("Quincey's revenue", [("Quincey's", None)]),
        ("Quince Hospitality Inc. grew", [("Quince Hospitality Inc.", None)]),
        ("quince jam", []),
        ("Tarn and Fell beat NRV.", [("Tarn and Fell", "T"), ("NRV", "NRV")]),
        ("Norvale grew faster than eWick.", [("Norvale", "NRV"), ("eWick", "EWK")]),
        ("T Q3 2021: sales", [("T", "T")]),
        ("# T\n\nSales rose.", [("T", "T")]),
        ("We sold a T shirt.", []),
        ("General expenses rose.", []),
        ("The Company's sales and Management's view. It's Monday's call, in Q3's terms.", []),
    ],
)
def test_mentions(companies, text, expected):
    found = companies.find(text)
    assert [(text[one.start : one.end], next(iter(one.company.tickers), None)) for one in found] == expected


def test_documents_that_share_a_ticker_or_a_name_are_one_company(companies):
    assert len(companies.named("quince inc").documents) == 3


@given(st.lists(st.sampled_from([*KNOWN, "Quince", "T", "'s", " ", "\n", "&", ", ", "Inc.", "É", "Q3"])).map("".join))
def test_mentions_lie_in_order_and_never_overlap(companies, text):
    bounds = [bound for mention in companies.find(text) for bound in (mention.start, mention.end)]
    assert bounds == sorted(bounds)
    assert all(0 <= bound <= len(text) for bound in bounds)


@pytest.mark.parametrize(
    ("title", "lines", "expected"),
    [
        (
            "NRV Q3 2021 earnings call",
            ["I am Norvale's president.", "Quince's and Quince's orders rose.", "Norvale did well."],
            Subject(("Norvale",), ("NRV",)),
        ),
        ("NRV Q3 2021 earnings call", ["Sales rose."], Subject((), ("NRV",))),
        ("Form 10-K", ['Tarn Mills, Inc. (the "Company") buys from Quince Inc.'], Subject(("Tarn Mills, Inc.",))),
        ("Third quarter results", ["Quince Inc. (NASDAQ: QNCE) said so."], Subject(("Quince Inc.",), ("QNCE",))),
        ("Tarn Cloud Lifts Results", ["Tarn Corp. said so today."], Subject(("Tarn Corp.",))),
        ("tarnmills_2023", ["The company opened a Tarn Mills shop."], Subject(("Tarn Mills",))),
        ("Sales 2023", ["Sales rose, and the company expects more sales."], Subject()),
        ("Lantern makers merge", ["Quince Inc. will buy Norvale Corp. in May."], Subject()),
    ],
)
def test_which_company_a_document_is_about(title, lines, expected):
    assert subject_of(document(title, *lines)) == expected
