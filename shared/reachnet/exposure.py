"""How processes are offered to callers: the host, TLS, and the address that a card states."""

import os
import re
import socket
import ssl
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, ValidationError

from reachnet.configfile import Section
from reachnet.contracts.base import explain
from reachnet.errors import ConfigurationError
from reachnet.files import Lock, read_bytes
from reachnet.home import COORDINATOR, Home
from reachnet.listening import HOST, LOOPBACK_WITHIN, address_towards, claim_address, url_of

VARIABLES = {
    "host": "REACH_HOST",
    "public_url": "REACH_PUBLIC_URL",
    "peer_url": "REACH_PEER_URL",
    "tls_cert": "REACH_TLS_CERT",
    "tls_key": "REACH_TLS_KEY",
}

_PLACEHOLDER = re.compile(r"\{(name|port)\}")


def _checked_url(url: str) -> str:
    filled = _PLACEHOLDER.sub("1", url)
    parts = urlsplit(filled)
    is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if not is_whole or re.search(r"[\s{}?#@]", filled):
        raise ValueError(
            "give a URL like https://reach.example.com, with no user name or query; "
            "it may hold {name} and {port}"
        )
    return url.rstrip("/")


def _checked_origin(url: str) -> str:
    if urlsplit(_PLACEHOLDER.sub("1", url := _checked_url(url))).path:
        raise ValueError("give a URL like http://research.internal:{port}, with no path")
    return url


def _filled(url: str, name: str, listener: socket.socket) -> str:
    values = {"name": quote(name), "port": str(listener.getsockname()[1])}
    return _PLACEHOLDER.sub(lambda found: values[found[1]], url)


PublicUrl = Annotated[str, AfterValidator(_checked_url)]
PeerUrl = Annotated[str, AfterValidator(_checked_origin)]


class ServerSettings(Section):
    host: str = HOST
    public_url: PublicUrl | None = None
    """The coordinator's or, if it holds a placeholder, that of every process."""
    public_urls: dict[str, PublicUrl] = {}
    """By the name of the process."""
    peer_url: PeerUrl | None = None
    """Where the network's other processes reach this one, if they cannot go by its own address."""
    tls_cert: Path | None = None
    tls_key: Path | None = None
    """Unless the certificate's file holds the key too."""

    def with_variables(self, main: str) -> Self:
        """Checked, for the command that serves `main`, to which a variable's plain URL belongs."""
        stated = {key: os.environ.get(name, "").strip() for key, name in VARIABLES.items()}
        fields = self.model_dump() | {key: value for key, value in stated.items() if value}
        if url := stated["public_url"]:
            fields["public_urls"] = self.public_urls | {main: url}
            fields["public_url"] = url if _PLACEHOLDER.search(url) else self.public_url
        try:
            settings = self.model_validate(fields)
        except ValidationError as error:
            key, _, problem = explain(error).partition(": ")
            which, problem = key.partition("_")[0], re.split(r"; p\w+_urls?\b", problem)[0]
            raise ConfigurationError(f"The {which} URL is not usable: {problem}.") from error
        settings.tls_context()
        return settings

    def tls_context(self) -> ssl.SSLContext | None:
        if not self.tls_cert:
            if self.tls_key:
                raise ConfigurationError("A TLS key needs its certificate. Give --tls-cert too.")
            return None
        files = [path.expanduser() for path in (self.tls_cert, self.tls_key or self.tls_cert)]
        for path in files:
            read_bytes(path)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = ssl.TLSVersion.TLSv1_2
        try:
            # With no password given, OpenSSL would wait for one at the terminal.
            context.load_cert_chain(files[0], files[1], password=bytes)
        except ssl.SSLError as error:
            holder = files[1] if self.tls_key else "that file or --tls-key"
            raise ConfigurationError(
                f"{files[0]} must be a certificate in PEM, and {holder} must hold "
                "its own key, in PEM and with no password."
            ) from error
        return context

    def claim(self, home: Home, name: str, listener: socket.socket) -> Lock:
        return claim_address(home, name, listener, self.tls_cert)

    def advertised(self, name: str, listener: socket.socket) -> str:
        if not (url := self._public_url(name)):
            return url_of(listener, bool(self.tls_cert), self.host)
        return _filled(url, name, listener)

    def for_peers(self, name: str, listener: socket.socket, home: Home) -> str:
        """Where the processes of other homes reach it."""
        if self.peer_url:
            return _filled(self.peer_url, name, listener)
        is_everywhere = self.host in LOOPBACK_WITHIN
        host = address_towards(home.database_url or "", listener.family) if is_everywhere else ""
        return url_of(listener, bool(self.tls_cert), host)

    def require_distinct_peers(self) -> None:
        """For a command that serves several processes."""
        if self.peer_url and not _PLACEHOLDER.search(self.peer_url):
            raise ConfigurationError(
                "The peer URL would be that of all five processes. Put {port} or {name} in it."
            )

    def cautions(self, name: str) -> list[str]:
        cautions = []
        if not (self.tls_cert or re.fullmatch(r"127\.[\d.]+|::1|localhost", self.host)):
            cautions.append(
                f"Serving plain HTTP on {self.host}, so tokens travel unencrypted. "
                "Give --tls-cert, or let only a proxy with TLS reach it."
            )
        if self.host in LOOPBACK_WITHIN and not self._public_url(name):
            cautions.append("The card states a loopback address. Give --public-url for others.")
        return cautions

    def _public_url(self, name: str) -> str | None:
        is_meant = name == COORDINATOR or _PLACEHOLDER.search(self.public_url or "")
        return self.public_urls.get(name) or (self.public_url if is_meant else None)
