import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from a2a.types import Role, TaskState

from reachnet.a2a.content import Content
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import new_message
from reachnet.audit.verifying import verify
from reachnet.contracts.base import Contract
from reachnet.contracts.memory import Memory
from reachnet.errors import ConfigurationError, InputRequired, ReachError, UsageError
from reachnet.identity.caller import Caller
from reachnet.identity.terms import TokenRequest
from reachnet.memory.store import MemoryStore
from reachnet.nodes.function import FunctionNode
from reachnet.nodes.result import PlannedCall
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from reachnet.upkeep.backups import aftermath, sqlite_copies
from reachnet.upkeep.backups.restoring import restore
from reachnet.upkeep.backups.saving import back_up
from reachnet.upkeep.gate import using_stores
from tests.support.tasks import decided, new_context


def running(home, name: str = "coordinator"):
    return closing(Runtime(name, home, Settings()))


async def go_back(home, archive, **options):
    return await restore(home, archive, "operator", **options)


async def texts(home) -> list[bytes]:
    with running(home) as runtime:
        return sorted(await runtime.sources.versions("c", "a.md"))


@pytest.fixture
async def archive(home, tmp_path):
    """Made between two versions of a source."""
    with running(home) as runtime:
        await runtime.sources.put("c", {"a.md": b"earlier"})
        await runtime.audit.record("goal", "g1")
        await back_up(home, tmp_path / "备份 1.zip")
        await runtime.sources.put("c", {"a.md": b"later"})
        await runtime.audit.record("goal", "g2")
    return tmp_path / "备份 1.zip"


async def test_a_restore_goes_back_and_can_be_undone(home, archive):
    restored = await go_back(home, archive)

    assert archive.stat().st_mode & 0o777 == 0o600
    assert await texts(home) == [b"earlier"]
    assert [(each.records, each.problems) for each in await verify(home)] == [(2, [])]
    await go_back(home, restored.replaced)
    assert await texts(home) == [b"earlier", b"later"]


def repacked(change):
    def alter(path):
        with zipfile.ZipFile(path) as original:
            files = {name: original.read(name) for name in original.namelist()}
        manifest = json.loads(files.pop("manifest.json"))
        change(manifest, files, next(name for name in files if name.startswith("stores/")))
        with zipfile.ZipFile(path, "w") as altered:
            for name, content in (files | {"manifest.json": json.dumps(manifest)}).items():
                altered.writestr(name, content)

    return alter


def move_outside(manifest, files, store):
    manifest["files"]["keys/../../x"], files["keys/../../x"] = (
        manifest["files"][store],
        files[store],
    )


async def test_a_damaged_or_newer_archive_is_refused_and_changes_nothing(home, archive):
    whole, middle = archive.read_bytes(), archive.stat().st_size // 2
    other = "SQLite" if home.database_url else "PostgreSQL"
    faults = [
        ("damaged", lambda path: path.write_bytes(b"")),
        ("damaged", lambda path: path.write_bytes(whole[:middle])),
        (
            "damaged",
            lambda path: path.write_bytes(whole[:middle] + bytes(200) + whole[middle + 200 :]),
        ),
        ("checksum", repacked(lambda _, files, store: files.update({store: files[store][::-1]}))),
        ("damaged", repacked(lambda _, files, store: files.pop(store))),
        ("damaged", repacked(move_outside)),
        ("newer release", repacked(lambda manifest, *_: manifest.update(format=2, files=7))),
        ("newer release", repacked(lambda manifest, *_: manifest.update(release="99.0"))),
        ("newer release", repacked(lambda manifest, *_: manifest["revisions"].append("task_9999"))),
        ("REACH_DATABASE_URL", repacked(lambda manifest, *_: manifest.update(database=other))),
        ("Cannot read", lambda path: path.unlink()),
    ]
    for cause, damage in faults:
        archive.write_bytes(whole)
        damage(archive)
        with pytest.raises(ReachError, match=cause):
            await go_back(home, archive)

    assert await texts(home) == [b"earlier", b"later"]
    assert not (home.root / "replaced").exists()


