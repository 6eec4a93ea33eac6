"""A backup's file: a ZIP archive whose manifest gives the size and SHA-256 of each member."""

import hashlib
import os
import re
import shutil
import zipfile
import zlib
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from reachnet.contracts.base import Contract
from reachnet.errors import RunError, UsageError
from reachnet.store.schema import unknown_among

FORMAT = 1
MANIFEST = "manifest.json"
HOME_PARTS = ("token", "keys", "checks", "outputs")
"""What is kept of the home's folder. The rest is in the stores, or is made again."""

_MAX_MANIFEST_BYTES = 256 * 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)

Kind = Literal["SQLite", "PostgreSQL"]


class Member(Contract):
    bytes: int
    sha256: str


class Origin(Contract):
    """What every format has."""

    format: int
    release: str


class Manifest(Origin):
    id: str
    created: datetime
    database: Kind
    revisions: list[str]
    files: dict[str, Member] = {}


def pack(folder: Path, manifest: Manifest, target: Path) -> Manifest:
    """`target` appears whole or not at all, and only its owner can read it."""
    files = {str(p.relative_to(folder)): p for p in sorted(folder.rglob("*")) if p.is_file()}
    manifest = manifest.model_copy(update={"files": {n: _measure(p) for n, p in files.items()}})
    partial = target.with_name(f".reach-backup-{manifest.id}")
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            with zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
                for name, path in files.items():
                    archive.write(path, name)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return manifest


def unpack(source: Path, folder: Path) -> Manifest:
    """Raises unless the archive is whole, and of this release or an earlier one."""
    try:
        file = source.open("rb")
    except OSError as error:
        raise UsageError(f"Cannot read {source}: {error.strerror}. Check the path.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            manifest = _read_manifest(archive, source)
            _require_room(manifest, folder)
            for name, member in manifest.files.items():
                info = archive.getinfo(name)
                is_sound = _is_expected(name) and info.file_size == member.bytes
                if not is_sound or _extract(archive, info, folder) != member:
                    raise _damaged(source, f"{name[:80]} does not match its checksum")
            return manifest
    except (*_DAMAGE, ValidationError) as error:
        raise _damaged(source, "it is cut short or altered, or is no backup") from error


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo, folder: Path) -> Member:
    path = Path(archive.extract(info, folder))
    path.chmod(0o600 | info.external_attr >> 16 & 0o100)
    return _measure(path)


def _read_manifest(archive: zipfile.ZipFile, source: Path) -> Manifest:
    with archive.open(MANIFEST) as file:
        text = file.read(_MAX_MANIFEST_BYTES)
    origin, own = Origin.model_validate_json(text), version("reachnet")
    newer = UsageError(
        f"{source} was made by a newer release (it says {origin.release[:20]}, and this is {own}). "
        "Nothing was changed. Upgrade reachnet to restore it."
    )
    if origin.format > FORMAT or _numbers(origin.release) > _numbers(own):
        raise newer
    manifest = Manifest.model_validate_json(text)
    if unknown_among(manifest.revisions):
        raise newer
    return manifest


def _require_room(manifest: Manifest, folder: Path) -> None:
    # Once unpacked, once in place, and about as much for what it replaces.
    needed = 3 * sum(member.bytes for member in manifest.files.values())
    if needed > shutil.disk_usage(folder).free:
        raise RunError(
            f"Restoring needs {needed / 2**20:,.0f} MB free in REACH_HOME. Nothing was changed. "
            "Free some space, then try again."
        )


def _is_expected(name: str) -> bool:
    parts = name.split("/")
    return parts[0] in (*HOME_PARTS, "stores") and not {"", ".", ".."}.intersection(parts)


def _measure(path: Path) -> Member:
    with path.open("rb") as file:
        return Member(sha256=hashlib.file_digest(file, "sha256").hexdigest(), bytes=file.tell())


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", release)[:3]]


def _damaged(source: Path, how: str) -> RunError:
    return RunError(f"{source} is damaged: {how}. Nothing was changed. Use another backup.")
