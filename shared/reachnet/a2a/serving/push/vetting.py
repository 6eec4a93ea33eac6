"""Refuses a webhook that nothing could be delivered to, while its caller is there to hear why."""

import asyncio
import re

import httpx
from a2a.types import TaskPushNotificationConfig

from reachnet.errors import NodeError, UsageError
from reachnet.outbound.policy import DEFAULT_PORTS, OutboundPolicy
from reachnet.outbound.resolving import Resolver, checked_addresses, system_resolver

MAX_CHARACTERS = 8_000

_RESOLVE_SECONDS = 5
# An id is one segment of a path, in both versions' routes.
_ID = re.compile(r"(?!\.+$)[^/\x00-\x1f]{0,200}")
_SCHEME = re.compile(r"[A-Za-z0-9._~+-]+")
_HEADER_VALUE = re.compile(r"([!-~]([ -~]*[!-~])?)?")


async def vet(
    config: TaskPushNotificationConfig, policy: OutboundPolicy, resolver: Resolver = system_resolver
) -> None:
    _check_fields(config)
    host, port = _place_of(config.url)
    try:
        async with asyncio.timeout(_RESOLVE_SECONDS):
            await checked_addresses(policy, host, port, resolver)
    except NodeError as error:
        raise UsageError(
            f"The webhook is refused: {error} They are the operator's push.allowed_hosts."
        ) from error
    except (OSError, UnicodeError) as error:
        raise UsageError(f"The webhook's host, {host[:100]}, does not resolve.") from error


def _check_fields(config: TaskPushNotificationConfig) -> None:
    authentication = config.authentication
    if config.ByteSize() > MAX_CHARACTERS:
        raise UsageError(f"The webhook's fields are over {MAX_CHARACTERS:,} characters in all.")
    if not _ID.fullmatch(config.id):
        raise UsageError("A webhook's id is a name of at most 200 characters, with no slash.")
    if authentication.credentials and not _SCHEME.fullmatch(authentication.scheme):
        raise UsageError("A webhook's credentials need a scheme of one word, such as Bearer.")
    for name, value in {"token": config.token, "credentials": authentication.credentials}.items():
        if not _HEADER_VALUE.fullmatch(value):
            raise UsageError(
                f"A header carries the webhook's {name}, so use printable ASCII only, "
                "with no space at either end."
            )


def _place_of(address: str) -> tuple[str, int]:
    malformed = UsageError("A webhook's url must be like https://host/path or http://host:port.")
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise malformed from error
    if url.scheme not in DEFAULT_PORTS or not url.raw_host:
        raise malformed
    port = DEFAULT_PORTS[url.scheme] if url.port is None else url.port
    if not 0 < port < 2**16:
        raise malformed
    if url.userinfo:
        raise UsageError("Give a webhook's password as its authentication, not in its url.")
    return url.raw_host.decode(), port
