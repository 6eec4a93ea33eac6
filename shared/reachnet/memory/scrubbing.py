"""Removes from a store's files what deleting rows leaves behind."""

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import SQLAlchemyError

from reachnet.errors import StoreError
from reachnet.home import Home
from reachnet.store.place import place_of

BUSY_SECONDS = 30


def scrub(home: Home, store: str) -> None:
    """It blocks."""
    place = place_of(home, store, BUSY_SECONDS)
    unfinished = StoreError(
        f"The rows are deleted, but {place.label} could not be rewritten and may hold traces. "
        "Close any program that has it open, free some disk space, and forget again."
    )
    engine = place.engine()
    try:
        with engine.connect() as connection:
            is_done = (_vacuum if home.database_url else _rewrite)(connection)
    except SQLAlchemyError as error:
        raise unfinished from error
    finally:
        engine.dispose()
    if not is_done:
        raise unfinished


def _rewrite(connection: Connection) -> bool:
    """Rewrite the SQLite file without its free space, and empty its log."""
    connection.exec_driver_sql("VACUUM")
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]


def _vacuum(connection: Connection) -> bool:
    """Drop PostgreSQL's dead rows. Not FULL, which would stop every replica while it ran."""
    if tables := inspect(connection).get_table_names():
        names = ", ".join(map(connection.dialect.identifier_preparer.quote, tables))
        connection.exec_driver_sql(f"VACUUM (SKIP_LOCKED) {names}")
    return True
