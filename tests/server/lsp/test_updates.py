"""Blanks, derived figures and "Update figures", as any LSP editor gets them."""

import base64

import pytest

from support.client import RequestFailed, position_at
from support.ledger import TAKINGS, ledger
from support.updates import BLANKS, FALSE_WORD, STALE, TOTAL, UNSETTLED, upload_depot

PREVIEWS = {"workspace": {"workspaceEdit": {"changeAnnotationSupport": {}}}}  # as Neovim says it


@pytest.fixture
def writer(client):
    upload_depot(client)
    yield client
    for source in client.request("truenib/sources", {}):
        client.request("truenib/removeSource", {"uri": source["uri"]})


def ask(client, method, uri):
    return client.request(method, {"textDocument": {"uri": uri}})


def actions(client, uri, words, **context):
    at = position_at(client.texts[uri], client.texts[uri].index(words) + 1)
    params = {"textDocument": {"uri": uri}, "range": {"start": at, "end": at}}
    return client.request("textDocument/codeAction", {**params, "context": {"diagnostics": [], **context}})


def test_an_update_lists_changes_false_words_and_what_is_unsettled(writer):
    update = ask(writer, "truenib/updates", writer.open("\n\n".join([STALE, FALSE_WORD, UNSETTLED])))
    assert [(row["before"], row["text"], row["fix"], row["after"]) for row in update["figures"]] == [
        ("Freight in September 2026 was ", "£24k", "£46k", "."),
        ("Packaging in September 2026 was ", "£135k", "£141k", "."),
    ]
    assert [[row["text"] for row in update[part]] for part in ("words", "unsettled")] == [["rose"], ["£7,512"]]


def test_the_source_action_is_previewed_and_versioned_where_the_editor_can(writer, connect):
    uri = writer.open(f"{STALE} {UNSETTLED}")
    assert actions(writer, uri, "Freight", triggerKind=2) == []
    (plain,) = actions(writer, uri, "Freight", only=["source"])
    assert plain["title"] == "Update figures: 2 changes, and 1 left for you to check"
    assert [edit["newText"] for edit in plain["edit"]["changes"][uri]] == ["£46k", "£141k"]
    assert actions(writer, uri, "£24k", only=["source.fixAll"]) == []
    client = connect(PREVIEWS)
    edit = actions(client, client.open(STALE), "Freight", only=["source"])[0]["edit"]
    (document,) = edit["documentChanges"]
    note = edit["changeAnnotations"][document["edits"][0]["annotationId"]]
    assert (document["textDocument"]["version"], note["label"], note["needsConfirmation"]) == (0, "£24k → £46k", True)
    assert "Costs!D2" in note["description"]


def test_a_blank_is_visible_and_one_or_all_are_filled(writer):
    uri = writer.open(f"{BLANKS} The mural cost £xx.")
    items = ask(writer, "textDocument/diagnostic", uri)["items"]
    assert [(item["code"], item["severity"]) for item in items] == [("unsupported", 3)] * 3
    one, every, dismiss = actions(writer, uri, "£xxk", only=["quickfix"])
    assert [action["title"] for action in (one, every, dismiss)] == [
        "Fill in £31k",
        "Fill all 2 proven blanks",
        "This is not a blank",
    ]
    assert [edit["newText"] for edit in every["edit"]["changes"][uri]] == ["£31k", "£132k"]


def test_choosing_a_cell_fills_a_blank_and_ties_it(writer):
    writer.request("truenib/addSource", {"name": "ledger.xlsx", "base64": base64.b64encode(ledger()).decode()})
    uri = writer.open(text := TAKINGS.replace("5,000", "xx"))
    choice = next(one for one in actions(writer, uri, "£xx", only=["quickfix"]) if "£5,000: " in one["title"])
    writer.request("workspace/executeCommand", choice["command"])
    (edit,) = writer.wait_for("workspace/applyEdit")["edit"]["changes"][uri]
    writer.edit(uri, text.index("£"), text.index(" in"), edit["newText"])
    (row,) = ask(writer, "truenib/figures", uri)
    writer.request("truenib/undoMark", {"textDocument": {"uri": uri}, "range": row["range"]})
    assert (row["text"], row["verdict"], row["confirmed"]) == ("£5,000", "supported", True)
    with pytest.raises(RequestFailed, match="no longer on offer"):
        writer.request("workspace/executeCommand", choice["command"])


def test_a_derived_figure_shows_its_working_once_and_is_cited_as_calculated(writer):
    uri = writer.open(TOTAL)
    (row,) = ask(writer, "truenib/figures", uri)
    hover = writer.request("textDocument/hover", writer.cursor(uri, TOTAL.index("408")))["contents"]["value"]
    assert hover.count(row["working"]) == 1 and "B3, C3, D3" in hover
    assert row["cite"]["source"]["title"] == "Calculated from depot"
    cite, _ = actions(writer, uri, "£408k", only=["quickfix"])
    assert "[^1]: Calculated from depot" in cite["edit"]["changes"][uri][-1]["newText"]
