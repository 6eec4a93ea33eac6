import sqlite3
from contextlib import closing

import pytest

from reachnet.errors import ConfigurationError, NodeError
from reachnet.skills.equipment import Equipment
from tests.support.skill_folders import call, needs_sandbox

pytestmark = needs_sandbox

AGENT = (
    '[agent]\nname = "shop"\ndescription = "Sells."\n[scopes.database]\npaths = ["a shop?.db"]\n'
)
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


def granted(folder, home, table):
    (folder / "agent.toml").write_text(AGENT + table)
    return Equipment.read(folder).nodes(home, "test")


@pytest.fixture
def query(tmp_path, home):
    with closing(sqlite3.connect(tmp_path / "a shop?.db")) as database, database:
        database.execute("CREATE TABLE sales (city TEXT, fen INTEGER)")
        rows = [("上海", 2**62 + 1), ("Xi'an", None), ("007", 3)]
        database.executemany("INSERT INTO sales VALUES (?, ?)", rows)
    before = (tmp_path / "a shop?.db").read_bytes()
    [node] = granted(tmp_path, home, '[skills.query_database]\nvisibility = "internal"')
    assert (node.definition.visibility, node.definition.dangerous) == ("internal", False)
    yield node
    assert (tmp_path / "a shop?.db").read_bytes() == before


async def test_words_are_bound_as_values(query):
    sql = "SELECT * FROM sales WHERE city IN (SELECT value FROM json_each(:cities)) OR city = :one"
    values = {"cities": ["上海", "Xi'an"], "one": "' OR 1 = 1 --"}
    assert await call(query, sql=sql, parameters=values, max_rows=2) == {
        "columns": ["city", "fen"],
        "count": 2,
        "rows": [["上海", 2**62 + 1], ["Xi'an", None]],
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sql": "WITH x AS (SELECT 1) DELETE FROM sales RETURNING city"}, "Only a SELECT"),
        ({"sql": "CREATE TEMP TABLE copy AS SELECT 1"}, "Only a SELECT"),
        ({"sql": "ATTACH ':memory:' AS other"}, "Only a SELECT"),
        ({"sql": "VACUUM INTO 'copy.db'"}, "Only a SELECT"),
        ({"sql": "PRAGMA query_only = OFF"}, "Only a SELECT"),
        ({"sql": "UPDATE sqlite_master SET sql = ''"}, "may not be modified"),
        ({"sql": "SELECT 1; DROP TABLE sales"}, "one statement"),
        ({"sql": "SELECT :absent"}, ":absent"),
        ({"sql": "SELECT x'00' AS picture"}, "picture holds bytes"),
        ({"sql": "SELECT * FROM sales", "max_rows": 2}, "over 2 rows"),
        ({"sql": ENDLESS + "SELECT hex(zeroblob(50000)) FROM n"}, "over 4 MB"),
        ({"sql": ENDLESS + "SELECT max(i) FROM n", "max_seconds": 0.05}, "over 0.05 s"),
    ],
)
async def test_it_refuses_with_the_cause(query, arguments, cause):
    with pytest.raises(NodeError, match=cause):
        await call(query, **arguments)


def test_a_misspelt_grant_lists_the_built_in_skills(tmp_path, home):
    with pytest.raises(ConfigurationError, match=r"skills\.query\].*query_database"):
        granted(tmp_path, home, "[skills.query]")
