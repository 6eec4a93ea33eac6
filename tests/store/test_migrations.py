import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import Connection, inspect, select

from reachnet.errors import ConfigurationError
from reachnet.store.database import Database
from reachnet.store.schema import VERSIONS, histories, upgrade
from scripts.new_migration import declared_tables

TABLES = declared_tables()
FIX = "Run: python scripts/new_migration.py TABLE 'what changes'"


def described(connection: Connection) -> dict[str, object]:
    seen = inspect(connection)
    return {
        name: (
            {c["name"]: c | {"type": repr(c["type"])} for c in seen.get_columns(name)},
            seen.get_pk_constraint(name)["constrained_columns"],
            sorted((i["name"], i["column_names"], i["unique"], _condition(i)) for i in indexes),
            sorted(each["column_names"] for each in seen.get_unique_constraints(name)),
            seen.get_foreign_keys(name),
            seen.get_check_constraints(name),
            _never_reuses_numbers(connection, name),
        )
        for name in seen.get_table_names()
        for indexes in [seen.get_indexes(name)]
    }


def _condition(index: dict) -> str:
    return str({key: str(value) for key, value in index.get("dialect_options", {}).items()})


def _never_reuses_numbers(connection: Connection, table: str) -> bool:
    query = "SELECT sql FROM sqlite_master WHERE name = ?"
    is_sqlite = connection.dialect.name == "sqlite"
    return not is_sqlite or "AUTOINCREMENT" in connection.exec_driver_sql(query, (table,)).scalar()


def test_every_table_has_migrations():
    assert sorted(histories()) == sorted(TABLES), FIX


async def test_migrations_make_the_tables_that_the_models_describe(home):
    with (
        closing(Database(home, "from-models", list(TABLES.values()))) as modelled,
        closing(Database(home, "from-migrations")) as migrated,
    ):
        engine = migrated.place.engine()
        with migrated.place.changing_schema(engine) as connection:
            for table in migrated.place.own_tables:
                table.drop(connection)
            VERSIONS.create(connection, checkfirst=True)
            connection.execute(VERSIONS.delete())
            upgrade(connection, "heads")
        engine.dispose()

        expected, found = await modelled.run(described), await migrated.run(described)

    for name in expected:
        assert found.get(name) == expected[name], f"{name} differs from its model. {FIX}"


def behind(home, store: str) -> None:
    """Leaves the store with pockets as they first were, holding three calls."""
    with closing(Database(home, store)) as database:
        engine = database.place.engine()
        with database.place.changing_schema(engine) as connection:
            VERSIONS.create(connection, checkfirst=True)
            upgrade(connection, "pocket_0001")
            for call in "zam":
                connection.exec_driver_sql(f"INSERT INTO pocket VALUES ('t', '{call}', 1, NULL)")
        engine.dispose()


OPEN = """
import sys
from reachnet.home import Home
from reachnet.nodes.pockets import Pockets
from reachnet.store.database import Database
print(flush=True), input()
database = Database(Home.locate(), sys.argv[1])
Pockets(database)
database.close()
print("alembic" in sys.modules)
"""


def opened_together(*stores: str) -> list[str]:
    """Whether each process imported Alembic."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    running = [subprocess.Popen([sys.executable, "-c", OPEN, store], **pipes) for store in stores]
    for process in running:
        process.stdout.readline()
    for process in running:
        print(file=process.stdin, flush=True)
    return [process.communicate()[0].strip() for process in running]


async def test_of_processes_that_start_together_one_migrates_and_no_other_imports_alembic(home):
    behind(home, "old")

    imported = opened_together("old", "old", "old", "new", "new")

    assert sorted(imported[:3]) == ["False", "False", "True"]
    assert imported[3:] == ["False", "False"]
    with closing(Database(home, "old")) as database:
        calls = select(TABLES["pocket"].c.call, TABLES["pocket"].c.position)
        assert len(await database.run(lambda db: db.execute(calls).all())) == 3


async def test_a_migration_that_fails_changes_nothing(home, monkeypatch):
    def fail_after(connection, revision):
        upgrade(connection, revision)
        raise ConfigurationError("Interrupted")

    behind(home, "old")
    with closing(Database(home, "old")) as database:
        before = await database.run(described)
        with monkeypatch.context() as patch, pytest.raises(ConfigurationError, match="Interrupted"):
            patch.setattr("reachnet.store.schema.upgrade", fail_after)
            Database(home, "old", [TABLES["pocket"]])

        assert await database.run(described) == before
        database.create([TABLES["pocket"]])
        assert "position" in (await database.run(described))["pocket"][0]


@pytest.mark.parametrize("revision", ["pocket_9999", "table_of_the_future_0001"])
async def test_a_store_of_a_newer_release_is_refused_and_left_alone(home, revision):
    with closing(Database(home, "a", [TABLES["pocket"]])) as database:
        await database.run(lambda db: db.execute(VERSIONS.insert().values([revision])).rowcount)

        with pytest.raises(ConfigurationError, match=r"newer release.*Upgrade"):
            Database(home, "a", [TABLES["task"]])
        assert "task" not in await database.run(described)
