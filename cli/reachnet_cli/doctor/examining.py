"""Runs every check at once. One that fails is a finding, and stops no other."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from reachnet.errors import ReachError
from reachnet.home import Home
from reachnet.settings import Settings, load_settings
from reachnet_cli.doctor import machine, models
from reachnet_cli.doctor.agents import agents, network_elsewhere, running_on
from reachnet_cli.doctor.configuration import configuration
from reachnet_cli.doctor.findings import Finding, broken, of_error, warning
from reachnet_cli.doctor.stores import stores
from reachnet_cli.remote import is_remote


async def examine(home: Home, port: int | None, offline: bool) -> dict[str, list[Finding]]:
    """Findings by area."""
    settings, running = Settings(), None
    with suppress(ReachError):
        settings = load_settings()
    with suppress(ReachError, OSError):
        running = await asyncio.to_thread(running_on, home)

    async def all_models() -> list[Finding]:
        return [*await models.chat_models(settings, offline), *models.encoders()]

    async def all_agents() -> list[Finding]:
        if is_remote():
            return [await network_elsewhere(home)]
        with suppress(ReachError):
            if running is not None:
                return await agents(home, running, offline)
        return [warning("agents", "They could not be listed.", "Mend the database first.")]

    areas = {
        "configuration": _aside("configuration", lambda: configuration(load_settings())),
        "models": all_models(),
        "sandbox": machine.sandbox(home),
        "database": _aside("database", lambda: stores(home)),
        "disk": _aside("disk", lambda: machine.disk(home)),
        "ports": _aside("ports", lambda: machine.ports(settings, running or {}, port)),
        "extras": _aside("extras", lambda: machine.extras(home, settings)),
        "agents": all_agents(),
    }
    found = await asyncio.gather(*(_guarded(area, check) for area, check in areas.items()))
    return dict(zip(areas, found, strict=True))


async def _aside(area: str, check: Callable[[], Iterable[Finding]]) -> list[Finding]:
    def collect() -> list[Finding]:
        found: list[Finding] = []
        try:
            found.extend(check())
        except ReachError as error:
            found.append(of_error(area, error))
        return found

    return await asyncio.to_thread(collect)


async def _guarded(area: str, check: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await check
    except OSError as error:
        detail = f"Cannot use {error.filename or 'a file'}: {error.strerror}."
        return [broken(area, detail, "Correct its path or its permissions.")]
