"""Decides where HTTP may go. Nothing here touches the network."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from reachnet.errors import ConfigurationError

if TYPE_CHECKING:
    import httpx

DEFAULT_PORTS = {"http": 80, "https": 443}

_NAME = re.compile(r"\*|(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_WITH_PORT = re.compile(r"(\[.+\]|[^:]+):([0-9]{1,5})")
# IPv6 forms whose last 32 bits are the IPv4 address that is really reached.
_CARRYING_IPV4 = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))
# Python's `is_global` is true for some of these, depending on its version.
_NEVER_PUBLIC = (IPv4Network("192.0.0.0/24"), IPv6Network("2002::/16"), IPv6Network("fec0::/10"))

Address = IPv4Address | IPv6Address


@dataclass(frozen=True)
class HostRule:
    """A name, `*.name`, `*`, an address or a CIDR range, with a port or for any."""

    target: str | IPv4Network | IPv6Network
    port: int | None = None

    @classmethod
    def parse(cls, text: str) -> "HostRule":
        with_port = _WITH_PORT.fullmatch(text.strip())
        host, port = (with_port[1], int(with_port[2])) if with_port else (text.strip(), None)
        if address := parse_address(host):
            return cls(ip_network(address), port)
        with suppress(ValueError):
            return cls(ip_network(host), port)
        if not _NAME.fullmatch(name := _canonical(host)):
            raise ValueError(
                "a host is written like api.example.com, *.example.com, 127.0.0.1:8080 "
                "or 10.0.0.0/8, with no scheme or path"
            )
        return cls(name, port)

    def covers_host(self, host: str, port: int) -> bool:
        if not isinstance(self.target, str):
            address = parse_address(host)
            return address is not None and self.names_address(address, port)
        name = _canonical(host)
        by_wildcard = self.target.startswith("*") and name.endswith(self.target[1:])
        return self.port in (None, port) and (name == self.target or by_wildcard)

    def names_address(self, address: Address, port: int) -> bool:
        if isinstance(self.target, str):
            return False
        return self.port in (None, port) and address in self.target


class OutboundPolicy:
    """Allows these hosts. An address that is not public must itself be among them."""

    def __init__(self, hosts: Iterable[str], *, private_too: bool = False) -> None:
        try:
            self._rules = [HostRule.parse(host) for host in hosts]
        except ValueError as error:
            raise ConfigurationError(f"An allowed host is malformed: {error}.") from error
        self._private_too = private_too

    @classmethod
    def for_url(cls, url: str) -> "OutboundPolicy":
        """Allows the host and port of an address that the operator named, wherever it resolves."""
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme in DEFAULT_PORTS and parts.hostname and "*" not in parts.hostname:
                port = parts.port or DEFAULT_PORTS[parts.scheme]
                return cls([f"[{parts.hostname}]:{port}"], private_too=True)
        raise ConfigurationError("An address must be like http://host:port or https://host/path.")

    def allows_host(self, host: str, port: int) -> bool:
        return any(rule.covers_host(host, port) for rule in self._rules)

    def allows_address(self, host: str, port: int, resolved: str) -> bool:
        """Whether a connection for `host` may go to the address that it resolved to."""
        address = parse_address(resolved)
        if address is None or not self.allows_host(host, port):
            return False
        if self._private_too or _is_public(address):
            return True
        if address.is_loopback and _canonical(host) == "localhost":
            named = (HostRule("localhost"), HostRule("localhost", port))
            if any(rule in named for rule in self._rules):
                return True
        return any(rule.names_address(address, port) for rule in self._rules)


def origin_of(url: "httpx.URL") -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port or DEFAULT_PORTS.get(url.scheme)


def parse_address(host: str) -> Address | None:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return None
    if any(address in network for network in _CARRYING_IPV4):
        return IPv4Address(address.packed[-4:])
    return address


def _is_public(address: Address) -> bool:
    special = address.is_multicast or address.is_reserved
    return address.is_global and not special and not any(address in net for net in _NEVER_PUBLIC)


def _canonical(host: str) -> str:
    try:
        return host.strip("[]").removesuffix(".").lower().encode("idna").decode()
    except UnicodeError:
        return ""
