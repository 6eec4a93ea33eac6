"""Removes the workflows and approvals of tasks that are gone.

Each is listed before its task is looked for, and a task is stored before either, so a new one is
never taken for an orphan. An interrupted pass is made good by the next.
"""

from collections.abc import AsyncIterator, Mapping, Sequence, Set
from functools import partial

from sqlalchemy import Boolean, Connection, column, delete, inspect, select, table

from reachnet.home import COORDINATOR
from reachnet.store.database import Database
from reachnet.upkeep.retention.tasks import TASKS
from reachnet.upkeep.stores import batches, scalars, tables_in

_KEY = "workflow_uuid"
_WORKFLOWS = table("workflow_status", column(_KEY))
_RECORDS = {"workflow_input": "inputs", "workflow_output": "output", "operation_outputs": "output"}
APPROVALS = table(
    "approval", *map(column, ("id", "holder", "task", "state")), column("undelivered", Boolean)
)
_ASKERS = table("approval_asker", column("approval"))

Gone = Mapping[str, Set[str]]
"""By agent, the tasks that this pass removed, or would."""


async def expire_workflows(
    workflows: Database, goals: Database, gone: Set[str], preview: bool
) -> set[str]:
    goal_of = {each: each.split(":")[1] for each in await _workflow_ids(workflows)}
    missing = await _missing(goals, sorted(set(goal_of.values()))) | gone
    orphans = [each for each, goal in goal_of.items() if goal in missing]
    if orphans and not preview:
        tables = await workflows.run(_tables_by_workflow)
        for batch in batches(orphans, 50):
            await workflows.run(partial(_delete_workflows, tables, batch))
    return set(orphans)


async def workflow_records(workflows: Database, but: Set[str]) -> AsyncIterator[str]:
    kept = [each for each in await _workflow_ids(workflows) if each not in but]
    for batch in batches(kept, 10):
        for name, content in _RECORDS.items():
            records = table(name, column(_KEY), column(content))
            query = select(records.c[content]).where(records.c[_KEY].in_(batch))
            for record in await scalars(workflows, query):
                yield record or ""


async def expire_approvals(agents: Mapping[str, Database], gone: Gone, preview: bool) -> int:
    desk = agents.get(COORDINATOR)
    if desk is None or APPROVALS.name not in await tables_in(desk):
        return 0
    query = select(APPROVALS.c.id, APPROVALS.c.holder, APPROVALS.c.task)
    query = query.where(APPROVALS.c.state != "pending")
    decided = await desk.run(lambda db: db.execute(query).all())
    orphans = []
    for name, database in agents.items():
        held = {row.id: row.task for row in decided if row.holder == name}
        missing = await _missing(database, sorted(set(held.values()))) | gone[name]
        orphans += [approval for approval, task in held.items() if task in missing]
    for batch in [] if preview else batches(orphans):
        await desk.run(partial(_delete_approvals, batch))
    return len(orphans)


async def _workflow_ids(workflows: Database) -> list[str]:
    if _WORKFLOWS.name not in await tables_in(workflows):
        return []
    ids = await scalars(workflows, select(_WORKFLOWS.c[_KEY]))
    return [each for each in ids if each.startswith("goal:")]


async def _missing(database: Database, tasks: Sequence[str]) -> set[str]:
    missing = set(tasks)
    for batch in batches(tasks, 500):
        missing -= set(await scalars(database, select(TASKS.c.id).where(TASKS.c.id.in_(batch))))
    return missing


def _tables_by_workflow(db: Connection) -> list[str]:
    columns = inspect(db).get_multi_columns().items()
    return [name for (_, name), own in columns if any(each["name"] == _KEY for each in own)]


def _delete_workflows(tables: Sequence[str], ids: Sequence[str], db: Connection) -> None:
    for name in tables:
        db.execute(delete(table(name)).where(column(_KEY).in_(ids)))


def _delete_approvals(ids: Sequence[str], db: Connection) -> None:
    db.execute(delete(_ASKERS).where(_ASKERS.c.approval.in_(ids)))
    db.execute(delete(APPROVALS).where(APPROVALS.c.id.in_(ids)))
