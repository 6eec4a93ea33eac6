"""`reach backup` and `reach restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reachnet.errors import UsageError
from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json, tell

if TYPE_CHECKING:
    from reachnet.upkeep.backups.restoring import Restored

_NAMED = 10


def backup(
    target: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="The archive to write, or a folder for it.")
    ] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace a file of that name.")] = False,
    as_json: Json = False,
) -> None:
    """Save the whole network, running or not, in one private archive."""
    import asyncio
    from datetime import UTC, datetime

    from reachnet.upkeep.backups.saving import back_up
    from reachnet.upkeep.gate import using_stores
    from reachnet_cli.operating import as_operator

    home, _ = as_operator("backup")
    target = target.expanduser()
    if target.is_dir():
        target /= f"reach-backup-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if not target.parent.is_dir():
        raise UsageError(f"There is no folder {target.parent}. Create it, or name another.")
    if target.exists() and not (force and target.is_file()):
        raise UsageError(f"{target} exists. Name another file, or replace it with --force.")
    with using_stores(home):
        manifest = asyncio.run(back_up(home, target))
    size = target.stat().st_size
    if as_json:
        facts = manifest.model_dump(mode="json", include={"id", "created", "database", "release"})
        show_json({"path": str(target), "bytes": size, **facts})
    else:
        show(f"Backed up to {target} ({size / 2**20:,.1f} MB).")
        tell("It holds documents, reports and keys unencrypted. Keep it private.")


def restore(
    archive: Annotated[Path, typer.Argument(metavar="FILE", help="From `reach backup`.")],
    check: Annotated[bool, typer.Option("--check", help="Only check the archive.")] = False,
    as_backed_up: Annotated[
        bool,
        typer.Option(
            "--as-backed-up",
            help="Take tokens and memories back too, even those revoked or forgotten since.",
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Take the network back to a backup. What that replaces is kept."""
    import asyncio

    from reachnet.upkeep.backups import restoring
    from reachnet_cli.operating import as_operator

    home, user = as_operator("restore")
    archive = archive.expanduser()
    if archive.is_dir():
        raise UsageError(f"{archive} is a folder. Name an archive that `reach backup` wrote.")
    if check:
        manifest = restoring.check(home, archive)
        if as_json:
            show_json(manifest.model_dump(mode="json", exclude={"files", "revisions"}))
        else:
            show(f"{archive} is whole: {manifest.database}, {manifest.created:%Y-%m-%d %H:%M} UTC.")
        return
    work = restoring.restore(home, archive, user, as_backed_up=as_backed_up, tell=tell)
    restored = asyncio.run(work)
    if as_json:
        show_json(restored.model_dump(mode="json"))
    else:
        show("\n".join(_in_words(restored)))


def _in_words(restored: "Restored") -> list[str]:
    lines = [f"Restored the backup of {restored.created:%Y-%m-%d %H:%M} UTC."]
    if restored.replaced:
        lines.append(f"What it replaced is kept in {restored.replaced}.")
    if goals := restored.unfinished:
        lines.append(
            f"Unfinished goals: {len(goals):,} ({', '.join(goals[:_NAMED])}"
            f"{', ...' * (len(goals) > _NAMED)}). They go on, and ask before any effect, "
            "since it may have happened after the backup. See `reach approvals list`."
        )
    if kept := [name for name in restored.kept if name != "network"]:
        lines.append(f"Left as they are now: {' and '.join(kept)}.")
    if restored.tokens_revoked:
        lines.append(
            f"Tokens revoked: {restored.tokens_revoked:,}. Nothing here says which were revoked "
            "after the backup. Create new ones, or restore again with --as-backed-up."
        )
    if restored.memories_held:
        lines.append(
            f"Memories held as pending: {restored.memories_held:,}. Nothing here says which were "
            "forgotten after the backup. Approve each, or restore again with --as-backed-up."
        )
    return [*lines, "Registered agents and their grants are as they were: see `reach agents list`."]
