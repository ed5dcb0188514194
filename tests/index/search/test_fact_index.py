"""The companies here are fictional."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.search import document, embedder, put
from truenib.index.document import Document, Passage
from truenib.index.facts.reading import Reading
from truenib.index.search import keywords
from truenib.index.search.fact_index import FactIndex
from truenib.index.store.store import Store


def call(quarter, revenue, eps):
    return document(
        f"NRV {quarter} earnings call",
        "Welcome to Norvale's earnings call, and thank you for your interest in Norvale.",
        "Our revenue depends on the weather.",
        f"Net sales were ${revenue} million.",
        f"EPS was ${eps}.",
        "We opened a warehouse in Leeds.",
    )


def value(label, concept, column, start, end, amount):
    reading = Reading(amount * 1e6, 1e6, "USD", (label,), (column,), start=start, end=end, concept=concept)
    return Passage(f"Quince Inc.'s {label} in {column} was ${amount} million.", readings=(reading,))


FILED = Document(
    "test:filed",
    "Quince Inc. company facts",
    (
        value("revenue", "Revenues", "fiscal 2022", "2021-10-01", "2022-09-30", 810),
        value("revenue", "Revenues", "Q3 fiscal 2023", "2023-04-01", "2023-06-30", 230),
        value("revenue", "Revenues", "fiscal 2023", "2022-10-01", "2023-09-30", 920),
        value("deferred revenue", "DeferredRevenue", "fiscal 2023", "2022-10-01", "2023-09-30", 55),
        value("cost of revenue", "CostOfRevenue", "fiscal 2023", "2022-10-01", "2023-09-30", 500),
        value("net income", "NetIncomeLoss", "fiscal 2022", "2021-10-01", "2022-09-30", 70),
        value("net income", "NetIncomeLoss", "fiscal 2023", "2022-10-01", "2023-09-30", 90),
    ),
    company="Quince Inc.",
    tickers=("QNCE",),
)
NEWS = document(
    "Trade news",
    "Quincebee's revenue was $7 million in fiscal 2023.",
    "The mill announced job cuts affecting 300 employees.",
    "Quince recalled its lanterns.",
)


def index_of(folder, *documents):
    put(store := Store(folder), *documents)
    return FactIndex(folder, store, embedder())


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    calls = [call("Q3 2021", 31, "0.31"), call("Q1 2022", 41, "0.41"), call("Q2 2021", 21, "0.21")]
    return index_of(tmp_path_factory.mktemp("index"), *calls, FILED, NEWS)


def texts(index, query, limit=5, **options):
    return [hit.passage.text for hit in index.search(query, limit, **options)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Norvale revenue Q3 2021", "$31 million"),
        ("NRV's turnover in the second quarter of 2021", "$21 million"),
        ("Norvale earnings per share 3Q21", "$0.31"),
        ("Norvale revenue", "$41 million"),
        ("Quince's sales in FY22", "$810 million"),
        ("QNCE revenue fiscal 2023", "$920 million"),
        ("quince revenue 2022", "$810 million"),
        ("Quince revenue Q3 2023", "$230 million"),
        ("Quince revenue for the three months ended June 30, 2023", "$230 million"),
        ("Quince revenue", "$920 million"),
        ("Quince deferred revenue", "$55 million"),
        ("Quince's cost of sales in 2023", "$500 million"),
        ("Quince had a hard fiscal 2022. Its profit came to", "$70 million"),
        ("Quincebee's revenue in fiscal 2023", "$7 million"),
        ("Quince product recall", "recalled"),
        ("workforce job reductions", "job cuts"),
    ],
)
def test_the_right_fact_comes_first(index, query, first):
    assert first in texts(index, query)[0]


@pytest.mark.parametrize(
    "query",
    [
        "how to bake sourdough bread",
        "Zephyr's revenue in fiscal 2023",
        "Zephyr revenue 2023",
        "Zephyr Inc.",
        "Quince revenue in fiscal 2001",
        "Quince's football stadium",
        "",
        '" AND ( * NEAR',
    ],
)
def test_nothing_relevant_gives_nothing(index, query):
    assert texts(index, query) == []


def test_a_company_is_not_one_with_a_like_name(index):
    assert not any("Quincebee" in text for text in texts(index, "Quince's revenue in fiscal 2023", 20))


@pytest.mark.parametrize("query", ["Quince Inc.", "quince", "$QNCE", "Quince's"])
def test_a_company_alone_gives_its_latest_headline_facts(index, query):
    assert texts(index, query, 2) == [FILED.passages[2].text, FILED.passages[6].text]


def test_headline_facts_come_from_prose_too(index):
    assert texts(index, "Norvale", 2) == ["Net sales were $41 million.", "EPS was $0.41."]


def test_near_duplicates_collapse_into_the_latest(index):
    hits = [hit for hit in index.search("Norvale warehouse", 5) if "Leeds" in hit.passage.text]
    assert [hit.document.title for hit in hits] == ["NRV Q1 2022 earnings call"]


def test_a_document_can_be_left_out(index):
    assert texts(index, "Quince product recall", exclude_uri=NEWS.uri) == []
    assert texts(index, "workforce job reductions", exclude_uri=NEWS.uri) == []


def test_changes_through_another_connection_are_seen(tmp_path):
    index = index_of(tmp_path)
    assert texts(index, "mill job cuts") == []
    put(other := Store(tmp_path), NEWS)
    assert texts(index, "mill job cuts", 1) == [NEWS.passages[1].text]
    put(other, replace(NEWS, passages=(Passage("The mill denied any job cuts."),)))
    assert texts(index, "mill job cuts") == ["The mill denied any job cuts."]


def test_a_company_that_is_only_mentioned_does_not_get_the_figures_of_another(tmp_path):
    index = index_of(tmp_path, FILED, document("Ranking", "Zephyr: $5 million (revenue)"))
    assert texts(index, "Zephyr revenue 2023") == ["Zephyr: $5 million (revenue)"]


def test_the_period_may_stand_only_in_the_name_of_the_file(tmp_path):
    reports = [
        replace(document("Overview", f"Revenue was ${n} million."), uri=f"file:///tarn_2023q{n}.txt") for n in (1, 3, 2)
    ]
    index = index_of(tmp_path, *reports)
    assert texts(index, "revenue", 1) == ["Revenue was $3 million."]
    assert texts(index, "revenue Q1 2023", 1) == ["Revenue was $1 million."]


def test_prose_does_not_crowd_out_a_reported_value(tmp_path):
    prose = document("Notes", *(f"Turnover is discussed in note {n}." for n in range(300)), company="Quince Inc.")
    assert "$810 million" in texts(index_of(tmp_path, FILED, prose), "Quince turnover FY22")[0]


def test_a_measure_comes_before_its_namesakes(tmp_path):
    dates = "fiscal 2022", "2021-10-01", "2022-09-30"
    proceeds = [value(f"proceeds from the sale of class {n} securities", f"Proceeds{n}", *dates, 7) for n in range(15)]
    gains = [value(f"gain on sales of class {n} securities", f"Gains{n}", *dates, 8) for n in range(15)]
    index = index_of(tmp_path, replace(FILED, passages=(*FILED.passages, *proceeds, *gains)))
    found = texts(index, "Quince's sales in fiscal 2022", 40)
    assert "$810 million" in found[0]
    assert not any("proceeds" in text for text in found)
    assert "proceeds" in texts(index, "Quince's proceeds from the sale of securities in fiscal 2022")[0]


def row(*labels, amount):
    reading = Reading(amount * 1e6, 1e6, "USD", labels, ("2022",), table=0)
    return Passage(f"{', '.join(labels)}: ${amount} million (2022)", readings=(reading,))


@pytest.mark.parametrize(
    ("query", "first"),
    [("sales 2022", "$90"), ("turnover in China", "$20"), ("profit", "$12"), ("cost of sales", "$50")],
)
def test_the_whole_measure_comes_before_its_parts(tmp_path, query, first):
    passages = (
        row("Total net sales", amount=90),
        row("Net sales", "China", amount=20),
        row("Cost of sales", amount=50),
        Passage("Sales of securities were $3 million in 2022."),
        Passage("The company reported net income of $12 million for the year, after a strong second half."),
        Passage("Profit from lanterns was $2 million."),
    )
    assert first in texts(index_of(tmp_path, Document("test:report", "Report", passages)), query)[0]


def test_earnings_per_share_may_be_said_in_two_parts(tmp_path):
    report = document(
        "Report", "We bought back shares at $31 per share.", "Net income was $9 million, or $0.96 a share."
    )
    assert "$0.96" in texts(index_of(tmp_path, report), "EPS")[0]


def test_an_old_passage_is_found_when_every_term_is_common(tmp_path, monkeypatch):
    monkeypatch.setattr(keywords, "MOST_POSTINGS", 40)
    newer = document("New", *(f"{word} {n}" for n in range(200) for word in ("xqa", "xqb")))
    index = index_of(tmp_path, document("Old", "xqa and xqb, in a long sentence on harbours and weather"), newer)
    assert "harbours" in texts(index, "xqa xqb")[0]


@settings(max_examples=50)
@given(st.text() | st.text("QNCE Quince's 2023 FY\"*()é\ud800"))
def test_any_query_is_answered(index, query):
    assert len(index.search(query, 3)) <= 3


def test_counts_the_uses_of_a_very_word_and_gives_a_sentence(tmp_path):
    store = Store(tmp_path)
    put(store, FILED, document("Notes", "Revenues", "Revenue", "Our REVENUE grew in the spring.", "Prerevenue firms."))
    index = FactIndex(tmp_path, store, embedder())
    count, example = index.usage("revenue")
    assert (count, example.text) == (2, "Our REVENUE grew in the spring.")
    assert index.usage("grew in")[0] == 1
    assert index.usage('in "grew') == index.usage("the") == (0, None)
