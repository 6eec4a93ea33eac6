"""Deletes the oldest records of each chain, so that what is left still verifies."""

from datetime import datetime
from functools import partial
from itertools import takewhile

from sqlalchemy import Connection, delete, update

from reachnet.audit.files import Stream, chain_files
from reachnet.audit.log import record_text
from reachnet.audit.reading import audited_databases
from reachnet.audit.record import Record
from reachnet.audit.settings import AuditSettings
from reachnet.audit.verifying import verify_chain
from reachnet.contracts.base import JsonObject
from reachnet.errors import RunError
from reachnet.home import Home
from reachnet.identity.caller import OPERATOR
from reachnet.store import audit as chain
from reachnet.store.database import Database
from reachnet.telemetry.spans import trace_of
from reachnet.upkeep.stores import opened

_GOAL = "audit"


async def prune(
    home: Home, before: datetime, settings: AuditSettings, user: str = OPERATOR
) -> dict[str, int]:
    """How many records each agent lost. A file goes only when all of its records are older.

    Raises `RunError` at a chain that does not verify, since pruning would destroy the evidence.
    """
    counts = {}
    for store in audited_databases(home):
        async with opened(home, store, chain.TABLES) as database:
            for agent in await database.run(chain.chains_in):
                if problems := (await verify_chain(home, database, agent)).problems:
                    raise RunError(f"{problems[0]} Pruning stopped. Run `reach audit verify`.")
                counts[agent] = await _prune_chain(home, database, agent, before, user)
                if settings.files and not database.shared:
                    await database.run(Stream(home, agent, settings.file_bytes).catch_up)
    return counts


async def _prune_chain(
    home: Home, database: Database, agent: str, before: datetime, user: str
) -> int:
    head = await database.run(lambda db: chain.open_chain(db, agent))
    last = await database.run(partial(_last_to_go, home, agent, before, head))
    if last and not await database.run(partial(_cut, agent, head, last, before, user)):
        last = None
    for first, path in chain_files(home, agent).items():
        if first <= (last.position if last else head.pruned):
            path.unlink(missing_ok=True)
    return last.position - head.pruned if last else 0


def _last_to_go(
    home: Home, agent: str, before: datetime, head: chain.Head, connection: Connection
) -> chain.Link | None:
    files, last = chain_files(home, agent), None
    links = chain.links_after(connection, agent, head.pruned)
    for link in takewhile(lambda each: Record.model_validate_json(each.line).time < before, links):
        ends_a_file = link.position + 1 in files or link.position == head.position
        if ends_a_file or (link.position > head.streamed and not files):
            last = link
    return last


def _cut(
    agent: str,
    seen: chain.Head,
    last: chain.Link,
    before: datetime,
    user: str,
    connection: Connection,
) -> bool:
    if chain.open_chain(connection, agent).position > seen.position == last.position:
        return False  # The newest file was to go, and now has a newer record.
    old = (chain.AUDIT.c.agent == agent, chain.AUDIT.c.position <= last.position)
    connection.execute(delete(chain.AUDIT).where(*old))
    behind = (chain.HEADS.c.agent == agent, chain.HEADS.c.pruned < last.position)
    anchor = {"pruned": last.position, "pruned_hash": last.hash}
    connection.execute(update(chain.HEADS).where(*behind).values(anchor))
    # In the chain itself, so that records cannot be deleted unnoticed by moving the head's anchor.
    fields: JsonObject = {
        "user": user,
        "arguments": {"before": before.isoformat()},
        "result": {"position": last.position, "hash": last.hash},
        "trace": trace_of(_GOAL),
    }
    chain.append(connection, agent, [(_GOAL, record_text(agent, "pruned", _GOAL, fields))], None)
    return True
