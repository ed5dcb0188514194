"""The server as clients meet it, over real sockets and pipes."""

import http.client
import json
import socket
import time
from urllib.request import urlopen

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect as open_socket

from support.client import INVOKED, TOKEN, Client, RequestFailed, running_server, truenib
from truenib.server.lsp.rpc import LARGEST_MESSAGE

LETTER = "The report is attached. Please let me know if you have any quest"


def error_code(client, method, params):
    with pytest.raises(RequestFailed) as failure:
        client.request(method, params)
    return failure.value.code


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 14), ("utf-8", 19), ("utf-32", 13)])
def test_ranges_count_in_the_agreed_encoding(connect, encoding, column):
    client = connect({"general": {"positionEncodings": [encoding]}, "textDocument": {"diagnostic": {}}})
    uri = client.open(f"Größe 5 μm 📈 {LETTER} and more")
    position = {"line": 0, "character": column + len(LETTER)}
    params = {"textDocument": {"uri": uri}, "position": position, "context": {"triggerKind": 2}}
    [item] = client.request("textDocument/inlineCompletion", params)["items"]
    assert item["range"] == {"start": position, "end": position}
    assert item["insertText"].startswith("ions")


def test_an_edit_lands_right_below_characters_that_end_no_line(client):
    uri = client.open("a\vb\fc\u2028d\n" + LETTER.replace("quest", "XX"))
    client.edit(uri, len(client.texts[uri]) - 2, len(client.texts[uri]), "quest")
    assert client.complete(uri)[0]["insertText"].startswith("ions")


def test_a_completion_streams(client):
    uri = client.open("Thank you for your order. We look")
    params = {**client.cursor(uri), "context": {"triggerKind": INVOKED}, "streamToken": "s"}
    items = client.request("truenib/complete", params)["items"]
    streamed = [m["params"] for m in client.received.queue if m["method"] == "truenib/stream"]
    assert len(streamed) > 1
    assert streamed[-1] == {"streamToken": "s", "text": items[0]["insertText"]}


def test_cancelled_requests_are_all_answered(client):
    uri, replies = client.open("We are pleased to"), []
    for _ in range(30):
        replies.append(
            client.start("textDocument/inlineCompletion", {**client.cursor(uri), "context": {"triggerKind": 1}})
        )
        client.notify("$/cancelRequest", {"id": replies[-1].id})
    assert {reply.exception(60).code for reply in replies} == {-32800}
    assert client.complete(uri, trigger=INVOKED)


def test_one_client_neither_sees_nor_ends_another(connect):
    first, second = connect(), connect()
    params = {**first.cursor(first.open(LETTER, "untitled:same")), "context": {"triggerKind": 2}}
    assert first.request("textDocument/inlineCompletion", params)["items"]
    with pytest.raises(RequestFailed, match="not open"):
        second.request("textDocument/inlineCompletion", params)
    first.notify("exit", None)
    first.reader.join(60)
    assert not first.reader.is_alive()
    assert second.complete(second.open(LETTER))


def test_an_unopened_file_is_not_read_from_disk(client, tmp_path):
    (tmp_path / "secret.md").write_text(LETTER)
    params = {"textDocument": {"uri": (tmp_path / "secret.md").as_uri()}, "position": {"line": 0, "character": 9}}
    with pytest.raises(RequestFailed, match="not open"):
        client.request("textDocument/hover", params)


@pytest.mark.parametrize("token", ["wrong", "", None, ["x"], "é\ud800"], ids=ascii)
def test_nothing_is_served_without_the_token(server, token):
    client = Client.over_websocket(server.port)
    assert error_code(client, "truenib/facts", {"query": "revenue", "limit": 1}) == -32002
    with pytest.raises(RequestFailed, match="token is wrong"):
        client.initialize(token=token)
    client.reader.join(60)
    assert client.socket.close_code == 4401
    assert TOKEN not in server.log.read_text()


def test_other_sites_and_hosts_are_refused(server):
    with (
        pytest.raises(InvalidStatus, match="403"),
        open_socket(f"ws://127.0.0.1:{server.port}/lsp", origin="https://example.com", proxy=None),
    ):
        pass
    for host, path, status in [
        ("example.com", "/", 403),
        ("localhost", "/../pyproject.toml", 404),
        ("localhost", "/", 200),
    ]:
        request = http.client.HTTPConnection("127.0.0.1", server.port)
        request.request("GET", path, headers={"Host": host})
        assert request.getresponse().status == status


