"""Tells of encoders that the agents are downloading, which is otherwise minutes of silence."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reachnet_cli.terminal import tell

_LOOK_SECONDS = 1.0


@contextmanager
def telling_downloads() -> Iterator[None]:
    """Any process may be the one that downloads, so this watches the cache that they share."""
    done = threading.Event()
    watcher = threading.Thread(target=_watch, args=[done], daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


class Downloads:
    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._tenths_told: dict[str, int] = {}

    def news(self) -> Iterator[str]:
        """A line for each tenth. What an interrupted download left does not grow, so has none."""
        for name, (size, megabytes) in _unfinished().items():
            has_grown = size > self._sizes.get(name, size)
            self._sizes[name] = size
            done = min(size // 10**6, megabytes)
            tenths = 10 * done // megabytes
            if has_grown and tenths != self._tenths_told.get(name):
                self._tenths_told[name] = tenths
                yield f"  Downloading {name}, once: {done} of {megabytes} MB"


def _watch(done: threading.Event) -> None:
    downloads = Downloads()
    while not done.wait(_LOOK_SECONDS):
        with suppress(OSError):  # A file was renamed as it was measured.
            for line in downloads.news():
                tell(line)


def _unfinished() -> dict[str, tuple[int, int]]:
    """Each encoder's bytes so far, and the megabytes that it will have."""
    from reachnet.models.encoders.catalog import ENCODERS, WEIGHTS
    from reachnet.models.encoders.weights import cache_folder

    folders = {encoder: cache_folder(encoder) for encoder in ENCODERS}
    return {
        encoder.name: (sum(file.stat().st_size for file in folder.rglob("*")), encoder.megabytes)
        for encoder, folder in folders.items()
        if not (folder / WEIGHTS).exists()
    }
