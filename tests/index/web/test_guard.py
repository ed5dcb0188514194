"""Names are resolved by a stand-in here, and the only connections go to the tests' own server."""

import socket
import ssl

import pytest
import trustme

from support.sites import serving
from truenib.index.document import SourceError
from truenib.index.web import Manners, fetching, scrape
from truenib.index.web.guard import Guard, is_public

PUBLIC = "93.184.0.1"


@pytest.fixture
def answers(monkeypatch):
    """The addresses that each look-up of a name gives, in turn."""
    pending = []

    def look_up(host, port, *arguments, **options):
        found = [host] if host == "127.0.0.1" else pending.pop(0)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in found]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return pending


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.2", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7", "100.64.0.9", "224.0.0.9"],
        *[
            "::1",
            "::",
            "fe80::9",
            "fc00::9",
            "fec0::9",
            "::ffff:10.1.2.3",
            "::10.1.2.3",
            "64:ff9b::a01:203",
            "2002:a01:203::",
        ],
    ],
)
def test_knows_private_addresses_in_every_form(address):
    assert not is_public(address)


def test_knows_public_addresses():
    assert all(map(is_public, [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2a00::1"]))


def test_only_the_typed_host_and_port_may_be_private(answers):
    guard = Guard([("intranet.test", 80)])
    answers += [["10.0.0.5"]] * 4
    assert guard.addresses("intranet.test", 80) == guard.addresses("intranet.test", 443) == ["10.0.0.5"]
    for endpoint in (("intranet.test", 8080), ("other.test", 80)):
        with pytest.raises(SourceError, match="private address"):
            guard.addresses(*endpoint)


def test_a_public_name_cannot_turn_private(answers):
    guard = Guard([("news.test", 80)])
    answers += [[PUBLIC, "10.0.0.5"], ["10.0.0.5"]]
    assert guard.addresses("news.test", 80) == [PUBLIC]
    with pytest.raises(SourceError, match="private address"):
        guard.addresses("news.test", 80)


def test_connects_to_the_address_that_was_checked(site, answers):
    site.pages = {"/": "<p>Sales rose 4%.</p>"}
    answers += [["127.0.0.1"]] * 2  # one look-up for each request; another would find no answer
    (result,) = scrape(f"http://intranet.test:{site.server_port}/", manners=Manners(pause=0))
    assert result.document.passages[0].text == "Sales rose 4%."
    assert site.requests[-1].headers["Host"] == f"intranet.test:{site.server_port}"


def test_https_checks_the_certificate_against_the_name(answers, monkeypatch):
    authority = trustme.CA()
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("intranet.test").configure_cert(server)
    authority.configure_trust(client)
    monkeypatch.setattr(fetching, "_certificates", lambda: client)
    answers += [["127.0.0.1"]] * 5
    with serving(server) as site:
        site.pages = {"/": "<p>Sales rose 4%.</p>"}
        (trusted,) = scrape(f"https://intranet.test:{site.server_port}/", manners=Manners(pause=0))
        (refused,) = scrape(f"https://other.test:{site.server_port}/", manners=Manners(pause=0))
    assert trusted.document.passages[0].text == "Sales rose 4%."
    assert "certificate" in refused.reason
