"""Against a local server that replays EDGAR's formats. The companies are fictional."""

import json

import pytest

from support.sites import Reply, serving
from truenib.index.document import SourceError
from truenib.index.edgar import Company, Edgar, find_company_names

LISTED = [
    (42, "FERN", "FERNHOLLOW INC"),
    (42, "FERN-B", "FERNHOLLOW INC"),
    (43, "QMT", "Quillmoor Tea Corp /DE/"),
    (44, "QMB", "Quillmoor Bank plc"),
    (45, "HRB", "Harbour Co"),
]
REVENUE = {"start": "2023-01-01", "end": "2023-12-31", "val": 5, "accn": "1", "form": "10-K", "filed": "2024-02-01"}


@pytest.fixture
def site(monkeypatch):
    with serving() as site:
        entries = {n: dict(zip(("cik_str", "ticker", "title"), entry, strict=True)) for n, entry in enumerate(LISTED)}
        facts = {
            "cik": 42,
            "entityName": "Fernhollow Inc.",
            "facts": {"us-gaap": {"Revenues": {"units": {"USD": [REVENUE]}}}},
        }
        site.pages = {
            "/files/company_tickers.json": json.dumps(entries),
            "/api/xbrl/companyfacts/CIK0000000042.json": json.dumps(facts),
            "/api/xbrl/companyfacts/CIK0000000044.json": Reply(status=403),
        }
        monkeypatch.setenv("TRUENIB_EDGAR_URL", site.url)
        yield site


@pytest.fixture
def edgar(site, tmp_path):
    return Edgar(tmp_path, "YOUR NAME you@example.com")


def names(text, folder):
    return [text[mention.start : mention.end] for mention in find_company_names(text, folder)]


def test_fetches_a_company_and_says_who_asks(edgar, site):
    document = edgar.read(edgar.find("FERN"))
    assert (document.company, document.tickers) == ("Fernhollow Inc.", ("FERN", "FERN-B"))
    assert document.passages[0].text.endswith("revenue in fiscal 2023 (year ended December 31, 2023) was $5.")
    assert {request.headers["User-Agent"] for request in site.requests} == {"truenib YOUR NAME you@example.com"}


def test_finds_by_ticker_name_or_number_with_one_download(edgar, site):
    wanted = ["fern", "FERN.B", "Fernhollow", "fernhollow, inc.", "CIK0000000042", "Quillmoor Tea"]
    assert [edgar.find(name).cik for name in wanted] == [42, 42, 42, 42, 42, 43]
    assert site.paths == ["/files/company_tickers.json"]


@pytest.mark.parametrize(("wanted", "cause"), [("Quillmoor", r"\(QMT\).*\(QMB\)"), ("Fern Valley", "lists no company")])
def test_never_guesses_a_company(edgar, wanted, cause):
    with pytest.raises(SourceError, match=cause):
        edgar.find(wanted)


@pytest.mark.parametrize(("cik", "cause"), [(43, "no figures of Quillmoor"), (44, "refused the request")])
def test_explains_edgars_refusals(edgar, cik, cause):
    with pytest.raises(SourceError, match=cause):
        edgar.read(Company(cik, "Quillmoor"))


@pytest.mark.parametrize("contact", ["", "Sender", "sender@example.com\r\nCookie: x"])
def test_needs_a_contact(site, tmp_path, contact):
    with pytest.raises(SourceError, match="e-mail address"):
        Edgar(tmp_path, contact)


def test_notices_companies_without_fetching(edgar, site, tmp_path):
    text = (
        "Harbour fees rose. Unlike Fernhollow Inc. and Madeup Corp., the firm (NYSE: QMB) trails Quillmoor Tea's sales."
    )
    assert names(text, tmp_path) == ["Fernhollow Inc.", "Madeup Corp.", "QMB"]
    assert names("The Company and Our Company grew.", tmp_path) == []
    assert site.requests == []
    edgar.find("FERN")
    assert names(text, tmp_path) == ["Fernhollow Inc.", "QMB", "Quillmoor Tea"]
