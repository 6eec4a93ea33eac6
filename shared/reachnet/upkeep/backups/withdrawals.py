"""Sees that a restore brings back no revoked token, and puts no forgotten memory to use."""

from sqlalchemy import Boolean, Connection, column, select, table, update

from reachnet.contracts.memory import IN_USE
from reachnet.home import Home
from reachnet.identity.store import TokenStore
from reachnet.memory.rows import MemoryRow
from reachnet.store.place import stores_on
from reachnet.store.tables import table_of
from reachnet.upkeep.stores import GOALS, MEMORY, TOKENS, batches, opened, scalars, tables_in

_MEMORIES = table_of(MemoryRow)
_USES = table("memory_use", column("memory"), column("is_forgotten", Boolean))


async def revoke_all(home: Home) -> int:
    async with opened(home, TOKENS) as database:
        tokens = TokenStore(database, home)
        active = [entry for entry in await tokens.entries() if entry.state == "active"]
        for entry in active:
            await tokens.revoke(entry)
    return len(active)


async def hold_all(home: Home) -> int:
    """Each is listed, and is not used until its user approves it."""
    holding = update(_MEMORIES).where(_MEMORIES.c.status.in_(IN_USE)).values(status="pending")
    async with opened(home, MEMORY, [_MEMORIES]) as database:
        return await database.run(lambda db: db.execute(holding).rowcount)


async def forget_again(home: Home) -> None:
    """Has the coordinator delete the restored workflows that a memory shaped, if that is gone."""
    if GOALS not in stores_on(home):
        return
    async with opened(home, MEMORY, [_MEMORIES]) as database:
        remembered = set(await scalars(database, select(_MEMORIES.c.id)))

    def mark(db: Connection) -> None:
        for batch in batches(sorted(set(db.scalars(select(_USES.c.memory))) - remembered)):
            db.execute(update(_USES).where(_USES.c.memory.in_(batch)).values(is_forgotten=True))

    async with opened(home, GOALS) as goals:
        if _USES.name in await tables_in(goals):
            await goals.run(mark)
