"""Has the event loop and DBOS's threads take turns, on SQLite.

A thread gives up the interpreter's lock at each call into SQLite. If the loop is busy too, the two
trade it dozens of times a transaction, which costs more than the transaction. DBOS has no setting
for its pool, so this reaches into the library, and does nothing for a release without that pool.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from dbos import DBOS

_TURN_SECONDS = 0.003
"""Work that takes longer, as when the store is locked, goes on beside the loop."""


def take_turns(dbos: DBOS) -> None:
    """Call it once DBOS is launched."""
    if isinstance(pool := getattr(dbos, "_executor_field", None), ThreadPoolExecutor):
        vars(pool)["submit"] = awaiting_briefly(pool.submit)


def awaiting_briefly(submit: Callable[..., Future[Any]]) -> Callable[..., Future[Any]]:
    def submit_and_wait(*arguments: object, **options: object) -> Future[Any]:
        future = submit(*arguments, **options)
        with suppress(TimeoutError):
            future.exception(_TURN_SECONDS)
        return future

    return submit_and_wait
