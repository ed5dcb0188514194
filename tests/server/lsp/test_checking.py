import base64

import pytest

from support.client import RequestFailed
from support.figures import company_facts
from support.ledger import TAKINGS, ledger

WRONG = "📈 Quillmoor's revenue in 2023 was $6.4 billion."
RIGHT = "Quillmoor's revenue in 2023 was $6.1 billion."


def span(start, end):
    return {"start": {"line": 0, "character": start}, "end": {"line": 0, "character": end}}


def pull(client, uri):
    return client.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]


def actions(client, uri, place):
    params = {"textDocument": {"uri": uri}, "range": place, "context": {"diagnostics": [], "only": ["quickfix"]}}
    return client.request("textDocument/codeAction", params)


def figures(client, uri):
    return client.request("truenib/figures", {"textDocument": {"uri": uri}})


@pytest.fixture
def writer(client):
    client.request("truenib/addSource", {"name": "quillmoor.json", "text": company_facts()})
    yield client
    for source in client.request("truenib/sources", {}):
        client.request("truenib/removeSource", {"uri": source["uri"]})


def test_a_wrong_figure_has_a_diagnostic_and_a_quick_fix(writer):
    uri = writer.open(WRONG)
    (item,) = pull(writer, uri)
    assert (item["code"], item["range"], item["severity"]) == ("contradicted", span(35, 47), 2)
    assert "$6,118 million" in item["message"]
    assert actions(writer, uri, item["range"])[0]["edit"] == {
        "changes": {uri: [{"range": span(35, 47), "newText": "$6.1 billion"}]}
    }
    (figure,) = writer.request("truenib/figures", {"textDocument": {"uri": uri}})
    assert (figure["text"], figure["fix"], figure["range"]) == ("$6.4 billion", "$6.1 billion", span(35, 47))


def test_a_supported_figure_shows_its_source_and_offers_a_citation(writer):
    uri = writer.open(RIGHT)
    assert pull(writer, uri) == []
    assert "6,118" in writer.request("textDocument/hover", writer.cursor(uri, 35))["contents"]["value"]
    cite, dismiss = actions(writer, uri, span(35, 35))
    assert dismiss["command"]["command"] == "truenib.dismissFigure"
    assert cite["edit"]["changes"][uri][0] == {"range": span(44, 44), "newText": "[^1]"}


def test_diagnostics_are_pushed_to_a_client_that_cannot_pull(writer, connect):
    client = connect({"textDocument": {"publishDiagnostics": {}}})
    uri = client.open(WRONG)
    assert [item["code"] for item in client.wait_for("textDocument/publishDiagnostics")["diagnostics"]] == [
        "contradicted"
    ]
    client.edit(uri, WRONG.index("4 "), WRONG.index("4 ") + 1, "1")
    assert client.wait_for("textDocument/publishDiagnostics") == {"uri": uri, "diagnostics": []}


def test_an_own_figure_loses_its_hint(writer, connect):
    client = connect({"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}})
    uri = client.open("The mural cost $7,512.")
    (item,) = pull(client, uri)
    assert (item["code"], item["severity"]) == ("unsupported", 4)
    (action,) = actions(client, uri, item["range"])
    client.request("workspace/executeCommand", action["command"])
    client.wait_for("workspace/diagnostic/refresh")
    assert pull(client, uri) == []


def test_a_dismissed_figure_keeps_its_row_and_loses_its_diagnostic_until_undone(writer):
    uri = writer.open(WRONG)
    figure = {"textDocument": {"uri": uri}, "range": figures(writer, uri)[0]["range"]}
    writer.request("truenib/dismissFigure", figure)
    writer.wait_for("truenib/marksChanged")
    assert [(row["verdict"], row["dismissed"]) for row in figures(writer, uri)] == [("contradicted", True)]
    assert pull(writer, uri) == []
    (undo,) = actions(writer, uri, span(36, 36))
    writer.request("workspace/executeCommand", undo["command"])
    assert [item["code"] for item in pull(writer, uri)] == ["contradicted"]


def test_an_open_figure_is_tied_to_a_cell_by_a_quick_fix_or_a_request(writer):
    writer.request("truenib/addSource", {"name": "ledger.xlsx", "base64": base64.b64encode(ledger()).decode()})
    uri = writer.open(TAKINGS)
    (before,) = figures(writer, uri)
    option, figure = before["options"][0], {"textDocument": {"uri": uri}, "range": before["range"]}
    assert (before["reason"], option["text"], option["fact"]["source"]["cell"]) == ("ambiguous", "£5,000", "Shop!B2")
    tie = actions(writer, uri, before["range"])[0]
    assert tie["title"].startswith("Tie to £5,000: ") and "Counter" in tie["title"]
    for method, params in [
        ("workspace/executeCommand", tie["command"]),
        ("truenib/confirmFigure", {**figure, "option": option["id"]}),
    ]:
        writer.request(method, params)
        (tied,) = figures(writer, uri)
        assert (tied["verdict"], tied["confirmed"], tied["facts"][0]["source"]["cell"]) == (
            "supported",
            True,
            "Shop!B2",
        )
        assert "Untie from this source" in [action["title"] for action in actions(writer, uri, before["range"])]
        writer.request("truenib/undoMark", figure)
        assert figures(writer, uri) == [before]
    with pytest.raises(RequestFailed, match="no longer on offer"):
        writer.request("truenib/confirmFigure", {**figure, "option": "stale"})


def test_accepting_a_sourced_figure_cites_it(writer):
    uri = writer.open(RIGHT[:32])
    (item,) = writer.complete(uri)
    writer.type(uri, item["insertText"])
    writer.request("workspace/executeCommand", item["command"])
    (edit,) = writer.wait_for("workspace/applyEdit")["edit"]["changes"][uri]
    assert edit["range"] == span(45, 45) and edit["newText"].startswith("[^1]\n\n[^1]: Quillmoor")


def test_cite_answers_with_edits_and_refuses_what_is_no_fact(client):
    uri = client.open("$5m")
    fact = {"text": "Sales were $5m.", "source": {"uri": "file:///tmp/q3.md", "title": "Q3 report"}}
    assert client.request("truenib/cite", {**client.cursor(uri), "fact": fact, "style": "inline"}) == {
        "edits": [{"range": span(3, 3), "newText": " (Source: Q3 report)"}],
        "citation": {"text": "Q3 report"},
    }
    with pytest.raises(RequestFailed, match="A fact needs"):
        client.request("truenib/cite", {**client.cursor(uri), "fact": {"text": 5}})
