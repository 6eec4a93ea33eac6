"""Decides which files a command sees. Whatever it sees is at its real path."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

TEMPORARY = Path("/tmp")


@dataclass(frozen=True)
class PathGrant:
    path: Path
    """Absolute, with no link in it."""
    writable: bool = False
    is_folder: bool = False
    """What to create when a writable path does not exist yet."""


@dataclass(frozen=True)
class Mount:
    kind: Literal["read", "write", "link", "fresh", "sealed"]
    """A fresh folder is empty and writable; a sealed one is empty and read-only."""
    source: Path | None = None
    """Where it differs from the place of the mount."""


Mounts = dict[Path, Mount]


def plan_mounts(
    system: Mapping[Path, Mount],
    folder: Path,
    grants: Sequence[PathGrant],
    journal_folders: Mapping[Path, Path],
    hidden: Path,
) -> Mounts:
    """`journal_folders` maps each folder that SQLite must write in to a stand-in for it."""
    mounts = {TEMPORARY: Mount("fresh"), Path("/dev/shm"): Mount("fresh")}
    mounts |= system
    for grant in sorted(grants, key=lambda grant: (len(grant.path.parts), grant.writable)):
        if grant.writable or _kind_at(grant.path, mounts) != "write":
            mounts[grant.path] = Mount("write" if grant.writable else "read")
    if mounts.get(folder) != Mount("write"):
        mounts = _entries(folder) | mounts | {folder: Mount("fresh")}
    for parent, stand_in in journal_folders.items():
        kind = _kind_at(parent, mounts)
        if kind != "write":
            visible = _entries(parent) if kind == "read" else {}
            mounts = visible | mounts | {parent: Mount("write", stand_in)}
    return _sealed_under_temporary(mounts) | mounts | _hiding(hidden, mounts)


def mount_options(mounts: Mounts, fresh_bytes: int) -> Iterator[str]:
    """The plan as options of bubblewrap, outer mounts first."""
    flags = {"read": "--ro-bind-try", "write": "--bind", "link": "--symlink"}
    for path, mount in sorted(mounts.items(), key=lambda item: len(item[0].parts)):
        if mount.kind in flags:
            yield from (flags[mount.kind], str(mount.source or path), str(path))
        else:
            yield from ("--size", str(fresh_bytes), "--tmpfs", str(path))
    for path, mount in mounts.items():
        if mount.kind == "sealed":
            yield from ("--remount-ro", str(path))


def _kind_at(path: Path, mounts: Mounts) -> str | None:
    """How the real file at this path is shown, if it is."""
    nearest = next((mounts[place] for place in (path, *path.parents) if place in mounts), None)
    return nearest.kind if nearest and not nearest.source else None


def _entries(folder: Path) -> Mounts:
    # Mounting a link would expose its target, so it is copied as a link.
    return {
        entry: Mount("link", entry.readlink()) if entry.is_symlink() else Mount("read")
        for entry in folder.iterdir()
    }


def _hiding(hidden: Path, mounts: Mounts) -> Mounts:
    kind = _kind_at(hidden, mounts)
    if kind not in ("read", "write"):
        return {}
    # A mount point cannot be renamed, so the folder cannot be moved from under its cover.
    pinned = [parent for parent in hidden.parents if _kind_at(parent, mounts) == "write"]
    return {parent: Mount("write") for parent in pinned} | {hidden: Mount("sealed")}


def _sealed_under_temporary(mounts: Mounts) -> Mounts:
    """Else a write beside a granted path under /tmp would seem to work, and be lost."""
    if mounts[TEMPORARY].kind != "fresh":
        return {}
    inside = (path for path in mounts if path.parts[:2] == TEMPORARY.parts and path.parts[3:])
    return {Path(*path.parts[:3]): Mount("sealed") for path in inside}
