"""Keeps a store's tables at this release's revisions.

Each table has a history of its own, which is an Alembic branch: `pocket_0001`, `pocket_0002`. The
revisions are read from the files' names, and a new table is made from its model, so that Alembic
is imported only when there is something to migrate.
"""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from sqlalchemy import Column, Connection, Engine, MetaData, String, Table, insert, inspect, select

from reachnet.errors import ConfigurationError
from reachnet.store.place import Place

MIGRATIONS = Path(__file__).with_name("migrations")
VERSIONS = Table("alembic_version", MetaData(), Column("version_num", String(64), primary_key=True))

_FILE = re.compile(r"((\w+?)_\d{4})_\w+\.py")
# Alembic keeps the migration that is running in a module's globals.
_migrating = threading.Lock()


@cache
def histories() -> dict[str, list[str]]:
    """Each table's revisions, oldest first."""
    found: dict[str, list[str]] = {}
    for path in sorted((MIGRATIONS / "versions").iterdir()):
        if named := _FILE.fullmatch(path.name):
            found.setdefault(named[2], []).append(named[1])
    return found


def revisions_in(connection: Connection) -> set[str]:
    has_versions = inspect(connection).has_table(VERSIONS.name)
    return set(connection.scalars(select(VERSIONS))) if has_versions else set()


def unknown_among(revisions: Iterable[str]) -> set[str]:
    """Those of a newer release."""
    return set(revisions).difference(*histories().values())


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _migrating:
        command.upgrade(config, revision)


class Versions:
    def __init__(self, place: Place, engine: Engine) -> None:
        self._place = place
        self._engine = engine
        self._seen: set[str] | None = None

    def require(self, tables: Sequence[Table]) -> None:
        if self._seen is None:
            with self._engine.connect() as connection:
                self._seen = self._read(connection)
        if all(_latest(table) in self._seen for table in tables):
            return
        with self._place.changing_schema(self._engine) as connection:
            VERSIONS.create(connection, checkfirst=True)
            seen = self._read(connection)  # Another process may have been first.
            for table in dict.fromkeys(tables):
                _bring_up(connection, table, seen)
        self._seen = seen | {_latest(table) for table in tables}

    def _read(self, connection: Connection) -> set[str]:
        stored = revisions_in(connection)
        if unknown_among(stored) or self._place.is_newer(connection):
            raise ConfigurationError(
                f"The store {self._place.label} was written by a newer release, and is left "
                "untouched. Upgrade reachnet to open it, or restore a backup of this release's."
            )
        return stored


def _latest(table: Table) -> str:
    """A table of another package has no history here, and is only ever created."""
    return histories().get(table.name, [table.name])[-1]


def _create(connection: Connection, table: Table) -> None:
    # An index states its condition for SQLite only, since to name a dialect is to import it.
    for index in table.indexes:
        if (condition := index.dialect_options["sqlite"]["where"]) is not None:
            index.dialect_options[connection.dialect.name]["where"] = condition
    table.create(connection, checkfirst=True)


def _bring_up(connection: Connection, table: Table, stored: set[str]) -> None:
    history = histories().get(table.name)
    if not history:
        _create(connection, table)
        return
    revision = next((each for each in history if each in stored), None)
    if revision is None:
        # A table that is there without a revision dates from before migrations.
        is_new = not inspect(connection).has_table(table.name)
        revision = history[-1 if is_new else 0]
        if is_new:
            _create(connection, table)
        connection.execute(insert(VERSIONS).values(version_num=revision))
    if revision != history[-1]:
        upgrade(connection, history[-1])
