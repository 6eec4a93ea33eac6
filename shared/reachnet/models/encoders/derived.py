"""Files that are made from an encoder's own so that it loads sooner. Any may be deleted."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from reachnet.files import write_atomically

Loaded = TypeVar("Loaded")


def load_derived(path: Path, make: Callable[[], bytes], load: Callable[[bytes], Loaded]) -> Loaded:
    """One that is missing or damaged is made again, and kept if its folder can be written to."""
    with suppress(Exception):  # Each library has its own errors for damage.
        return load(path.read_bytes())
    content = make()
    with suppress(OSError):
        write_atomically(path, content)
    return load(content)
