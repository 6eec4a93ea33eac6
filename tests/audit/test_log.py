import asyncio
import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from reachnet.audit.files import chain_files
from reachnet.audit.pruning import prune
from reachnet.audit.reading import UnknownGoal, read_goal
from reachnet.audit.settings import AuditSettings
from reachnet.audit.verifying import verify
from reachnet.errors import RunError
from reachnet.identity.caller import Caller

SMALL = {"file_bytes": 1200}


async def write(runtime, count, goal="goal"):
    for number in range(count):
        runtime.audit.record("call", goal, result=f"第 {number} 条\u2028")
    await runtime.audit.flush()


async def faults(home):
    return [(p.fault, p.first, p.last) for report in await verify(home) for p in report.problems]


def files(home):
    return list(chain_files(home, "tester").values())


def lines(home):
    return [line for path in files(home) for line in path.read_text("utf-8").splitlines()]


def sql(home, *statements):
    with closing(sqlite3.connect(home.database("agent-tester"))) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def rewrite(path, change):
    path.write_text("".join(change(path.read_text("utf-8").splitlines(True))), "utf-8")


@pytest.fixture
async def logged(make_runtime):
    """Twelve records, four to a file."""
    runtime = make_runtime(audit=SMALL)
    await write(runtime, 12)
    assert [int(path.stem) for path in files(runtime.home)] == [1, 5, 9]
    return runtime


async def test_several_writers_and_restarts_make_one_chain_that_anyone_can_check(
    make_runtime, home
):
    writers = [make_runtime(audit=SMALL) for _ in range(3)]
    for _ in range(3):
        await asyncio.gather(*(write(writer, 5) for writer in writers))

    previous = ""
    for position, line in enumerate(lines(home), start=1):
        text = line.rpartition(',"position":')[0] + "}"
        previous = hashlib.sha256((previous + text).encode()).hexdigest()
        record = json.loads(line)
        assert (record["position"], record["hash"]) == (position, previous)
        assert {"agent", "node", "arguments", "result", "time", "goal", "trace"} <= record.keys()
    assert position == 45
    assert await faults(home) == []


async def test_files_follow_by_themselves_and_when_the_process_closes(make_runtime, home):
    runtime = make_runtime()
    await runtime.audit.record("call", "goal")
    while not lines(home):  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    runtime.audit.record("call", "goal")
    runtime.close()

    assert len(lines(home)) == 2


async def test_a_record_that_is_to_be_made_once_is_not_repeated_after_a_restart(make_runtime, home):
    for _ in range(2):
        audit = make_runtime().audit
        for goal in ("one", "one", "other"):
            written = audit.record("ruling", goal, once="first")
        await written

    assert [len(await read_goal(home, goal)) for goal in ("one", "other")] == [1, 1]


SWAP = [
    f"UPDATE audit SET position = {b} WHERE position = {a}" for a, b in ((3, 0), (7, 3), (0, 7))
]
FORGED = "INSERT INTO audit SELECT agent, 13, goal, record, hash FROM audit WHERE position = 2"


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (["UPDATE audit SET record = replace(record, '4 条', '9 条')"], [("edited", 5, 5)]),
        (["UPDATE audit SET goal = 'hidden' WHERE position = 5"], [("edited", 5, 5)]),
        (["UPDATE audit SET hash = 'x' WHERE position = 5"], [("edited", 5, 5)]),
        (["UPDATE audit SET record = 'x' WHERE position = 12"], [("edited", 12, 12)]),
        (["DELETE FROM audit WHERE position = 1"], [("missing", 1, 1)]),
        (["DELETE FROM audit WHERE position IN (5, 6)"], [("missing", 5, 6)]),
        (["DELETE FROM audit WHERE position > 10"], [("truncated", 11, 12)]),
        (["DELETE FROM audit"], [("truncated", 1, 12)]),
        (SWAP, [("reordered", 3, 3), ("reordered", 7, 7)]),
        ([FORGED], [("inserted", 13, 13)]),
        (["DELETE FROM audit_head"], [("unreadable", None, None)]),
        (["DELETE FROM audit", "DELETE FROM audit_head"], [("unreadable", None, None)]),
    ],
)
async def test_a_change_to_the_table_is_named(logged, home, statements, expected):
    sql(home, *statements)
    assert await faults(home) == expected


async def test_an_edit_with_its_hash_made_to_fit_is_named(logged, home):
    (_, previous), (record, _) = sql(
        home, "SELECT record, hash FROM audit WHERE position IN (4, 5)"
    )
    record = record.replace("条", "个")
    fitting = hashlib.sha256((previous + record).encode()).hexdigest()
    sql(home, f"UPDATE audit SET record = '{record}', hash = '{fitting}' WHERE position = 5")

    assert await faults(home) == [("edited", 5, 5)]


