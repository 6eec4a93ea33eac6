import asyncio
import os
import shutil
import time
from uuid import uuid4

import pytest
from a2a.types import Role, TaskState
from sqlalchemy import update

from reachnet.a2a.content import Content, File
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import new_message
from reachnet.contracts.collection import Collection
from reachnet.contracts.inventory import Entry, Inventory
from reachnet.identity.caller import Caller, Grant
from reachnet.nodes.pockets import Pocket
from reachnet.search.folder_index import FolderIndex
from reachnet.settings import Limits, Settings
from reachnet.upkeep.retention import schedule, sources, tasks
from reachnet.upkeep.retention.caches import Removed, expire_caches
from reachnet.upkeep.retention.pruning import Pruned, prune_stores
from reachnet.upkeep.retention.space import size_of
from reachnet.upkeep.stores import opened
from tests.support.serving import Scripted, served

DAY = 86_400
DONE, PAUSED = TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_INPUT_REQUIRED


@pytest.fixture
def goals(make_runtime):
    return make_runtime("coordinator")


async def put_task(runtime, days, state=DONE, content="Go.", goal="", context="") -> str:
    caller = Caller(grant=Grant(goal=goal, budget=Limits().budget)) if goal else Caller()
    content = Content(content) if isinstance(content, str) else content
    message = new_message(content, Role.ROLE_USER, context=context or goal)
    stored = transitions.moved(transitions.opened(uuid4().hex, message, caller), state)
    stored.task.status.timestamp.FromSeconds(int(time.time() - days * DAY))
    await TaskStore(runtime.database).save(stored)
    return stored.task.id


async def kept(runtime, *ids: str) -> list[bool]:
    return [bool(await TaskStore(runtime.database).load(each, "operator")) for each in ids]


async def prune(home, preview=False, **retention) -> Pruned:
    return await prune_stores(home, Settings(retention=retention), preview=preview)


async def test_by_default_no_goal_or_direct_call_goes_however_old(home, goals, make_runtime):
    research = make_runtime("research")
    goal, call = await put_task(goals, 5_000), await put_task(research, 5_000)
    old, new = await put_task(research, 31, goal=goal), await put_task(research, 29, goal="other")
    await research.pockets.keep(call, "c", Pocket(1))
    await goals.sources.put("published:operator", {"report.md": b"A report."})

    assert await prune(home, source_days=0) == Pruned(tasks=1, pockets=1)

    assert await kept(goals, goal) + await kept(research, call, old, new) == [1, 1, 0, 1]
    assert await research.pockets.of_task(call) == {}


async def test_all_that_an_unfinished_goal_needs_stays(home, goals, make_runtime):
    research, files = make_runtime("research"), [File("a.md", b"Attached.")]
    hashes = await goals.sources.put("c", {"q.md": b"Quoted.", "a.md": b"Attached.", "x": b"x"})
    with_files = await put_task(goals, 99, content=Content("Go.", files=files))
    followed = await put_task(goals, 98, content=f"attached_to: {with_files}")
    earlier_turn, unrelated = await put_task(goals, 97, context="talk"), await put_task(goals, 97)
    waiting = await put_task(goals, 90, PAUSED, f"follows: {followed}", context="talk")
    subtask = await put_task(research, 90, content=hashes["q.md"], goal=waiting)
    await goals.pockets.keep(waiting, "c", Pocket(1))
    nothing = {"goal_days": 0, "working_days": 0, "source_days": 0}

    preview = await prune(home, preview=True, **nothing)
    assert await kept(goals, unrelated) == [True]
    assert await prune(home, **nothing) == preview == Pruned(goals=1, sources=1)

    assert await kept(goals, with_files, followed, earlier_turn, waiting, unrelated) == [
        1,
        1,
        1,
        1,
        0,
    ]
    assert await kept(research, subtask) == [True]
    assert await goals.pockets.of_task(waiting)
    assert [bool(await goals.sources.get("c", *each)) for each in hashes.items()] == [1, 1, 0]


async def test_a_manifest_keeps_its_sources_until_it_goes_itself(home, goals):
    [cited] = (await goals.sources.put("c", {"a.md": b"Cited."})).values()
    await goals.sources.put("published:li", {"m.manifest.json": f'"{cited}"'.encode()})

    assert await prune(home, source_days=0, goal_days=1) == Pruned()
    assert await prune(home, source_days=0, goal_days=0) == Pruned(sources=2)


async def test_sent_files_stay_while_a_kept_goal_names_their_collection(home, goals):
    for name in ("sent:1", "sent:2"):
        [stored] = (await goals.sources.put(name, {"a.md": name.encode()})).values()
        listed = Inventory(entries={"a.md": Entry(hash=stored)})
        await goals.collections.inventories.change(name, lambda _, listed=listed: listed)
    await put_task(goals, 1, content="Read sent:1")

    assert await prune(home, source_days=0) == Pruned(sources=1)
    assert await goals.sources.versions("sent:1", "a.md")


