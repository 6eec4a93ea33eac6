import asyncio
import sqlite3
from contextlib import closing

import pytest

from reachnet.errors import ConfigurationError, StoreError
from reachnet.store.database import Database
from reachnet.store.sources import ContentRow
from reachnet.store.sqlite import FORMAT_VERSION
from reachnet.store.tables import table_of


async def test_one_bad_write_does_not_undo_those_committed_with_it(home):
    with closing(Database(home, "a")) as database:

        def run(statement):
            return database.run(lambda db: db.exec_driver_sql(statement).rowcount)

        await run("CREATE TABLE numbers (n INTEGER PRIMARY KEY)")
        writes = [run(f"INSERT INTO numbers VALUES ({n})") for n in (1, 2, 2, 3)]
        outcomes = await asyncio.gather(*writes, return_exceptions=True)

        assert [isinstance(outcome, StoreError) for outcome in outcomes] == [0, 0, 1, 0]
        with closing(Database(home, "a")) as reader:
            kept = await reader.run(lambda db: db.exec_driver_sql("SELECT n FROM numbers").all())
            assert kept == [(1,), (2,), (3,)]


@pytest.mark.sqlite
def test_a_file_of_a_newer_format_is_refused(home):
    with closing(sqlite3.connect(home.database("a"))) as newer:
        newer.execute(f"PRAGMA user_version={FORMAT_VERSION + 1}")

    with pytest.raises(ConfigurationError, match="newer release"):
        Database(home, "a")


async def test_a_source_is_found_only_under_its_own_name_and_while_it_is_intact(runtime):
    hashes = await runtime.sources.put("hr", {"leave.md": b"25 days"})
    stored = hashes["leave.md"]

    assert await runtime.sources.get("hr", "leave.md", stored) == b"25 days"
    assert await runtime.sources.get("hr", "law.md", stored) is None
    assert await runtime.sources.get("sales", "leave.md", stored) is None
    with closing(Database(runtime.home, "sources")) as other:
        await other.run(lambda db: db.execute(table_of(ContentRow).update(), {"content": b"52"}))
    assert await runtime.sources.get("hr", "leave.md", stored) is None


async def test_work_that_nobody_waits_for_keeps_its_place_and_is_never_left_out(home):
    done = []
    with closing(Database(home, "a")) as database:
        database.run_soon(lambda _: done.append("held"))
        await database.run(lambda _: done.append("awaited"))
        await database.run_soon(lambda _: done.append("alone"))
        database.run_soon(lambda _: done.append("at the close"))

    assert done == ["held", "awaited", "alone", "at the close"]
