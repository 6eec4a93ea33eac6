"""`reach prune`."""

from typing import Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json

_LABELS = {"pockets": "tasks' pockets", "audit_records": "audit records"}


def _days(what: str) -> object:
    return typer.Option(min=0, max=36_500, metavar="N", help=f"Keep {what} for N days.")


def prune(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what would go.")] = False,
    goal_days: Annotated[float | None, _days("ended goals and their reports")] = None,
    working_days: Annotated[float | None, _days("subtasks and pockets")] = None,
    source_days: Annotated[float | None, _days("sources that nothing refers to")] = None,
    cache_days: Annotated[float | None, _days("unused indexes")] = None,
    compact: Annotated[
        bool, typer.Option("--compact", help="Rewrite every store, while its writers wait.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Remove what is older than [retention] in reach.toml allows, and that nothing needs."""
    import asyncio
    import time

    from pydantic import ValidationError

    from reachnet.settings import load_settings
    from reachnet.store.place import stores_on
    from reachnet.upkeep.gate import using_stores
    from reachnet.upkeep.retention.caches import expire_caches
    from reachnet.upkeep.retention.pruning import days_ago, prune_stores
    from reachnet.upkeep.retention.space import bytes_in, size_of
    from reachnet_cli.operating import as_operator

    (home, user), settings = as_operator("prune"), load_settings()
    flags = {"goal": goal_days, "working": working_days, "source": source_days, "cache": cache_days}
    stated = {f"{name}_days": days for name, days in flags.items() if days is not None}
    try:
        retention = settings.retention.model_validate(dict(settings.retention) | stated)
    except ValidationError as error:
        raise UsageError("Give each limit as a number of days, such as 30.") from error
    settings = settings.model_copy(update={"retention": retention})

    def size() -> int:
        stores = sum(size_of(home, name) for name in stores_on(home))
        return stores + bytes_in(home.root / "indexes", home.root / "audit")

    with using_stores(home):
        before = size()
        caches = expire_caches(home, days_ago(retention.cache_days, time.time()), dry_run)
        work = prune_stores(home, settings, preview=dry_run, compact=compact, user=user)
        counts = asyncio.run(work).model_dump() | vars(caches)
        freed = 0 if dry_run else max(0, before - size())
    if as_json:
        show_json({"dry_run": dry_run, "removed": counts, "bytes_freed": freed})
        return
    told = ", ".join(f"{_LABELS.get(name, name)}: {n:,}" for name, n in counts.items() if n)
    show(f"{'Would remove' if dry_run else 'Removed'} {told or 'nothing'}.")
    if not dry_run:
        show(f"Freed {freed / 2**20:,.1f} MB.")
    if counts["audit_records"] is None:
        show("Audit records past retention.audit_days would go too, and are not counted.")
    if retention.goal_days is None:
        show("Goals and their reports are kept for ever. --goal-days sets a limit.")
