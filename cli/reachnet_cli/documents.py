"""The folders that a command names: those to read, and the one to write to."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from reachnet.contracts.collection import Collection
from reachnet.errors import UsageError
from reachnet.home import COORDINATOR, Home
from reachnet.settings import load_settings
from reachnet.sources.choosing import NAME_PREFIX, Location, collections_at, locate, suggestion
from reachnet.sources.tables import is_collection_name
from reachnet_cli.remote import is_remote
from reachnet_cli.terminal import tell


def readable_paths(docs: Sequence[Location] | None) -> list[Location]:
    """What `--docs` names: absolute paths that can be read, URLs, and collections."""
    named = load_settings().docs.named if docs else {}
    return list(dict.fromkeys(_readable(stated, named) for stated in docs or ()))


def _readable(stated: Location, named: Mapping[str, Collection]) -> Location:
    location, name = locate(stated, named), str(stated)
    if isinstance(location, str):
        return location
    if not os.access(location, os.F_OK):
        if is_collection_name(name) and (is_remote() or Home.locate().address(COORDINATOR)):
            return NAME_PREFIX + name  # The running network may know it.
        fix = suggestion(name, named) or " Give a folder, a file, a URL or a collection's name."
        raise UsageError(f"--docs {stated} does not exist.{fix}")
    if not os.access(location, os.R_OK):
        raise UsageError(f"--docs {stated} cannot be read. Correct its permissions.")
    if name in named and collections_at([location], named) != [named[name]]:
        tell(f"Reading the path {name}. For the collection, pass --docs {NAME_PREFIX}{name}.")
    return location


def output_inside(docs: Sequence[Path], out: Path) -> list[Path]:
    """The output folder, if it lies within the documents and is not itself named as one."""
    folder = out.resolve()
    inside = any(path in folder.parents for path in docs)
    return [folder] if inside and not any(path.is_relative_to(folder) for path in docs) else []


def require_writable(out: Path) -> None:
    """Checked before any work, though the folder is made only when there is something to write."""
    nearest = next(p for p in (out, *out.resolve().parents) if os.access(p, os.F_OK))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"--out {out} is not a folder that can be written to. Choose another.")
