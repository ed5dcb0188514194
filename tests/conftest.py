import pytest
from hypothesis import settings

from support.client import Client, running_server
from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import load_decoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _scratch_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TRUENIB_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def decoder():
    return load_decoder(DEFAULT_MODEL, print)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server with the default model. A test removes whatever it adds to the server's home."""
    with running_server(tmp_path_factory.mktemp("server")) as running:
        client = Client.over_websocket(running.port)
        client.initialize()
        client.request("truenib/ready", {})
        client.close()
        yield running


@pytest.fixture
def connect(server):
    """Makes initialized clients of the shared server."""
    clients = []

    def make(capabilities=None, **options):
        clients.append(client := Client.over_websocket(server.port))
        client.initialize(capabilities, **options)
        return client

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def client(connect):
    return connect()