async def test_what_a_running_task_may_have_read_stays(home, goals):
    await put_task(goals, 0.001, TaskState.TASK_STATE_WORKING)
    await goals.sources.put("c", {"a.md": b"Just read."})

    assert await prune(home, source_days=0) == Pruned()


async def test_a_follow_up_that_arrives_during_a_pass_keeps_its_goal(home, goals, monkeypatch):
    old, read = await put_task(goals, 9), tasks.contents_of

    async def racing(*arguments, **options):
        async for each in read(*arguments, **options):
            yield each
        await put_task(goals, 0, PAUSED, f"follows: {old}")

    monkeypatch.setattr(tasks, "contents_of", racing)

    assert await prune(home, goal_days=1) == Pruned()


async def test_a_source_that_is_read_again_during_a_pass_stays(home, goals):
    contents = {"put.md": b"Put.", "held.md": b"Held.", "left.md": b"Left."}
    hashes, now = await goals.sources.put("c", contents), time.time()

    async def racing():
        await goals.sources.put("c", {"put.md": b"Put."})
        assert not await goals.holds.keep("index", "1", "c", {"held.md": hashes["held.md"]})
        yield b""

    async with opened(home, "sources", sources.TABLES) as store:
        await sources.expire_sources(store, sources.Ages(now, now, now), racing(), preview=False)

    assert [bool(await goals.sources.get("c", *each)) for each in hashes.items()] == [1, 1, 0]


async def test_an_expired_key_is_refused_and_runs_nothing(home, runtime, monkeypatch):
    monkeypatch.setenv("REACH_TOKEN", "a-token")
    runs = []

    async def handle(assignment):
        runs.append(assignment.content.text)
        return Content("Sent.")

    message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "Pay."}]}
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
    headers = {"A2A-Version": "1.0", "Idempotency-Key": "invoice-7"}
    async with served(Scripted(runtime, handle)) as agent:
        assert "COMPLETED" in (await agent.http.post("/", json=call, headers=headers)).text
        assert await prune(home, goal_days=0) == Pruned(tasks=1)
        again = (await agent.http.post("/", json=call, headers=headers)).json()

    assert "no longer kept" in again["error"]["message"]
    assert runs == ["Pay."]


@pytest.fixture
def indexed(goals, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("Leave is 25 days.")
    return FolderIndex(goals, "c", Collection(paths=[tmp_path / "docs"]))


async def test_an_index_holds_its_sources_and_stores_them_again_once_they_are_gone(
    home, goals, indexed, tmp_path
):
    await indexed.refresh()
    (tmp_path / "docs/a.md").write_text("年假为 30 天。", "utf-8")
    await indexed.refresh()

    assert await prune(home, source_days=0) == Pruned(sources=1)
    assert await goals.sources.versions("c", "a.md") == ["年假为 30 天。".encode()]
    assert await prune(home, source_days=0, cache_days=0) == Pruned(sources=1)
    [hit] = (await indexed.refresh())[0].openings(9)
    assert await goals.sources.get("c", "a.md", hit.hash)


async def test_an_index_and_its_vectors_go_a_day_after_its_folder(home, indexed, tmp_path):
    import numpy

    from reachnet.search.vectors import VectorFile

    [key] = (await indexed.refresh())[0].keys
    [folder] = [each for each in home.folder("indexes").iterdir() if each.is_dir()]
    vectors, long_ago = VectorFile(folder.parent), time.time() - 90 * DAY
    vectors.write({each: numpy.ones(384, "float32") for each in (key, key + 1)})
    os.utime(folder, (time.time() - 2 * DAY,) * 2)

    assert expire_caches(home, long_ago, preview=False) == Removed(0, 1)
    shutil.rmtree(tmp_path / "docs")
    assert expire_caches(home, long_ago, preview=True) == Removed(1, 1)
    assert expire_caches(home, long_ago, preview=False) == Removed(1, 1)
    assert (folder.exists(), vectors.read([key])) == (False, {})


@pytest.mark.parametrize("quick_bytes", [0, 2**25], ids=["a large store", "a small store"])
async def test_the_space_comes_back(home, goals, monkeypatch, quick_bytes):
    monkeypatch.setattr("reachnet.upkeep.retention.space._QUICK_BYTES", quick_bytes)
    await goals.sources.put("c", {f"{number}.md": os.urandom(2**19) for number in range(12)})
    before = size_of(home, "sources")

    await prune(home, source_days=0)

    assert size_of(home, "sources") < before / 5


async def test_one_of_two_replicas_prunes_when_it_is_due(goals, make_runtime):
    replicas = [make_runtime("coordinator", retention={"goal_days": 1}) for _ in range(2)]
    old = await put_task(goals, 2)
    assert not await schedule.prune_stores_if_due(replicas[0])
    await goals.database.run(lambda db: db.execute(update(schedule.TURNS).values(due=0)).rowcount)

    turns = await asyncio.gather(*map(schedule.prune_stores_if_due, replicas))

    assert (sorted(turns), await kept(goals, old)) == ([False, True], [False])
    assert not await schedule.prune_stores_if_due(replicas[1])
