"""One pass of retention over a network's stores."""

import asyncio
import time
from collections.abc import Mapping
from datetime import UTC, datetime

from reachnet.audit import pruning as audit
from reachnet.contracts.base import Contract, sha256
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import OPERATOR
from reachnet.settings import Settings
from reachnet.store.database import Database
from reachnet.store.place import stores_on
from reachnet.upkeep.retention import sources, tasks
from reachnet.upkeep.retention.orphans import expire_approvals, expire_workflows
from reachnet.upkeep.retention.space import reclaim
from reachnet.upkeep.settings import RetentionSettings
from reachnet.upkeep.stores import AGENT_PREFIX, SOURCES, WORKFLOWS, agents_stores, opened


class Pruned(Contract):
    goals: int = 0
    tasks: int = 0
    """Subtasks, and direct calls of agents."""
    pockets: int = 0
    """Kept tasks whose pockets were emptied."""
    workflows: int = 0
    approvals: int = 0
    sources: int = 0
    indexes: int = 0
    vectors: int = 0
    audit_records: int | None = 0
    """None in a preview, which does not count them."""


def days_ago(days: float | None, now: float) -> float:
    """For no limit, a time before anything was stored."""
    return 0 if days is None else max(0, now - days * 86_400)


async def prune_stores(
    home: Home,
    settings: Settings,
    *,
    preview: bool = False,
    compact: bool = False,
    user: str = OPERATOR,
) -> Pruned:
    """Two passes at once do no harm, and one that is cut short leaves nothing half removed."""
    now, retention = time.time(), settings.retention
    async with agents_stores(home, tasks.TABLES) as agents:
        pruned = await _prune(home, agents, retention, now, preview) if agents else Pruned()
    try:
        if retention.audit_days is not None and preview:
            pruned = pruned.model_copy(update={"audit_records": None})
        elif retention.audit_days is not None:
            before = datetime.fromtimestamp(days_ago(retention.audit_days, now), UTC)
            counts = await audit.prune(home, before, settings.audit, user)
            pruned = pruned.model_copy(update={"audit_records": sum(counts.values())})
    finally:
        if not preview and (compact or pruned != Pruned()):
            for store in await asyncio.to_thread(stores_on, home):
                if compact or store.startswith(AGENT_PREFIX) or store in (SOURCES, WORKFLOWS):
                    await asyncio.to_thread(reclaim, home, store, compact)
    return pruned


async def _prune(
    home: Home, agents: Mapping[str, Database], keep: RetentionSettings, now: float, preview: bool
) -> Pruned:
    # What a running task has read may be recorded nowhere yet.
    settled = min([now, *[await tasks.oldest_work(each) for each in agents.values()]])
    unfinished = {task for each in agents.values() for task in await tasks.unfinished_ids(each)}
    expiry = tasks.Expiry(
        days_ago(keep.goal_days, now), days_ago(keep.working_days, now), unfinished
    )
    gone, pockets = {}, 0
    for name, store in agents.items():
        gone[name] = await tasks.expire_tasks(store, expiry, name == COORDINATOR, preview)
        pockets += await tasks.expire_pockets(store, expiry.subtasks, gone[name], preview)
    goals = gone.get(COORDINATOR, set())
    for goal in () if preview else goals:
        (home.root / "outputs" / sha256(goal)[:32]).unlink(missing_ok=True)
    limits = (keep.source_days, keep.goal_days, keep.cache_days)
    ages = sources.Ages(*(min(settled, days_ago(days, now)) for days in limits))
    async with opened(home, WORKFLOWS) as flows, opened(home, SOURCES, sources.TABLES) as store:
        orphans: set[str] = set()
        if COORDINATOR in agents:
            orphans = await expire_workflows(flows, agents[COORDINATOR], goals, preview)
        records = sources.kept_records(agents, gone, flows, orphans)
        removed = await sources.expire_sources(store, ages, records, preview)
    return Pruned(
        goals=len(goals),
        tasks=sum(map(len, gone.values())) - len(goals),
        pockets=pockets,
        workflows=len(orphans),
        approvals=await expire_approvals(agents, gone, preview),
        sources=removed,
    )
