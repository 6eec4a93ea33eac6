"""Carries the operator's custom checks from the home that has them to QA's replicas."""

import io
import shutil
from pathlib import Path
from zipfile import ZipFile

from reachnet.cluster.store import network_store
from reachnet.contracts.base import sha256
from reachnet.errors import ConfigurationError
from reachnet.files import locked_folder
from reachnet.home import CHECKS, Home

MAX_BYTES = 16 * 2**20


def share_checks(home: Home) -> None:
    """Only the home that shared them takes them back, by starting with none."""
    folder = home.root / CHECKS
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    if not files:
        network_store(home).withdraw(CHECKS)
        return
    packed = io.BytesIO()
    try:
        if sum(path.stat().st_size for path in files) > MAX_BYTES:
            raise ConfigurationError(
                f"{folder} holds over {MAX_BYTES // 2**20} MB, which is too much to share with "
                "other machines. Keep only the checks there."
            )
        with ZipFile(packed, "w", strict_timestamps=False) as archive:
            for path in files:
                archive.write(path, path.relative_to(folder).as_posix())
    except OSError as error:
        raise ConfigurationError(f"Cannot read {error.filename}: {error.strerror}.") from error
    network_store(home).replace(CHECKS, packed.getvalue())


def checks_folder(home: Home) -> Path:
    """This home's own checks or, if it has none, a copy of those that were shared last."""
    own = home.folder(CHECKS)
    if any(own.iterdir()) or not (packed := network_store(home).read(CHECKS)):
        return own
    copies = home.folder("shared-checks")
    copy, unfinished = copies / sha256(packed)[:16], copies / "unfinished"
    with locked_folder(copies):
        if not copy.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            with ZipFile(io.BytesIO(packed)) as archive:
                for member in archive.infolist():
                    Path(archive.extract(member, unfinished)).chmod(0o700)
            unfinished.rename(copy)
    return copy
