"""Makes a server known to the processes of other homes, for as long as it takes requests."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib.metadata import version

from reachnet.cluster.checks import share_checks
from reachnet.cluster.directory import directory_of
from reachnet.cluster.member import Member, this_machine
from reachnet.runtime import Runtime


@asynccontextmanager
async def present(
    runtime: Runtime, url: str | None, stop: asyncio.Event
) -> AsyncIterator[Callable[[], None]]:
    """Gives what to call once it serves. With no `url` it sees the others, and stays unseen."""
    home, name = runtime.home, runtime.name
    directory = directory_of(home)
    directory.watch(runtime.lease.heartbeat)
    if url is None:
        yield lambda: None
        return
    share_checks(home)
    member = Member(
        name=name,
        url=url,
        certificate=home.certificate(name) if url.startswith("https:") else b"",
        machine=this_machine(),
        host=socket.gethostname(),
        home=str(home.root),
        release=version("reachnet"),
    )

    async def leave_before_draining() -> None:
        await stop.wait()
        await asyncio.to_thread(directory.leave)

    leaving = asyncio.create_task(leave_before_draining())
    try:
        yield lambda: directory.join(lambda: replace(member, edition=home.own_edition(name)))
    finally:
        stop.set()
        await leaving
        directory.close()
