"""Reaches this network's own processes directly, whatever they show to the world."""

import ssl
from functools import lru_cache

import httpx
from a2a.types import AgentCard

from reachnet.a2a.addresses import address_of, name_at
from reachnet.home import Home

_NO_CHECK_TIME = 0x200000
"""OpenSSL's X509_V_FLAG_NO_CHECK_TIME, which `ssl` does not name."""


def reached_directly(card: AgentCard, url: str) -> AgentCard:
    """The card of the process at `url`, with that address in place of its proxy's."""
    if address_of(card) != url and _neighbour_at(url):
        for interface in card.supported_interfaces:
            interface.url = url
    return card


def pinned_context(url: httpx.URL) -> ssl.SSLContext | None:
    """Trusts only the certificate that the process recorded as it started.

    That names a public host, seldom the address that it is called at here, and may be self-signed.
    """
    if not (name := _neighbour_at(str(url))):
        return None
    home = Home.locate()
    # Those of all its replicas, since one address may lead to any of them.
    shown = {home.certificate(name), *(each.certificate for each in home.others(name))} - {b""}
    return _trusting(b"\n".join(sorted(shown))) if shown else None


def _neighbour_at(url: str) -> str | None:
    home = Home.locate()
    # A program that only calls other networks has no home, and is not given one.
    return name_at(home, url) if home.has_served or home.database_url else None


@lru_cache(maxsize=64)
def _trusting(certificate: bytes) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    # A lapse shuts other callers out until it is renewed, but must not strand goals under way.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN | _NO_CHECK_TIME
    context.load_verify_locations(cadata=certificate.decode("ascii"))
    return context
