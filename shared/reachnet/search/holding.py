"""Tells retention that an index is in use, and which stored sources it can quote."""

import os
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from reachnet.contracts.base import Contract, canonical_json, sha256
from reachnet.files import write_atomically
from reachnet.store.holds import Holds

_FILE = "hold.json"


class Holder(Contract):
    id: str
    paths: list[Path]
    """Those of its collection that were on this machine."""


def holder_of(folder: Path) -> Holder | None:
    with suppress(OSError, ValidationError):
        return Holder.model_validate_json((folder / _FILE).read_bytes())
    return None


async def hold_sources(
    holds: Holds, folder: Path, paths: Sequence[Path], collection: str, hashes: Mapping[str, str]
) -> set[str]:
    """The names of those that are no longer stored, and must be read again."""
    holder = _note_use(folder, paths)
    version = sha256(canonical_json(dict(hashes)))
    return await holds.keep(holder.id, version, collection, hashes)


def _note_use(folder: Path, paths: Sequence[Path]) -> Holder:
    if (holder := holder_of(folder)) is None:
        holder = Holder(id=secrets.token_hex(8), paths=[path for path in paths if path.exists()])
        write_atomically(folder / _FILE, holder.model_dump_json().encode())
    os.utime(folder)
    return holder
