"""Removes from a SQLite file what deleting rows leaves behind."""

from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from reachnet.errors import StoreError
from reachnet.store.database import durable_engine

BUSY_SECONDS = 30


def scrub(path: Path) -> None:
    """Rewrite the file without its free space, and empty its log. It blocks."""
    unfinished = StoreError(
        f"The rows are deleted, but {path.name} could not be rewritten and may hold traces. "
        "Close any program that has it open, free some disk space, and forget again."
    )
    engine = durable_engine(path, BUSY_SECONDS)
    try:
        with engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    except SQLAlchemyError as error:
        raise unfinished from error
    finally:
        engine.dispose()
    if is_busy:
        raise unfinished
