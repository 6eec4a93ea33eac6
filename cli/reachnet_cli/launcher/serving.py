"""What a process of the launcher's does. Importing this loads all that the processes share."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from typing import NoReturn

from setproctitle import setproctitle

from reachnet.a2a.agent import Service
from reachnet.a2a.serving.process import run_alone, run_service
from reachnet.errors import ReachError
from reachnet.home import BUILT_IN_NAMES, COORDINATOR, Home
from reachnet.identity.tokens import operator_hash
from reachnet.listening import DEFAULT_PORT
from reachnet.settings import Settings
from reachnet.store.database import Database
from reachnet.upkeep.stores import GOALS
from reachnet_cli.launcher.child import Report
from reachnet_cli.launcher.origin import record_origin
from reachnet_cli.launcher.services import find_service

_FOR_ALL = ("reachnet.contracts.goal", "httptools")
"""Each process would import these for itself."""
_FOR_A_GOAL = (
    "jsonschema_rs",
    "jwt",
    "reachnet.documents.library",
    "reachnet.models.chat",
)
"""Most processes come to import these. A temporary network is never idle, so it shares them."""

_inviting: set[asyncio.Task[None]] = set()


def import_shared(is_temporary: bool) -> None:
    """Before the fork."""
    for module in _FOR_ALL + (_FOR_A_GOAL if is_temporary else ()):
        import_module(module)


def serve_alone(target: str, port: int | None, docs: list[str]) -> NoReturn:
    service = find_service(target)
    if port is None:
        port = DEFAULT_PORT + BUILT_IN_NAMES.index(target) if target in BUILT_IN_NAMES else 0
    _entitle(service.name, port)
    if target == COORDINATOR and not (home := Home.locate()).own_address(target):
        record_origin(home, docs)
    run_alone(service, port, docs)  # type: ignore[arg-type]  # It takes URLs and names too.


@dataclass(frozen=True)
class Servers:
    """Serves any process of one network, with the settings that the network started with."""

    home: Home
    settings: Settings
    temporary: bool
    workers: Sequence[Service]

    def serve(
        self, name: str, listener: socket.socket, lifeline: int, report: Report, is_first: bool
    ) -> NoReturn:
        async def invite() -> None:
            report(await _invitation(self.home, self.settings.server.advertised(name, listener)))

        def started(error: ReachError | None) -> None:
            if is_first and name == COORDINATOR and not (error or self.temporary):
                _inviting.add(asyncio.create_task(invite()))
            else:
                report(error or "")

        _entitle(name, listener.getsockname()[1])
        service = {each.name: each for each in self.workers}.get(name) or find_service(name)
        is_seen = not self.temporary
        run_service(service, self.home, self.settings, listener, started, lifeline, is_seen)


def _entitle(name: str, port: int) -> None:
    setproctitle(f"reach serve {name} --port {port}")


async def _invitation(home: Home, coordinator_url: str) -> str:
    """The operator's first link to the console. Only the token's hash is needed to make it."""
    from reachnet.identity.signins import SignIns

    try:
        with closing(Database(home, GOALS)) as database:
            link = await SignIns(database).link(operator_hash(home), coordinator_url)
    except ReachError as error:  # The network is of use without it.
        return f"No sign-in link was made. {error} `reach console` makes one."
    return f"{'console':<12}{link.url}"