def test_the_server_listens_on_loopback_only(server):
    listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_an_oversized_message_closes_only_its_own_socket(connect, server):
    client = connect()
    with pytest.raises((ConnectionClosed, ConnectionError)):
        client.request("truenib/facts", {"query": "x" * LARGEST_MESSAGE, "limit": 1})
    assert connect().request("truenib/ready", {})["model"]


def test_bad_messages_get_errors_and_the_connection_goes_on(client):
    for body, code in [("{", -32700), ("[" * 100_000, -32700), ("[]", -32600), ('{"jsonrpc":"2.0","id":[1]}', -32600)]:
        client.write(body)
        assert client.received.get(timeout=60)["error"]["code"] == code
    assert error_code(client, "textDocument/inlineCompletion", {"position": "here"}) == -32602
    assert error_code(client, "truenib/dismiss", {"textDocument": 3}) == -32602
    assert error_code(client, "no/such/method", {}) == -32601
    client.notify("workspace/didChangeConfiguration", {"settings": {"truenib": {"eagerness": 7}}})
    assert "from 0 to 1" in client.wait_for("window/showMessage")["message"]
    assert client.complete(client.open("\ud83d " + LETTER), 0) == []


def test_an_idle_server_takes_no_processor_time(client, server):
    client.complete(client.open(LETTER))
    process, busy = psutil.Process(server.process.pid), True
    for _ in range(60):
        if not (busy := process.cpu_percent(interval=1) > 1):
            break
    assert not busy


def test_editors_share_one_server_which_leaves_with_the_last(tmp_path):
    first, second = Client.over_stdio(tmp_path), Client.over_stdio(tmp_path)
    first.initialize({"window": {"workDoneProgress": True}})
    second.initialize()
    first.request("truenib/ready", {})
    kinds = [first.wait_for("$/progress")["value"]["kind"]]
    while kinds[-1] != "end":
        kinds.append(first.wait_for("$/progress")["value"]["kind"])
    assert kinds[0] == "begin"
    port = json.loads(next(tmp_path.glob("server-*.json")).read_text())["port"]
    relays = [psutil.Process(each.process.pid) for each in (first, second)]
    [shared] = [child for relay in relays for child in relay.children() if child.status() != psutil.STATUS_ZOMBIE]

    with socket.create_connection(("127.0.0.1", port)) as stranger:
        stranger.sendall(b"0" * 64)
        assert stranger.recv(100) == b""

    with running_server(tmp_path) as later:
        assert later.port in [each.laddr.port for each in shared.net_connections()]
        browser = Client.over_websocket(later.port)
        browser.initialize()
        assert browser.complete(browser.open(LETTER))
        assert "is in use" in truenib(tmp_path, "serve", "--port", later.port).stderr
    browser.reader.join(60)
    assert not browser.reader.is_alive()

    assert first.request("shutdown", None) is None
    first.notify("exit", None)
    assert first.process.wait(60) == 0
    assert second.complete(second.open(LETTER))
    second.close()
    second.process.wait(60)
    deadline = time.monotonic() + 60
    while shared.is_running() and shared.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_model_that_does_not_exist_is_named(tmp_path):
    (tmp_path / "empty").mkdir()
    client = Client.over_stdio(tmp_path, "--model", str(tmp_path / "empty"))
    client.initialize()
    assert "Cannot prepare the model" in client.wait_for("window/showMessage")["message"]
    assert client.complete(client.open(LETTER)) == []
    client.close()


def test_a_port_in_use_is_explained(server, tmp_path):
    result = truenib(tmp_path, "serve", "--port", server.port)
    assert (result.returncode, "is in use" in result.stderr) == (2, True)
    assert urlopen(f"http://127.0.0.1:{server.port}/").status == 200


def test_learning_and_forgetting_reach_a_running_server(server, client, tmp_path):
    phrase = "Our wholesale depots serve independent grocers, caterers and hotels."
    (tmp_path / "note.txt").write_text(phrase)
    (tmp_path / "broken.docx").write_text("not a document")
    learned = truenib(server.home, "learn", tmp_path)
    assert (learned.returncode, learned.stdout) == (1, "Learned 9 words from 1 file.\n")
    assert "broken.docx" in learned.stderr
    assert client.request("truenib/learn", {"name": "more.md", "text": "Kind regards"}) == {"words": 2}
    uri = client.open(phrase.partition(" caterers")[0])
    assert client.complete(uri, trigger=INVOKED)[0]["insertText"].startswith(" caterers and hotels")
    assert truenib(server.home, "forget", "--all").stdout == "Forgot 2 files.\n"
    assert not client.complete(uri, trigger=INVOKED)[0]["insertText"].startswith(" caterers and hotels")
