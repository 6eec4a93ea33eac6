"""The audit log as a command reaches it: in the stores, or through `REACH_URL`."""

import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote

from pydantic import BaseModel

from reachnet.audit.reading import read_goal, read_latest
from reachnet.audit.record import Record
from reachnet.audit.verifying import ChainReport, verify
from reachnet.contracts.oversight import LatestRequest, PruneRequest, ReplayRequest
from reachnet.contracts.standards import Amendments
from reachnet.errors import RunError, UsageError
from reachnet.home import DATABASE_VARIABLE, Home
from reachnet.identity.caller import Caller
from reachnet.identity.tokens import caller_token, is_named
from reachnet.store.place import stores_on
from reachnet_cli.network import connected
from reachnet_cli.remote import Remote, stated_remote

if TYPE_CHECKING:
    from reachnet.audit.replaying import Replay

_LONG_SECONDS = 3600

T = TypeVar("T")


def open_log() -> "StoredLog | RemoteLog":
    remote = stated_remote()
    return RemoteLog(remote) if remote else StoredLog(Home.locate())


class StoredLog:
    """No process need be running. A named token is held to what the servers would allow it."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._caller = _caller_on(home)

    def of_goal(self, goal: str) -> list[Record]:
        return asyncio.run(read_goal(self._home, goal, self._caller))

    def latest(self, limit: int) -> list[Record]:
        self._require_admin()
        return asyncio.run(read_latest(self._home, limit))

    def verify(self) -> list[ChainReport]:
        self._require_admin()
        reports = asyncio.run(verify(self._home))
        if not (reports or stores_on(self._home)):
            raise UsageError(
                f"There is no audit log in {self._home.root}. "
                f"Check REACH_HOME and {DATABASE_VARIABLE}."
            )
        return reports

    def replay(self, goal: str, standards: Amendments | None) -> "Replay":
        from reachnet.settings import load_settings

        records = self.of_goal(goal)
        rerun = entry_points(group="reachnet.audit")["replay"].load()
        result: Replay = asyncio.run(rerun(self._home, load_settings(), records, standards))
        return result

    def prune(self, keep_days: int) -> dict[str, int]:
        from reachnet.audit.pruning import prune
        from reachnet.settings import load_settings

        self._require_admin()
        before = datetime.now(UTC) - timedelta(days=keep_days)
        return asyncio.run(prune(self._home, before, load_settings().audit, self._caller.user))

    def _require_admin(self) -> None:
        if not self._caller.may("admin"):
            raise RunError(
                "This needs a token with the scope admin. "
                "Yours may read its own goals, with --goal."
            )


class RemoteLog:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote

    def of_goal(self, goal: str) -> list[Record]:
        return self._ask("GET", _path_of(goal), list[Record])

    def latest(self, limit: int) -> list[Record]:
        return self._ask("POST", "/audit:latest", list[Record], LatestRequest(limit=limit))

    def verify(self) -> list[ChainReport]:
        return self._ask("POST", "/audit:verify", list[ChainReport])

    def replay(self, goal: str, standards: Amendments | None) -> "Replay":
        from reachnet.audit.replaying import Replay

        request = ReplayRequest(standards=standards)
        return self._ask("POST", f"{_path_of(goal)}/replay", Replay, request)

    def prune(self, keep_days: int) -> dict[str, int]:
        return self._ask("POST", "/audit:prune", dict[str, int], PruneRequest(keep_days=keep_days))

    def _ask(self, method: str, path: str, reply: type[T], body: BaseModel | None = None) -> T:
        return connected(
            Home.locate(),
            lambda to: to.operate(method, path, reply, body, seconds=_LONG_SECONDS),
            self._remote,
        )


def _path_of(goal: str) -> str:
    # No id has a slash or a dot, and in a path they would lead to another route.
    harmless = goal.strip().replace("/", "_").replace(".", "_") or "_"
    return f"/audit/{quote(harmless, safe='', errors='replace')}"


def _caller_on(home: Home) -> Caller:
    if not is_named(token := caller_token(home)):
        return Caller()
    from reachnet.identity.authenticating import Authenticator
    from reachnet.runtime import Runtime
    from reachnet.settings import Settings

    with closing(Runtime("audit", home, Settings())) as runtime:
        return asyncio.run(Authenticator(runtime).caller(f"Bearer {token}"))
