"""Forgetting reaches what workers hold, whether or not they run."""

import json
import time
from uuid import uuid4

import pytest
from a2a.types import Role, Task, TaskState

from reachnet.a2a.content import Content
from reachnet.a2a.serving.store import StoredTask, TaskStore
from reachnet.a2a.tasks import new_message
from reachnet.contracts import memory
from reachnet.contracts.action import ActionRequest, Scene, Subject
from reachnet.identity.caller import Caller
from reachnet.memory.copies import erase_copies, erase_copies_for
from reachnet_agents.worker.conversations import Conversations

ORDER, OTHER = "ORD-2024-0815", "ORD-2024-8899"


def scene_on(order):
    subject = Subject(identifiers={"order_id": json.dumps(order)})
    return Scene(id=uuid4().hex, at=time.time(), subjects=[subject])


def memory_of(scene):
    kept = memory.Scene(request="", learned=[scene])
    return memory.Memory(id=scene.id, tier="scene", text="", scene=kept)


class Desk:
    def __init__(self, runtime):
        self.home = runtime.home
        self.tasks = TaskStore(runtime.database)
        self.conversations = Conversations(runtime.database, 10)

    async def shown(self, scene, user="ann", state=TaskState.TASK_STATE_COMPLETED, version=0):
        content = Content.of(ActionRequest(recalled=[scene]), "refund it")
        task = Task(
            id=scene.id + user, context_id="goal", history=[new_message(content, Role.ROLE_USER)]
        )
        task.status.state = state
        await self.tasks.save(StoredTask(task, Caller(user=user), version=version))

    async def recalled(self, scene, user="ann"):
        stored = await self.tasks.load(scene.id + user, user)
        content = Content.from_parts(stored.task.history[0].parts)
        assert content.text == "refund it"
        return content.read(ActionRequest).recalled


@pytest.fixture
def desk(make_runtime):
    return Desk(make_runtime("desk"))


async def test_a_forgotten_scene_leaves_no_trace_in_a_workers_store(desk):
    gone, kept = scene_on(ORDER), scene_on(OTHER)
    await desk.shown(gone)
    await desk.shown(kept)
    await desk.conversations.keep("ann", "chat", scene_on(ORDER))
    assert await erase_copies(desk.home, "ann", [memory_of(gone)]) == set()
    assert (await desk.recalled(gone), await desk.recalled(kept)) == ([], [kept])
    assert await desk.conversations.scenes("ann", "chat", "") == []
    files = (desk.home.root / "data").glob("agent-desk.db*")
    assert not any(ORDER.encode() in file.read_bytes() for file in files)


async def test_direct_calls_on_other_things_go_only_with_everything(desk):
    scene = scene_on(OTHER)
    for user in ("ann", "bo"):
        await desk.shown(scene, user)
        await desk.conversations.keep(user, "chat", scene_on(OTHER))
    await erase_copies(desk.home, "ann", [memory_of(scene_on(ORDER))])
    assert await desk.conversations.scenes("ann", "chat", "")
    await erase_copies(desk.home, "ann", None)
    assert not await desk.conversations.scenes("ann", "chat", "")
    assert not await desk.recalled(scene)
    assert await desk.conversations.scenes("bo", "chat", "")
    assert await desk.recalled(scene, "bo")


async def test_a_task_that_waits_keeps_its_copy_until_it_ends(desk):
    scene = scene_on(ORDER)
    await desk.shown(scene, state=TaskState.TASK_STATE_INPUT_REQUIRED)
    assert await erase_copies(desk.home, "ann", None) == {"goal"}
    assert await erase_copies_for(desk.home, ["goal"]) == {"goal"}
    assert await desk.recalled(scene)
    await desk.shown(scene, version=1)
    assert await erase_copies_for(desk.home, ["goal"]) == set()
    assert not await desk.recalled(scene)
