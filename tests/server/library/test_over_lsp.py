"""Facts and sources through a real server. The companies here are fictional."""

import base64

import pytest

from support.client import RequestFailed, truenib
from support.search import write_report


@pytest.fixture
def report(client, tmp_path):
    file = write_report(tmp_path / "quince.md", "Quince", 12)
    yield file
    for source in client.request("truenib/sources", {}):
        client.request("truenib/removeSource", {"uri": source["uri"]})


def upload(client, file):
    params = {"name": file.name, "base64": base64.b64encode(file.read_bytes()).decode(), "uri": file.as_uri()}
    return client.request("truenib/addSource", params)


def revenue(file):
    source = {"uri": file.as_uri(), "title": "Quince annual report 2023", "line": 5}
    return {"text": "Revenue was $12 million in 2023.", "source": source}


def test_upload_search_list_and_remove(client, report):
    assert upload(client, report) == {"added": 1, "unchanged": 0, "failures": []}
    assert client.wait_for("truenib/sourcesChanged") == {}
    assert client.request("truenib/facts", {"query": "Quince sales", "limit": 1}) == [revenue(report)]
    assert [(one["uri"], one["facts"]) for one in client.request("truenib/sources", {})] == [(report.as_uri(), 2)]
    assert client.request("truenib/removeSource", {"uri": report.as_uri()}) == {"removed": 1}
    assert client.request("truenib/facts", {"query": "Quince sales"}) == []


def test_the_open_document_can_be_added(client, report):
    uri = client.open(report.read_text())
    assert client.request("truenib/addSource", {"textDocument": {"uri": uri}})["added"] == 1
    assert client.request("truenib/facts", {"query": "Quince sales"})[0]["source"]["uri"] == uri


def test_a_client_cannot_make_the_server_read_its_disk(client, report):
    uri = report.as_uri()
    for params in [{"url": uri}, {"url": str(report)}, {"textDocument": {"uri": uri}}, {"name": str(report)}, {}]:
        with pytest.raises(RequestFailed):
            client.request("truenib/addSource", params)
    assert client.request("truenib/sources", {}) == []


def test_a_bad_upload_is_named(client, report):
    outcome = client.request("truenib/addSource", {"name": "broken.docx", "text": "no zip"})
    assert [failure["source"] for failure in outcome["failures"]] == ["broken.docx"]


def test_facts_are_pushed_as_the_sentence_and_the_index_change(client, server, report):
    uri = client.open("Quince Inc. had revenue of")
    client.notify("truenib/cursor", client.cursor(uri))
    pushed = client.wait_for("truenib/factsAtCursor")
    assert (pushed["facts"], pushed["missingCompany"]["name"]) == ([], "Quince Inc.")
    truenib(server.home, "add", report)
    assert client.wait_for("truenib/factsAtCursor") == {"textDocument": {"uri": uri}, "facts": [revenue(report)]}
    client.edit(uri, 12, 26, "makes lanterns")
    assert client.wait_for("truenib/factsAtCursor")["facts"][0]["source"]["line"] == 3


def test_hover_over_a_company_a_figure_and_a_claim(client, report):
    upload(client, report)
    text = "📈 Quince's revenue was $15 million in 2023. It makes lanterns.\n\nSee you at lunch."
    uri = client.open(text)

    def hover(words):
        return client.request("textDocument/hover", client.cursor(uri, text.index(words) + 1))

    link = f"[Quince annual report 2023, line 5]({report.as_uri()})"
    assert hover("Quince")["contents"]["value"].startswith(f"> Revenue was $12 million in 2023.\n\n{link}")
    assert hover("Quince")["range"] == {"start": {"line": 0, "character": 3}, "end": {"line": 0, "character": 11}}
    assert hover("$15")["range"]["start"]["character"] == 24
    assert "$12 million" in hover("$15")["contents"]["value"]
    assert "makes lanterns" in hover("lanterns")["contents"]["value"]
    assert hover("lunch") is None


def test_a_source_stays_text_in_a_hover(client, report):
    text = "Tarn lanterns ![x](http://127.0.0.1/x) <b>glow</b> brightly."
    client.request("truenib/addSource", {"name": "a.txt", "text": text, "uri": "command:run"})
    shown = client.request("textDocument/hover", client.cursor(client.open("Tarn lanterns glow brightly."), 7))
    assert r"\!\[x\](http://127.0.0.1/x) \<b\>" in shown["contents"]["value"]
    assert "command:" not in shown["contents"]["value"]
