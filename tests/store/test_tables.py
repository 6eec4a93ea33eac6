"""Values that the two databases would treat differently."""

import random

import pytest
from sqlalchemy import select

from reachnet.home import Home
from reachnet.store.audit import HEADS, Head
from reachnet.store.collections import CollectionRow
from reachnet.store.place import stores_on
from reachnet.store.tables import insert_new, table_of, upsert

TABLE = table_of(CollectionRow)
AWKWARD = [
    "",
    "\x00",
    "a\x00b",
    "\x01",
    "\x01\x01",
    "\x01\x02",
    "\x02",
    "a",
    "B",
    "_",
    "é",
    "中",
    "😀",
]
LONG = "".join(random.Random(0).choices([chr(c) for c in range(0x20000, 0x21000)], k=3_000))


async def sorted_texts(database) -> list[tuple[str, str]]:
    rows = [{"id": text, "definition": text} for text in AWKWARD]
    await database.run(lambda db: db.execute(TABLE.insert(), rows).rowcount)
    return await database.run(lambda db: db.execute(select(TABLE).order_by(TABLE.c.id)).all())


async def test_any_text_comes_back_as_it_was_and_in_python_s_order(home, opener):
    assert await sorted_texts(opener(home, TABLE)) == [(text, text) for text in sorted(AWKWARD)]


@pytest.mark.sqlite
async def test_the_database_s_own_collation_changes_no_order(postgres, tmp_path, opener):
    url = postgres.new_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'")

    found = await sorted_texts(opener(Home(tmp_path, url), TABLE))

    assert [text for text, _ in found] == sorted(AWKWARD)


async def test_integers_have_64_bits(home, opener):
    row = {"agent": "a", **Head(2**63 - 1, "", -(2**63))._asdict()}
    database = opener(home, HEADS)
    await database.run(lambda db: db.execute(HEADS.insert(), row).rowcount)

    query = select(HEADS.c.position, HEADS.c.streamed).where(HEADS.c.position > 2**62)
    assert await database.run(lambda db: db.execute(query).all()) == [(2**63 - 1, -(2**63))]


async def test_a_row_is_added_once_or_overwritten(home, opener):
    database = opener(home, TABLE)

    async def put(statement, text):
        row = {"id": "a", "definition": text}
        count = await database.run(lambda db: db.execute(statement, row).rowcount)
        return count, await database.run(lambda db: db.scalars(select(TABLE.c.definition)).all())

    assert await put(insert_new(TABLE), "first") == (1, ["first"])
    assert await put(insert_new(TABLE), "second") == (0, ["first"])
    assert await put(upsert(TABLE), "third") == (1, ["third"])


async def test_names_too_long_for_an_index_are_stored_and_told_apart(runtime):
    hashes = await runtime.sources.put(LONG, {f"{LONG}1": b"one", f"{LONG}2": b"two"})

    assert await runtime.sources.get(LONG, f"{LONG}1", hashes[f"{LONG}1"]) == b"one"
    assert await runtime.sources.versions(LONG, f"{LONG}2") == [b"two"]


def test_agents_with_long_or_odd_names_have_a_store_each(home, make_runtime):
    names = ["订单" * 20 + "甲", "订单" * 20 + "乙", "Desk", 'a "b" 100%s?']
    for name in names:
        make_runtime(name)

    assert {f"agent-{name}" for name in names} <= set(stores_on(home))
