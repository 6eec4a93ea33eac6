"""Runs a command's work against the network, which is started if need be, or is at `REACH_URL`."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from reachnet.errors import ReachError
from reachnet.home import Home
from reachnet_cli.downloads import telling_downloads
from reachnet_cli.launcher.leasing import leased
from reachnet_cli.launcher.locks import running_network
from reachnet_cli.launcher.spawning import LAUNCHER
from reachnet_cli.remote import Remote, stated_remote

if TYPE_CHECKING:
    from pydantic import BaseModel

    from reachnet_cli.connection import Connection

T = TypeVar("T")

Work = Callable[["Connection"], Awaitable[T]]


def on_network(work: Work[T], continues: str = "") -> T:
    """`continues` is the id of a goal or an approval, whose settings a new network must have."""
    remote, home = stated_remote(), Home.locate()
    if remote:
        return connected(home, work, remote)
    with leased(home, [*LAUNCHER, f"--continues={continues}"]) as lease:
        import_module("reachnet_cli.connection")  # Slow, so it is done while the network starts.
        lease.wait_until_ready()
        return connected(home, partial(_work_then_announce, work))


def ask(method: str, path: str, reply: type[T], body: "BaseModel | None" = None) -> T:
    """For a command whose work is one call of a route of the coordinator's."""
    return on_network(lambda connection: connection.operate(method, path, reply, body))


def connected(home: Home, work: Work[T], remote: Remote | None = None) -> T:
    from reachnet_cli.connection import Connection

    async def main() -> T:
        connection = Connection(home, remote=remote)
        try:
            return await work(connection)
        finally:
            await connection.client.close()

    try:
        with telling_downloads():
            return asyncio.run(main())
    except asyncio.CancelledError:
        # Ctrl-C at a prompt, which asyncio did not see and so does not turn back into this.
        raise KeyboardInterrupt from None


async def _work_then_announce(work: Work[T], connection: "Connection") -> T:
    """A temporary network may stop with this command, before its own round finds an approval."""
    result = await work(connection)
    if (network := running_network(connection.home)) and network.temporary:
        with suppress(ReachError):  # The work is done, and the next network announces what is left.
            await connection.operate("POST", "/approvals:announce", dict[str, object])
    return result
