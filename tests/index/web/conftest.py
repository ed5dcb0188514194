import pytest

from support.sites import serving


@pytest.fixture
def site():
    with serving() as site:
        yield site