async def test_nothing_starts_after_a_restore_that_was_cut_short(home, archive, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(aftermath, "settle", lambda *_: 1 / 0)
        await go_back(home, archive)

    with pytest.raises(ConfigurationError, match="reach restore"), using_stores(home):
        pass
    await go_back(home, archive)
    with using_stores(home):
        assert await texts(home) == [b"earlier"]


@pytest.mark.sqlite
async def test_a_damaged_store_is_replaced_and_kept_as_it_was(home, archive):
    home.database("sources").write_bytes(b"rubbish" * 1000)

    restored = await go_back(home, archive)

    assert (restored.replaced / "data/sources.db").read_bytes().startswith(b"rubbish")
    assert await texts(home) == [b"earlier"]


@pytest.mark.sqlite
def test_all_stores_are_copied_as_of_one_instant(home, tmp_path):
    def connect(folder, name):
        return sqlite3.connect(folder / f"{name}.db", isolation_level=None, check_same_thread=False)

    stores, stop = [connect(home.folder("data"), name) for name in "ab"], threading.Event()
    for store in stores:
        store.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (n); INSERT INTO t VALUES (0)")

    def write():
        while not stop.wait(0.0002):
            for store in stores:
                store.execute("UPDATE t SET n = n + 1")

    (writer := threading.Thread(target=write)).start()
    try:
        for _ in range(10):
            sqlite_copies.copy_out(home, tmp_path)
            with closing(connect(tmp_path, "a")) as a, closing(connect(tmp_path, "b")) as b:
                first, second = (each.execute("SELECT n FROM t").fetchone()[0] for each in (a, b))
            assert first - second in (0, 1)
    finally:
        stop.set()
        writer.join()
        for store in stores:
            store.close()


async def standing(home) -> tuple[list[str], list[str]]:
    with running(home) as runtime, closing(MemoryStore(home)) as memories:
        tokens = [each.state for each in await runtime.tokens.entries()]
        return tokens, [each.status for each in await memories.page("li")]


async def test_what_was_revoked_or_forgotten_is_not_put_back_to_use(home, new_home, tmp_path):
    archive, facts = tmp_path / "a.zip", {"tier": "scene", "created": datetime.now(UTC)}
    with running(home) as runtime, closing(MemoryStore(home)) as memories:
        for name in ("m1", "m2"):
            await runtime.tokens.issue(TokenRequest(user="li"))
            await memories.keep("li", [Memory(id=name, text="Lives in 上海.", **facts)])
        await back_up(home, archive)
        await runtime.tokens.revoke((await runtime.tokens.entries())[0])
        await memories.forget("li", ["m1"])
    elsewhere = new_home(tmp_path / "elsewhere")

    await go_back(home, archive)
    assert await standing(home) == (["revoked", "active"], ["active"])
    restored = await go_back(elsewhere, archive)
    assert (restored.tokens_revoked, restored.memories_held, restored.replaced) == (2, 2, None)
    assert await standing(elsewhere) == (["revoked"] * 2, ["pending"] * 2)
    await go_back(elsewhere, archive, as_backed_up=True)
    assert await standing(elsewhere) == (["active"] * 2, ["active"] * 2)


class Nothing(Contract):
    pass


async def put_task(runtime, state=TaskState.TASK_STATE_WORKING) -> str:
    opened = transitions.opened(uuid4().hex, new_message(Content("Go."), Role.ROLE_USER), Caller())
    await TaskStore(runtime.database).save(transitions.moved(opened, state))
    return opened.task.id


@pytest.mark.parametrize("dangerous", [True, False])
async def test_an_effect_that_may_have_followed_the_backup_asks_a_person(home, tmp_path, dangerous):
    sent, call = [], PlannedCall(id="c", node="send", arguments={})

    async def send(*_) -> Nothing:
        sent.append(1)
        return Nothing()

    async def attempt(context):
        with running(home, "worker") as runtime:
            options = {"description": "Sends.", "idempotent": False, "dangerous": dangerous}
            runtime.executor.grant([FunctionNode("send", send, Nothing, Nothing, **options)])
            try:
                await runtime.executor.call(call, context)
            except InputRequired as pause:
                return pause.waiting.approvals[0]

    with running(home, "worker") as runtime:
        context = replace(new_context(), task=await put_task(runtime))
    if dangerous:
        context = decided(context, home, await attempt(context))
    for number in (1, 2):  # The second backup holds the receipt that followed the first restore.
        await back_up(home, tmp_path / f"{number}.zip")
        assert (await attempt(context), len(sent)) == (None, number)
        assert (await go_back(home, tmp_path / f"{number}.zip")).unfinished == [context.task]
        request = await attempt(context)
        assert (bool(request.attempt), len(sent)) == (True, number)
        context = decided(context, home, request)


async def test_a_key_that_was_used_after_the_backup_opens_no_second_task(home, archive):
    with running(home, "worker") as runtime:
        task = await put_task(runtime, TaskState.TASK_STATE_COMPLETED)

    await go_back(home, archive)

    with running(home, "worker") as runtime, pytest.raises(UsageError, match="no longer kept"):
        again = transitions.opened(task, new_message(Content("Hi"), Role.ROLE_USER), Caller())
        await TaskStore(runtime.database).save(again, is_new=True)
