import asyncio

import pytest
from a2a.types import CancelTaskRequest, GetTaskRequest
from a2a.utils import errors as wire
from pydantic import BaseModel

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import result_of, state_name, status_of
from reachnet.errors import NodeError, StoreUnavailable
from reachnet.nodes.function import FunctionNode
from tests.support.pushing import until
from tests.support.serving import Scripted, saying, send, served


class Parcel(BaseModel):
    name: str


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr("reachnet.a2a.serving.server.DRAIN_SECONDS", 0.05)
    monkeypatch.setattr("reachnet.a2a.serving.adoption.RETRY_SECONDS", 0.01)


async def test_a_task_outlives_an_outage_with_nobody_asking_after_it(runtime):
    runs = []

    async def handle(assignment):
        runs.append(assignment)
        if len(runs) < 3:
            raise StoreUnavailable("The store is away.")
        return Content("Done.")

    async with served(Scripted(runtime, handle)) as server:
        client = await server.client()
        await send(client, saying("Hello", key="k", wait=False))
        await until(lambda: len(runs) == 3)

        assert result_of(await send(client, saying("Hello", key="k"))).text == "Done."


async def test_an_outage_that_does_not_pass_fails_the_task_by_its_cause(runtime, monkeypatch):
    monkeypatch.setattr("reachnet.a2a.serving.runs.MAX_RESTARTS", 1)

    async def handle(_):
        raise StoreUnavailable("The disk is full.")

    async with served(Scripted(runtime, handle)) as server:
        client = await server.client()
        with pytest.raises(wire.InternalError, match="disk is full"):
            await send(client, saying("Hello", key="k"))
        task = await send(client, saying("Hello", key="k"))

    assert (state_name(task), status_of(task).text) == ("failed", "The disk is full.")


async def test_a_cancellation_that_was_cut_short_is_finished_at_the_next_start_only(make_runtime):
    wound_up = []

    class Asker(Scripted):
        async def cancel(self, task, user):
            wound_up.append(task)
            if len(wound_up) == 1:
                raise StoreUnavailable("The store is away.")

    async def ask(assignment):
        return Content(assignment.context.ask("place", "Where?"))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reachnet.a2a.serving.adoption.Adoption.keep_adopting", _never)
        async with served(Asker(make_runtime(), ask)) as server:
            client = await server.client()
            task = await send(client, saying("Hello"))
            await client.cancel_task(CancelTaskRequest(id=task.id))
    for _ in range(2):
        async with served(Asker(make_runtime(), ask)) as server:
            await (await server.client()).get_task(GetTaskRequest(id=task.id))

    assert wound_up == [task.id] * 2


async def test_a_cancellation_is_repeated_to_an_agent_that_missed_it_up_to_a_bound(
    runtime, monkeypatch, caplog
):
    monkeypatch.setattr("reachnet.a2a.serving.adoption.MAX_REMINDERS", 3)
    told = []

    class Delegator(Scripted):
        async def cancel(self, task, user):
            told.append(task)
            raise NodeError("unavailable", "The worker is not answering.")

    async with served(Delegator(runtime, _never)) as server:
        client = await server.client()
        task = await send(client, saying("Hello", wait=False))
        assert state_name(await client.cancel_task(CancelTaskRequest(id=task.id))) == "canceled"
        await until(lambda: "Gave up" in caplog.text)

    assert told == [task.id] * 3


async def _never(_):
    await asyncio.Event().wait()


async def test_stopping_finishes_the_effect_under_way_and_leaves_the_next_for_later(make_runtime):
    sent, begun = [], asyncio.Event()

    async def post(parcel: Parcel, call) -> Parcel:
        begun.set()
        await asyncio.sleep(0.6 if parcel.name == "slow" else 0)
        sent.append(parcel.name)
        return parcel

    def courier():
        runtime = make_runtime()
        node = FunctionNode("post", post, Parcel, Parcel, description="Posts a parcel.")
        runtime.executor.grant([node])

        async def handle(assignment):
            for name in ("slow", "next"):
                await runtime.executor.invoke(node, Parcel(name=name), assignment.context, name)
            return Content("Posted.")

        return Scripted(runtime, handle)

    async with served(courier()) as server:
        await send(await server.client(), saying("Post", key="k", wait=False))
        await begun.wait()
    assert sent == ["slow"]
    async with served(courier()) as server:
        task = await send(await server.client(), saying("Post", key="k"))

    assert (state_name(task), sent) == ("completed", ["slow", "next"])


async def test_large_tasks_are_refused_by_their_bytes_while_small_ones_go_on(make_runtime):
    released = asyncio.Event()

    async def handle(assignment):
        if len(assignment.content.text) > 100:
            await released.wait()
        return Content("Done.")

    large = "x" * 200_000
    async with served(Scripted(make_runtime(limits={"held_bytes": 500_000}), handle)) as server:
        client = await server.client()
        for key in "ab":
            await send(client, saying(large, key=key, wait=False))
        with pytest.raises(wire.A2AError, match="429"):
            await send(client, saying(large, wait=False))
        assert state_name(await send(client, saying("Small"))) == "completed"

        released.set()
        await send(client, saying(large, key="a"))
        assert state_name(await send(client, saying(large))) == "completed"


async def test_bodies_that_are_still_arriving_count_and_are_freed_when_they_break_off(make_runtime):
    async def handle(_):
        return Content("Done.")

    limits = {"held_bytes": 300_000, "body_bytes": 300_000}
    async with served(Scripted(make_runtime(limits=limits), handle)) as server:

        async def dawdle():
            yield b" " * 250_000
            await asyncio.Event().wait()

        async def until_status(wanted):
            while True:
                reply = await server.http.post("/", content=b" " * 100_000)
                if reply.status_code == wanted:
                    return reply

        slow = asyncio.create_task(server.http.post("/", content=dawdle()))
        await asyncio.sleep(0.2)
        refused = await asyncio.wait_for(until_status(429), 30)
        slow.cancel()
        await asyncio.wait_for(until_status(200), 30)

    assert refused.headers["Retry-After"] == "1"
    assert "limits.held_bytes" in refused.text
