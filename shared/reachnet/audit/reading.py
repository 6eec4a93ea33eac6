"""Reads the records of every process on a home. No process need be running."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import ValidationError
from sqlalchemy import Connection

from reachnet.audit.record import Record
from reachnet.errors import RunError, UsageError
from reachnet.home import Home
from reachnet.identity.caller import Caller
from reachnet.store import audit as chain
from reachnet.store.place import stores_on
from reachnet.upkeep.stores import AGENT_PREFIX, opened

LOCAL_NODES = "local-nodes"
"""The chain and the database of calls that are made outside any agent."""

# Each takes a connection, of which a PostgreSQL server has only so many.
_STORES_AT_ONCE = 5

T = TypeVar("T")


class UnknownGoal(UsageError):
    pass


def audited_databases(home: Home) -> list[str]:
    stores = stores_on(home)
    return [name for name in stores if name.startswith(AGENT_PREFIX) or name == LOCAL_NODES]


async def from_each(home: Home, read: Callable[[Connection], T]) -> list[T]:
    turns = asyncio.Semaphore(_STORES_AT_ONCE)

    async def from_one(store: str) -> T:
        async with turns, opened(home, store, chain.TABLES) as database:
            return await database.run(read)

    stores = await asyncio.to_thread(audited_databases, home)
    return await asyncio.gather(*map(from_one, stores))


async def read_goal(home: Home, goal: str, caller: Caller | None = None) -> list[Record]:
    """Oldest first. Each has its goal's request and plan, which the log does not repeat.

    To a caller who may not see them, another's goal looks like one that does not exist.
    """
    goal = goal.strip().encode(errors="replace").decode()
    records = _in_order(await from_each(home, lambda db: chain.links_of_goal(db, goal)))
    owner = next((each.user for each in records if each.task and each.user), None)
    if not records or (caller and not caller.may("admin") and caller.user != owner):
        raise UnknownGoal(
            "The audit log has no record of a goal with that id. `reach goals list` shows the ids."
        )
    request = next((each.request for each in records if each.request), None)
    plan = next((each.result for each in records if each.event == "plan"), None)
    return [
        each.model_copy(update={"request": each.request or request, "plan": each.plan or plan})
        for each in records
    ]


async def read_latest(home: Home, count: int) -> list[Record]:
    """The newest records of the whole home, oldest first."""

    def latest(connection: Connection) -> list[chain.Link]:
        agents = chain.chains_in(connection)
        return [link for agent in agents for link in chain.latest_links(connection, agent, count)]

    return _in_order(await from_each(home, latest))[-count:]


def _in_order(found: Sequence[Sequence[chain.Link]]) -> list[Record]:
    try:
        records = [Record.model_validate_json(link.line) for links in found for link in links]
    except ValidationError as error:
        raise RunError("A record is damaged. `reach audit verify` names it.") from error
    return sorted(records, key=lambda record: record.time.timestamp())
