"""Bounded reads, atomic writes and locks on local files."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reachnet.errors import UsageError

MAX_FILE_BYTES = 8 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a small file that the user named."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > limit:
        raise UsageError(f"{path} is over the limit of {limit // 2**20} MB. Split it.")
    return content


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Readers, and a crash, see the old file or the new one and never a part."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class Lock:
    """A lock that the kernel releases when its last holder dies, and that children inherit."""

    def __init__(self, file: Path | int) -> None:
        """On a path, or on an inherited descriptor."""
        flags = os.O_RDWR | os.O_CREAT
        self.descriptor = file if isinstance(file, int) else os.open(file, flags, 0o600)

    def share(self) -> bool:
        return self._take(fcntl.LOCK_SH)

    def own(self) -> bool:
        return self._take(fcntl.LOCK_EX)

    def release(self) -> None:
        fcntl.flock(self.descriptor, fcntl.LOCK_UN)

    def close(self) -> None:
        os.close(self.descriptor)

    def _take(self, kind: int) -> bool:
        try:
            fcntl.flock(self.descriptor, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def read_if_owned(path: str) -> str:
    """A short file's text while someone holds its lock, and otherwise nothing."""
    try:
        lock = Lock(os.open(path, os.O_RDONLY))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    try:
        return "" if lock.share() else os.read(lock.descriptor, 4096).decode()
    finally:
        lock.close()


def is_owned(path: Path) -> bool:
    lock = Lock(path)
    try:
        return not lock.share()
    finally:
        lock.close()
