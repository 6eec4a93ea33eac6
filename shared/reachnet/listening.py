"""Listening sockets. A server binds the loopback address unless it is told another."""

import errno
import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from reachnet.errors import ConfigurationError
from reachnet.files import Lock, read_bytes
from reachnet.home import Home

HOST = "127.0.0.1"
DEFAULT_PORT = 8800

LOOPBACK_WITHIN = {"0.0.0.0": HOST, "::": "::1"}
"""For each host that stands for all of the machine's addresses."""

_CERTIFICATE = rb"(?s)-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----"


def listen(port: int, name: str, host: str = HOST) -> socket.socket:
    """A socket on this port, or on any free one for port 0."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        listener = socket.create_server(
            (str(address[0]), port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        causes = {errno.EADDRINUSE: "is already in use", errno.EACCES: "is not allowed"}
        if cause := causes.get(getattr(error, "errno", 0)):
            fix = "Free it, or choose another with --port."
            raise ConfigurationError(f"Port {port}, needed for {name}, {cause}. {fix}") from error
        raise ConfigurationError(
            f"Cannot listen on {host!r}. Give --host an address of this machine, with no port, "
            "or 0.0.0.0 for all."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def claim_address(home: Home, name: str, listener: socket.socket, tls_cert: Path | None) -> Lock:
    """Record where the process listens, and the certificate that it will show."""
    leaf = re.search(_CERTIFICATE, read_bytes(tls_cert.expanduser())) if tls_cert else None
    return home.claim(name, url_of(listener, bool(tls_cert)), leaf[0] if leaf else b"")


def address_towards(url: str, family: socket.AddressFamily) -> str:
    """This machine's address on the way to a server that every machine reaches, or its name."""
    with suppress(OSError, ValueError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect((urlsplit(url).hostname or HOST, 9))  # It picks a route, and sends nothing.
        address = ip_address(probe.getsockname()[0])
        if not address.is_loopback:
            return str(address)
    return socket.gethostname().lower()


def url_of(listener: socket.socket, secure: bool = False, host: str = "") -> str:
    """Where this machine reaches it."""
    bound, port = listener.getsockname()[:2]
    host = LOOPBACK_WITHIN.get(host or bound, host or bound)
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
