import asyncio

import pytest
from a2a.types import CancelTaskRequest, GetTaskRequest, SubscribeToTaskRequest, TaskState
from a2a.utils import errors as wire

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import result_of, state_name, status_of
from reachnet.replicas import roll
from tests.support.pushing import until
from tests.support.serving import Scripted, saying, send, served


class Clerk(Scripted):
    """Signs its replies, once it is released."""

    def __init__(self, runtime, name, held=False):
        super().__init__(runtime, self._sign)
        self.name, self.runs, self.stopped, self.cancelled = name, 0, 0, []
        self.released = asyncio.Event()
        if not held:
            self.released.set()

    async def _sign(self, assignment):
        self.runs += 1
        if assignment.content.text == "Ask":
            return Content(f"{assignment.context.ask('place', 'Where?')} by {self.name}")
        assignment.progress(Content(f"{self.name} is thinking."))
        try:
            await self.released.wait()
        except asyncio.CancelledError:
            self.stopped += 1
            raise
        return Content(f"By {self.name}")

    async def cancel(self, task, user):
        self.cancelled.append(task)


async def test_another_replica_streams_a_tasks_progress_and_result(make_replica):
    owner, other = Clerk(make_replica(), "A", held=True), Clerk(make_replica(), "B")
    async with served(owner) as a, served(other) as b:
        task = await send(await a.client(), saying("Hello", wait=False))
        events = (await b.client(streaming=True)).subscribe(SubscribeToTaskRequest(id=task.id))
        async for event in events:
            if "A is thinking." in str(event):
                break
        fetched = await (await b.client()).get_task(GetTaskRequest(id=task.id))
        owner.released.set()
        artifact, ending = [event async for event in events]

    assert (state_name(fetched), status_of(fetched).text) == ("working", "A is thinking.")
    assert artifact.artifact_update.artifact.parts[0].text == "By A"
    assert ending.status_update.status.state == TaskState.TASK_STATE_COMPLETED
    assert other.runs == 0


async def test_another_replica_cancels_a_task_and_its_handler_stops(make_replica):
    owner, other = Clerk(make_replica(), "A", held=True), Clerk(make_replica(), "B")
    async with served(owner) as a, served(other) as b:
        waiting = asyncio.create_task(send(await a.client(), saying("Hello", key="k")))
        await until(lambda: owner.runs)
        task = await send(await b.client(), saying("Hello", key="k", wait=False))
        await (await b.client()).cancel_task(CancelTaskRequest(id=task.id))

        assert state_name(await waiting) == "canceled"
        await until(lambda: owner.stopped and owner.cancelled)
        assert task.id in other.cancelled


async def test_of_two_answers_at_two_replicas_one_counts_and_a_follower_hears_it(make_replica):
    clerks = [Clerk(make_replica(), name) for name in "ABC"]
    async with served(clerks[0]) as a, served(clerks[1]) as b, served(clerks[2]) as c:
        asked = await send(await a.client(), saying("Ask"))
        events = (await c.client(streaming=True)).subscribe(SubscribeToTaskRequest(id=asked.id))
        await anext(events)
        clients = {"Paris": await a.client(), "北京": await b.client()}
        answers = (send(client, saying(text, task=asked.id)) for text, client in clients.items())
        outcomes = await asyncio.gather(*answers, return_exceptions=True)
        *_, ending = [event async for event in events]

    [refused] = [each for each in outcomes if isinstance(each, Exception)]
    outcomes.remove(refused)
    assert isinstance(refused, wire.UnsupportedOperationError)
    assert result_of(outcomes[0]).text in ("Paris by A", "北京 by B")
    assert ending.status_update.status.state == TaskState.TASK_STATE_COMPLETED
    assert sum(clerk.runs for clerk in clerks) == 2


async def test_a_key_sent_to_two_replicas_at_once_makes_one_task(make_replica):
    one, other = Clerk(make_replica(), "A"), Clerk(make_replica(), "B")
    async with served(one) as a, served(other) as b:
        clients = [await a.client(), await b.client()]
        sent = (send(client, saying("Hi", key=str(n))) for n in range(20) for client in clients)
        tasks = await asyncio.gather(*sent)

    assert tasks[::2] == tasks[1::2]
    assert one.runs + other.runs == len({task.id for task in tasks}) == 20


async def test_a_replica_that_stops_hands_over_its_tasks_without_waiting_out_its_lease(
    make_replica,
):
    async with served(Clerk(make_replica(limits={"lease_seconds": 3600}), "A", held=True)) as a:
        await send(await a.client(), saying("Hello", key="k", wait=False))
    async with served(Clerk(make_replica(), "B")) as b:
        task = await send(await b.client(), saying("Hello", key="k"))

    assert result_of(task).text == "By B"


async def test_a_silent_replicas_task_is_adopted_and_its_late_result_is_refused(make_replica):
    zombie = Clerk(make_replica(limits={"lease_seconds": 1}), "A", held=True)
    heir = Clerk(make_replica(), "B", held=True)
    async with served(zombie) as a, served(heir) as b:
        # As a suspended machine: it sends no heartbeat, and its clock stands still.
        lease = zombie.runtime.lease
        lease._beating.cancel()
        lease._lapsing.cancel()
        lease._until = float("inf")
        waiting = asyncio.create_task(send(await a.client(), saying("Hello", key="k")))
        await until(lambda: heir.runs)
        zombie.released.set()
        await asyncio.sleep(0.3)
        heir.released.set()
        task = await send(await b.client(), saying("Hello", key="k"))
        await asyncio.gather(waiting, return_exceptions=True)

        assert not await heir.runtime.database.run(lambda db: roll.is_enrolled(db, lease.id))
    assert result_of(task).text == "By B"


async def test_a_caller_keeps_waiting_through_its_replicas_lapse(make_replica):
    clerk = Clerk(make_replica(), "A", held=True)
    async with served(clerk) as server:
        waiting = asyncio.create_task(send(await server.client(), saying("Hello")))
        await until(lambda: clerk.runs)
        await clerk.runtime.database.run(lambda db: roll.leave(db, clerk.runtime.lease.process))
        await until(lambda: clerk.runs == 2)
        clerk.released.set()

        assert (result_of(await waiting).text, clerk.stopped) == ("By A", 1)


@pytest.mark.parametrize("room", [1, 3])
async def test_orphans_are_adopted_only_as_there_is_room(make_replica, room):
    async with served(Clerk(make_replica(), "A", held=True)) as a:
        for key in "abc":
            await send(await a.client(), saying("Hello", key=key, wait=False))
    heir = Clerk(make_replica(limits={"active_tasks": room}), "B", held=True)
    async with served(heir):
        await asyncio.sleep(0.2)
        assert heir.runs == room
        heir.released.set()
        await until(lambda: heir.runs == 3)
