"""Makes restored stores safe to go on from, though the world has moved on since the backup."""

import time
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import partial

from a2a.types import Task
from sqlalchemy import Connection, column, delete, inspect, select, table, update

from reachnet.a2a.tasks import waiting_of
from reachnet.audit.log import record_text
from reachnet.audit.reading import LOCAL_NODES
from reachnet.contracts.asking import Answers
from reachnet.contracts.base import JsonObject
from reachnet.errors import ReachError
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import Caller
from reachnet.nodes.doubts import DOUBTS, cast_doubt
from reachnet.settings import Settings
from reachnet.store import audit as chain
from reachnet.store.database import Database
from reachnet.store.place import stores_on
from reachnet.telemetry.spans import trace_of
from reachnet.upkeep.backups.archive import Manifest
from reachnet.upkeep.retention.tasks import TABLES, TASKS, UNFINISHED
from reachnet.upkeep.retired import RETIRED, retire
from reachnet.upkeep.stores import AGENT_PREFIX, agents_stores, connected, opened

_APPROVALS = table("approval", *map(column, ("id", "state", "expires")))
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


async def settle(
    home: Home, manifest: Manifest, later: Keyed, settings: Settings, user: str
) -> list[str]:
    """Returns the goals and direct calls that are unfinished."""
    for name in later:
        async with opened(home, name, TABLES):
            continue  # An agent that first ran after the backup needs a store for its keys.
    async with agents_stores(home, [*TABLES, DOUBTS, *chain.TABLES]) as agents:
        undecided = await _undecided(agents)
        for name, store in agents.items():
            await store.run(partial(cast_doubt, undecided=undecided))
            sent = later.get(AGENT_PREFIX + name, {})
            lost = {task for task, context in sent.items() if context not in undecided}
            await store.run(partial(_retire_absent, lost))
            await store.run(partial(_record, manifest, user))
        if COORDINATOR in agents:
            await agents[COORDINATOR].run(_sign_out)
            await agents[COORDINATOR].run(partial(_extend, settings.approvals.expire_seconds))
    if LOCAL_NODES in stores_on(home):
        async with opened(home, LOCAL_NODES, chain.TABLES) as store:
            await store.run(partial(_record, manifest, user))
    return sorted(undecided)


async def _undecided(agents: Mapping[str, Database]) -> dict[str, set[str]]:
    """For each unfinished goal, the requests that nobody had approved."""
    asked: dict[str, dict[str, str]] = {}
    receipts: set[str] = set()
    approved: set[str] = set()

    def read(db: Connection) -> None:
        query = select(TASKS.c.id, TASKS.c.caller, TASKS.c.answers, TASKS.c.task).where(UNFINISHED)
        for task, caller, answers, content in db.execute(query):
            grant = Caller.model_validate_json(caller).grant
            requests = waiting_of(Task.FromString(content)).approvals
            asked.setdefault(grant.goal if grant else task, {}).update(
                {r.hash: r.id for r in requests}
            )
            receipts.update(Answers.model_validate_json(answers).receipts)
        if inspect(db).has_table(_APPROVALS.name):
            approved.update(db.scalars(select(_APPROVALS.c.id).filter_by(state="approved")))

    for store in agents.values():
        await store.run(read)
    return {
        goal: {each for each, name in requests.items() if name not in approved} - receipts
        for goal, requests in asked.items()
    }


def _retire_absent(tasks: Set[str], db: Connection) -> None:
    retire(db, tasks - set(db.scalars(select(TASKS.c.id))))


def _sign_out(db: Connection) -> None:
    """Of the console, since a sign-in may have been ended after the backup."""
    if inspect(db).has_table(_SIGN_INS.name):
        db.execute(delete(_SIGN_INS))


def _extend(seconds: float, db: Connection) -> None:
    """Nobody could decide them while they were in the archive."""
    if inspect(db).has_table(_APPROVALS.name):
        pending = update(_APPROVALS).where(_APPROVALS.c.state == "pending")
        db.execute(pending.values(expires=time.time() + seconds))


def _record(manifest: Manifest, user: str, db: Connection) -> None:
    """Each chain says where it was taken back, and is streamed out again from its start."""
    db.execute(update(chain.HEADS).values(streamed=chain.HEADS.c.pruned))
    fields: JsonObject = {
        "user": user,
        "arguments": {"backup": manifest.id, "created": manifest.created.isoformat()},
        "trace": trace_of(_GOAL),
    }
    for agent in chain.chains_in(db):
        chain.append(db, agent, [(_GOAL, record_text(agent, "restored", _GOAL, fields))], None)
