"""Makes restored stores safe to go on from, though the world has moved on since the backup."""

from collections.abc import Mapping, Set
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, delete, inspect, select, table, update

from reachnet.audit.log import record_text
from reachnet.audit.reading import LOCAL_NODES
from reachnet.contracts.base import JsonObject
from reachnet.errors import ReachError
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import Caller
from reachnet.nodes.doubts import DOUBTS, Doubt, cast_doubt
from reachnet.store import audit as chain
from reachnet.store.place import stores_on
from reachnet.telemetry.spans import trace_of
from reachnet.upkeep.backups.archive import Manifest
from reachnet.upkeep.backups.asking_again import ask_again
from reachnet.upkeep.retention.tasks import TABLES, TASKS, UNFINISHED
from reachnet.upkeep.retired import RETIRED, retire
from reachnet.upkeep.stores import AGENT_PREFIX, agents_stores, connected, opened

_SIGN_INS = table("sign_in")
_GOAL = "audit"

Keyed = Mapping[str, Mapping[str, str]]
"""By store, each task's context."""


async def keyed_tasks(home: Home) -> Keyed:
    """What callers have sent, which they may send again. A damaged store can tell nothing."""
    found: dict[str, dict[str, str]] = {}
    for name in stores_on(home):
        with suppress(ReachError, ValueError), connected(home, name) as db:
            tables = inspect(db).get_table_names()
            if TASKS.name in tables:
                rows = db.execute(select(TASKS.c.id, TASKS.c.context, TASKS.c.caller))
                found[name] = {
                    task: context
                    for task, context, caller in rows
                    if not Caller.model_validate_json(caller).grant
                }
            if name in found and RETIRED.name in tables:
                found[name] |= dict.fromkeys(db.scalars(select(RETIRED.c.id)), "")
    return found


async def settle(home: Home, manifest: Manifest, later: Keyed, user: str) -> list[str]:
    """Returns the goals and direct calls that are unfinished."""
    for name in later:
        async with opened(home, name, TABLES):
            continue  # An agent that first ran after the backup needs a store for its keys.
    async with agents_stores(home, [*TABLES, DOUBTS, *chain.TABLES]) as agents:
        goals: set[str] = set()
        for store in agents.values():
            goals.update((await store.run(_unfinished)).values())
        doubt = Doubt.fresh()
        for name, store in agents.items():
            await store.run(partial(cast_doubt, goals=goals, doubt=doubt))
            await store.run(partial(ask_again, doubt))
            sent = later.get(AGENT_PREFIX + name, {})
            lost = {task for task, context in sent.items() if context not in goals}
            await store.run(partial(_retire_absent, lost))
            await store.run(partial(_record_doubts, manifest, user, name))
            await store.run(partial(_record, manifest, user))
        if COORDINATOR in agents:
            await agents[COORDINATOR].run(_sign_out)
    if LOCAL_NODES in stores_on(home):
        async with opened(home, LOCAL_NODES, chain.TABLES) as store:
            await store.run(partial(_record, manifest, user))
    return sorted(goals)


def _unfinished(db: Connection) -> dict[str, str]:
    """Each unfinished task's goal, which for a goal or a direct call is itself."""
    rows = db.execute(select(TASKS.c.id, TASKS.c.caller).where(UNFINISHED))
    grants = {task: Caller.model_validate_json(caller).grant for task, caller in rows}
    return {task: grant.goal if grant else task for task, grant in grants.items()}


def _retire_absent(tasks: Set[str], db: Connection) -> None:
    retire(db, tasks - set(db.scalars(select(TASKS.c.id))))


def _sign_out(db: Connection) -> None:
    """Of the console, since a sign-in may have been ended after the backup."""
    if inspect(db).has_table(_SIGN_INS.name):
        db.execute(delete(_SIGN_INS))


def _record(manifest: Manifest, user: str, db: Connection) -> None:
    """Each chain says where it was taken back, and is streamed out again from its start."""
    db.execute(update(chain.HEADS).values(streamed=chain.HEADS.c.pruned))
    for agent in chain.chains_in(db):
        chain.append(db, agent, [_restored(manifest, user, agent, _GOAL, None)], None)


def _record_doubts(manifest: Manifest, user: str, agent: str, db: Connection) -> None:
    """In the timeline of each goal or direct call that this agent holds."""
    held = [task for task, goal in _unfinished(db).items() if task == goal]
    if records := [_restored(manifest, user, agent, goal, "in_doubt") for goal in held]:
        chain.append(db, agent, records, None)


def _restored(
    manifest: Manifest, user: str, agent: str, goal: str, result: str | None
) -> tuple[str, str]:
    fields: JsonObject = {
        "user": user,
        "arguments": {"backup": manifest.id, "created": manifest.created.isoformat()},
        "result": result,
        "trace": trace_of(goal),
    }
    return goal, record_text(agent, "restored", goal, fields)