@pytest.mark.parametrize(
    ("file", "change", "expected"),
    [
        (1, lambda a: [a[0], a[1].replace("条", "个"), *a[2:]], [("edited", 6, 6)]),
        (1, lambda a: [a[0], a[1][20:], *a[2:]], [("edited", 6, 6)]),
        (1, lambda a: [a[0], a[1].replace('":', '": '), *a[2:]], [("edited", 6, 6)]),
        (1, lambda a: [a[0], *a[2:]], [("missing", 6, 6)]),
        (1, lambda a: [a[0], a[2], a[1], a[3]], [("reordered", 6, 6)]),
        (1, lambda a: [a[0], a[1], a[1], *a[2:]], [("inserted", 6, 6)]),
        (1, lambda a: [a[0], a[1].replace("条", "个"), *a[1:]], [("inserted", 6, 6)]),
        (1, lambda a: [a[0], "{}\n", *a[1:]], [("inserted", None, None)]),
        (2, lambda a: [*a, a[3].replace(":12,", ":13,")], [("inserted", 13, 13)]),
        (2, lambda a: a[:-1], [("truncated", 12, 12)]),
        (2, lambda a: [*a[:-1], a[-1][:50]], [("truncated", 12, 12)]),
    ],
)
async def test_a_change_to_a_file_is_named(logged, home, file, change, expected):
    rewrite(files(home)[file], change)
    assert await faults(home) == expected


@pytest.mark.parametrize(("file", "first"), [(0, 1), (1, 5), (2, 9)])
async def test_a_deleted_file_is_named_however_much_is_written_later(logged, home, file, first):
    files(home)[file].unlink()
    await write(logged, 6)

    assert await faults(home) == [("missing", first, first + 3)]


async def test_a_goal_whose_id_json_escapes_still_verifies(runtime, home):
    await runtime.audit.record("memory", 'a "quoted" \\ id')

    assert await faults(home) == []


async def test_a_write_that_a_crash_tore_is_completed(logged, make_runtime, home):
    whole = lines(home)
    rewrite(files(home)[2], lambda a: [a[0], a[1][:50]])
    sql(home, "UPDATE audit_head SET streamed = 7")
    assert await faults(home) == []

    await make_runtime(audit=SMALL).audit.flush()

    assert lines(home) == whole


async def test_a_log_from_before_there_were_files_is_continued(logged, make_runtime, home):
    sql(home, "DELETE FROM audit_head")
    for path in files(home):
        path.unlink()
    assert await faults(home) == []

    await write(make_runtime(), 1)

    assert (len(lines(home)), await faults(home)) == (13, [])


async def test_pruning_drops_whole_files_and_leaves_a_chain_that_verifies(logged, home):
    seventh = (await read_goal(home, "goal"))[6].time

    assert await prune(home, seventh, AuditSettings()) == {"tester": 4}
    await write(logged, 1)

    assert [record.position for record in await read_goal(home, "goal")] == [*range(5, 13), 14]
    assert (files(home)[0].stem, await faults(home)) == ("000000000005", [])
    sql(home, "DELETE FROM audit WHERE position = 5")
    assert await faults(home) == [("missing", 5, 5)]


@pytest.mark.parametrize("has_files", [True, False])
async def test_everything_can_be_pruned_under_a_running_writer(make_runtime, home, has_files):
    runtime = make_runtime(audit={"files": has_files})
    await write(runtime, 3)

    await prune(home, datetime.now(UTC), runtime.settings.audit)
    await write(runtime, 1)

    assert [json.loads(line)["position"] for line in lines(home)] == [4, 5] * has_files
    assert (len(await read_goal(home, "goal")), await faults(home)) == (1, [])


async def test_a_deletion_cannot_pass_for_pruning_or_be_pruned_away(logged, home):
    anchor = "pruned = 4, pruned_hash = (SELECT hash FROM audit WHERE position = 4)"
    sql(home, f"UPDATE audit_head SET {anchor}", "DELETE FROM audit WHERE position < 5")

    assert await faults(home) == [("missing", 1, 4)]
    with pytest.raises(RunError, match="records 1 to 4 are missing"):
        await prune(home, datetime.now(UTC) + timedelta(days=1), AuditSettings())


async def test_only_its_user_and_an_admin_read_a_goal(runtime, home):
    runtime.audit.record("token_created", "tokens", user="li")
    runtime.audit.record("goal", "g", task="g", user="li", request="Why?")
    await runtime.audit.record("decision", "g", user="wang")

    for caller in (Caller(), Caller(user="li"), Caller(user="root", scopes=["admin"])):
        assert [each.request for each in await read_goal(home, "g", caller)] == ["Why?", "Why?"]
    for goal, user in (("g", "wang"), ("tokens", "li"), ("none", "li")):
        with pytest.raises(UnknownGoal):
            await read_goal(home, goal, Caller(user=user, scopes=["submit"]))
