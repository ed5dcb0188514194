import base64
import ssl

import pytest

from support.client import Client
from support.clients import PATIENCE_MS, SAMPLE_SOURCES, Editor, Relay, chromium, pairing_code
from support.ledger import ledger
from support.updates import NAME, upload_depot
from support.word_processors import Docs, Word
from truenib.server.addins.google_docs import write_project
from truenib.server.addins.word import set_up_word


# Playwright keeps an event loop running in this thread, so the browser must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with browser.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


@pytest.fixture
def relay(server, tmp_path):
    set_up_word(tmp_path, server.port)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    running = Relay(server.port, tls)
    yield running
    running.close()


@pytest.fixture
def editor(page, relay, server):
    opened = Editor(page)
    page.goto(pairing_code(relay.port, server.token))
    opened.wait_until_connected()
    return opened


@pytest.fixture
def docs_project(tmp_path):
    write_project(tmp_path / "sidebar")
    return tmp_path / "sidebar"


@pytest.fixture
def word(page, relay, server):
    def start(paragraphs, **abilities):
        pane = Word(page)
        pane.open(relay.port, paragraphs, **abilities)
        pane.pair(pairing_code(relay.port, server.token))
        pane.wait_until_connected()
        return pane

    return start


@pytest.fixture
def docs(page, relay, server, docs_project):
    def start(paragraphs):
        pane = Docs(page)
        pane.open(docs_project, paragraphs)
        pane.pair(pairing_code(relay.port, server.token))
        pane.wait_until_connected()
        return pane

    return start


@pytest.fixture(params=["word", "docs"])
def host(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def librarian(server):
    """A client of the shared server that removes, at the end, the sources that a module has added."""
    client = Client.over_websocket(server.port)
    client.initialize()
    before = {source["uri"] for source in client.request("truenib/sources", {})}
    yield client
    for uri in {source["uri"] for source in client.request("truenib/sources", {})} - before:
        client.request("truenib/removeSource", {"uri": uri})
    client.close()


@pytest.fixture(scope="module")
def sources(librarian):
    """The fictional sample's sources, in the server's own index."""
    for file in SAMPLE_SOURCES:
        librarian.request(
            "truenib/addSource", {"name": file.name, "base64": base64.b64encode(file.read_bytes()).decode()}
        )


@pytest.fixture
def shop_ledger(librarian):
    librarian.request("truenib/addSource", {"name": "ledger.xlsx", "base64": base64.b64encode(ledger()).decode()})
    yield
    librarian.request("truenib/removeSource", {"uri": "upload:ledger.xlsx"})


@pytest.fixture
def depot(librarian):
    upload_depot(librarian)
    yield
    librarian.request("truenib/removeSource", {"uri": f"upload:{NAME}"})
