"""Reaches into every process's store, whether or not that process runs."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Table, inspect
from sqlalchemy.exc import SQLAlchemyError

from reachnet.home import COORDINATOR, Home
from reachnet.store.database import Database
from reachnet.store.place import place_of, store_error, stores_on

AGENT_PREFIX = "agent-"
GOALS = AGENT_PREFIX + COORDINATOR
SOURCES, WORKFLOWS, TOKENS, MEMORY = "sources", "workflows", "tokens", "memory"
NETWORK = "network"
STANDING = (TOKENS, MEMORY, NETWORK)
"""Going back in these would undo a revocation or a forgetting, and no goal needs it."""

_BUSY_SECONDS = 20

T = TypeVar("T")


@asynccontextmanager
async def opened(home: Home, name: str, tables: Sequence[Table] = ()) -> AsyncIterator[Database]:
    database = await asyncio.to_thread(Database, home, name, tables, _BUSY_SECONDS)
    try:
        yield database
    finally:
        await asyncio.to_thread(database.close)


@asynccontextmanager
async def agents_stores(home: Home, tables: Sequence[Table]) -> AsyncIterator[dict[str, Database]]:
    """By the agent's name."""
    async with AsyncExitStack() as stack:
        yield {
            name.removeprefix(AGENT_PREFIX): await stack.enter_async_context(
                opened(home, name, tables)
            )
            for name in await asyncio.to_thread(stores_on, home)
            if name.startswith(AGENT_PREFIX)
        }


@contextmanager
def connected(home: Home, name: str, busy_seconds: float = _BUSY_SECONDS) -> Iterator[Connection]:
    """For statements that no transaction may hold. It blocks, and creates no table."""
    place = place_of(home, name, busy_seconds)
    engine = place.engine()
    try:
        with engine.connect() as connection:
            yield connection
    except SQLAlchemyError as error:
        raise store_error(place, error) from error
    finally:
        engine.dispose()


async def scalars(database: Database, query: Executable) -> list[Any]:
    return await database.run(lambda db: list(db.scalars(query)))


async def tables_in(database: Database) -> set[str]:
    return await database.run(lambda db: set(inspect(db).get_table_names()))


def batches(items: Sequence[T], size: int = 100) -> Iterator[Sequence[T]]:
    """Each is one short transaction, so that the store's own process hardly waits."""
    return (items[start : start + size] for start in range(0, len(items), size))
