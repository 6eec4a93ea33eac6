import asyncio
import sqlite3
from contextlib import closing

import pytest

from reachnet.errors import ConfigurationError, StoreError
from reachnet.store.database import FORMAT_VERSION, Database


async def test_one_bad_write_does_not_undo_those_committed_with_it(tmp_path):
    with closing(Database(tmp_path / "a.db")) as database:

        def run(statement):
            return database.run(lambda db: db.exec_driver_sql(statement).rowcount)

        await run("CREATE TABLE numbers (n PRIMARY KEY)")
        writes = [run(f"INSERT INTO numbers VALUES ({n})") for n in (1, 2, 2, 3)]
        outcomes = await asyncio.gather(*writes, return_exceptions=True)

        assert [isinstance(outcome, StoreError) for outcome in outcomes] == [0, 0, 1, 0]
        with closing(sqlite3.connect(tmp_path / "a.db")) as reader:
            assert reader.execute("SELECT n FROM numbers").fetchall() == [(1,), (2,), (3,)]


def test_a_file_of_a_newer_format_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as newer:
        newer.execute(f"PRAGMA user_version={FORMAT_VERSION + 1}")

    with pytest.raises(ConfigurationError, match="newer release"):
        Database(tmp_path / "a.db")


async def test_a_source_is_found_only_under_its_own_name_and_while_it_is_intact(runtime):
    hashes = await runtime.sources.put("hr", {"leave.md": b"25 days"})
    stored = hashes["leave.md"]

    assert await runtime.sources.get("hr", "leave.md", stored) == b"25 days"
    assert await runtime.sources.get("hr", "law.md", stored) is None
    assert await runtime.sources.get("sales", "leave.md", stored) is None
    with closing(sqlite3.connect(runtime.home.database("sources"))) as other, other:
        other.execute("UPDATE content SET content = ?", [b"52 days"])
    assert await runtime.sources.get("hr", "leave.md", stored) is None
