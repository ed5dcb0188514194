import pytest

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import load_decoder


@pytest.fixture(scope="session")
def decoder():
    return load_decoder(DEFAULT_MODEL, print)
