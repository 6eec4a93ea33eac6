import asyncio
import json
import sqlite3
from contextlib import aclosing, closing

import pytest
from a2a.types import (
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    SubscribeToTaskRequest,
    Task,
    TaskState,
)
from a2a.utils import errors as wire

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import result_of, state_name, status_of, waiting_of
from reachnet.errors import UsageError
from tests.support.serving import Scripted, saying, send, served


class Echo:
    """Echoes, once it is released."""

    def __init__(self, held: bool = False) -> None:
        self.runs = 0
        self.reached, self.released = asyncio.Event(), asyncio.Event()
        if not held:
            self.released.set()

    async def __call__(self, assignment):
        self.runs += 1
        assignment.progress(Content("Thinking."))
        self.reached.set()
        await self.released.wait()
        return Content(assignment.content.text, assignment.content.data)


@pytest.fixture(autouse=True)
def _short_drain(monkeypatch):
    monkeypatch.setattr("reachnet.a2a.serving.server.DRAIN_SECONDS", 0.05)


def rpc(message: dict, method: str = "SendMessage") -> dict:
    message = {"messageId": "m", "role": "ROLE_USER", **message}
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message}}


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_a_task_is_sent_followed_fetched_and_listed(runtime, binding):
    echo = Echo(held=True)
    async with served(Scripted(runtime, echo)) as server:
        task = await send(await server.client(binding), saying("你好", wait=False))
        client = await server.client(binding, streaming=True)
        events = client.subscribe(SubscribeToTaskRequest(id=task.id))
        snapshot = (await anext(events)).task
        echo.released.set()
        artifact, ending = [event async for event in events]
        fetched = await client.get_task(GetTaskRequest(id=task.id))
        listed = await client.list_tasks(ListTasksRequest())

    assert (state_name(snapshot), status_of(snapshot).text) == ("working", "Thinking.")
    assert artifact.artifact_update.artifact.parts[0].text == "你好"
    assert ending.status_update.status.state == TaskState.TASK_STATE_COMPLETED
    assert result_of(fetched).text == "你好"
    assert [(item.id, list(item.artifacts)) for item in listed.tasks] == [(task.id, [])]


async def test_a_client_of_the_previous_protocol_version_is_served(runtime):
    message = {"role": "user", "parts": [{"kind": "text", "text": "Hello"}]}
    async with served(Scripted(runtime, Echo())) as server:
        del server.http.headers["A2A-Version"]
        reply = await server.http.post("/", json=rpc(message, "message/send"))

    assert reply.json()["result"]["artifacts"][0]["parts"][0]["text"] == "Hello"


async def test_listing_pages_through_every_task_once(runtime):
    async with served(Scripted(runtime, Echo())) as server:
        client = await server.client()
        sent = [(await send(client, saying(str(number)))).id for number in range(5)]
        first = await client.list_tasks(ListTasksRequest(page_size=3))
        second = await client.list_tasks(ListTasksRequest(page_token=first.next_page_token))
        with pytest.raises(wire.InvalidParamsError, match="page token"):
            await client.list_tasks(ListTasksRequest(page_token="made-up"))

    assert [task.id for task in (*first.tasks, *second.tasks)] == sent[::-1]
    assert (first.total_size, second.next_page_token) == (5, "")


async def test_cancelling_stops_the_handler_and_is_final(runtime):
    echo = Echo(held=True)
    async with served(Scripted(runtime, echo)) as server:
        client = await server.client()
        task = await send(client, saying("Hello", wait=False))
        await client.cancel_task(CancelTaskRequest(id=task.id))
        echo.released.set()

        with pytest.raises(wire.TaskNotCancelableError):
            await client.cancel_task(CancelTaskRequest(id=task.id))
        assert state_name(await client.get_task(GetTaskRequest(id=task.id))) == "canceled"


async def test_a_task_finishes_when_its_caller_drops_the_stream(runtime):
    echo = Echo(held=True)
    async with served(Scripted(runtime, echo)) as server:
        body = rpc({"parts": [{"text": "Hello"}]}, "SendStreamingMessage")
        async with (
            server.http.stream("POST", "/", json=body) as stream,
            aclosing(stream.aiter_lines()) as lines,
        ):
            task_id = json.loads((await anext(lines)).removeprefix("data:"))["result"]["task"]["id"]
        await asyncio.sleep(0.1)
        echo.released.set()
        await asyncio.sleep(0.1)
        task = await (await server.client()).get_task(GetTaskRequest(id=task_id))

    assert (state_name(task), result_of(task).text, echo.runs) == ("completed", "Hello", 1)


async def test_an_idempotency_key_makes_one_task_even_across_a_restart(make_runtime):
    echo = Echo()
    async with served(Scripted(make_runtime(), echo)) as server:
        client = await server.client()
        tasks = await asyncio.gather(*(send(client, saying("Hi", key="k")) for _ in range(5)))
    async with served(Scripted(make_runtime(), echo)) as server:
        client = await server.client()
        server.http.headers["Idempotency-Key"] = "k"
        tasks.append(await send(client, saying("Hi")))
        with pytest.raises(wire.InvalidParamsError, match="another message"):
            await send(client, saying("Something else"))

    assert len({task.id for task in tasks}) == echo.runs == 1


async def test_a_repeated_message_id_alone_makes_two_tasks(runtime):
    async with served(Scripted(runtime, Echo())) as server:
        client = await server.client()
        assert (await send(client, saying("Hi"))).id != (await send(client, saying("Hi"))).id


async def test_a_working_task_is_resumed_after_a_restart(make_runtime):
    async with served(Scripted(make_runtime(), Echo(held=True))) as server:
        task = await send(await server.client(), saying("Hello", wait=False))
    echo = Echo()
    async with served(Scripted(make_runtime(), echo)) as server:
        await echo.reached.wait()
        task = await (await server.client()).get_task(GetTaskRequest(id=task.id))

    assert result_of(task).text == "Hello"


async def test_a_task_that_is_interrupted_again_and_again_fails(make_runtime, monkeypatch):
    monkeypatch.setattr("reachnet.a2a.serving.runs.MAX_RESTARTS", 1)
    for _ in range(3):
        async with served(Scripted(make_runtime(), Echo(held=True))) as server:
            task = await send(await server.client(), saying("Hello", key="k", wait=False))

    assert state_name(task) == "failed"


async def test_a_question_survives_a_restart_and_is_answered_on_the_same_task(make_runtime):
    async def greet(assignment):
        return Content(f"Hello, {assignment.context.ask('place', 'Where?')}.")

    async with served(Scripted(make_runtime(), greet)) as server:
        asked = await send(await server.client(), saying("Greet"))
    async with served(Scripted(make_runtime(), greet)) as server:
        client = await server.client()
        with pytest.raises(wire.InvalidParamsError, match="empty"):
            await send(client, saying(" ", task=asked.id))
        done = await send(client, saying("world", task=asked.id))

    assert (state_name(asked), status_of(asked).text) == ("input_required", "Where?")
    assert (done.id, result_of(done).text) == (asked.id, "Hello, world.")


async def test_a_task_needs_authorization_until_it_has_it_whatever_the_replies_say(make_runtime):
    credentials = []

    async def read_calendar(assignment):
        if not credentials:
            assignment.require_authorization("Sign in to the calendar.")
        return Content("Free all day.")

    async with served(Scripted(make_runtime(), read_calendar)) as server:
        first = await send(await server.client(), saying("Am I free?"))
    async with served(Scripted(make_runtime(), read_calendar)) as server:
        client = await server.client()
        second = await send(client, saying("I have signed in.", task=first.id))
        credentials.append("granted")
        done = await send(client, saying("Now I have.", task=first.id))

    assert [state_name(task) for task in (first, second)] == ["auth_required"] * 2
    assert status_of(first).text == "Sign in to the calendar."
    assert waiting_of(first).questions[0].key != waiting_of(second).questions[0].key
    assert result_of(done).text == "Free all day."


def test_a_plain_agents_request_for_authorization_is_read_as_one():
    task = Task(status={"state": TaskState.TASK_STATE_AUTH_REQUIRED})

    assert waiting_of(task).needs_authorization


async def test_a_message_to_a_working_task_is_refused_not_dropped(runtime):
    async with served(Scripted(runtime, Echo(held=True))) as server:
        client = await server.client()
        task = await send(client, saying("Hello", wait=False))
        with pytest.raises(wire.UnsupportedOperationError, match="working"):
            await send(client, saying("And also", task=task.id))


@pytest.mark.parametrize(
    ("outcome", "state", "told"),
    [
        (KeyError("the password is hunter2"), "failed", "internal error"),
        (UsageError("Name a folder."), "rejected", "Name a folder."),
        (None, "failed", "no result"),
        (Content(data={"bad": object()}), "failed", "internal error"),
    ],
)
async def test_a_handler_that_goes_wrong_ends_its_task_and_leaks_nothing(
    runtime, outcome, state, told
):
    async def handle(_):
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async with served(Scripted(runtime, handle)) as server:
        task = await send(await server.client(), saying("Hello"))

    assert state_name(task) == state
    assert told in status_of(task).text
    assert "hunter2" not in str(task)


async def test_whole_numbers_in_a_data_part_reach_the_handler_as_integers(runtime):
    async def handle(assignment):
        return Content(repr(assignment.content.data["values"]))

    async with served(Scripted(runtime, handle)) as server:
        body = rpc({"parts": [{"data": {"values": [3, 2.5]}}]})
        task = (await server.http.post("/", json=body)).json()["result"]["task"]

    assert task["artifacts"][0]["parts"][0]["text"] == "[3, 2.5]"


@pytest.mark.sqlite
async def test_a_failing_store_is_an_error_not_a_hang_and_loses_nothing(runtime):
    echo = Echo(held=True)
    async with served(Scripted(runtime, echo)) as server:
        client = await server.client()
        waiting = asyncio.create_task(send(client, saying("Kept", key="k")))
        await echo.reached.wait()
        with closing(sqlite3.connect(runtime.home.database("agent-tester"))) as other:
            other.execute("BEGIN EXCLUSIVE")
            echo.released.set()
            for attempt in (waiting, send(client, saying("Refused"))):
                with pytest.raises(wire.InternalError, match="locked by another program"):
                    await attempt

        assert result_of(await send(client, saying("Kept", key="k"))).text == "Kept"
        assert (await client.list_tasks(ListTasksRequest())).total_size == 1


async def test_tasks_past_the_limit_are_refused(make_runtime):
    runtime = make_runtime(limits={"active_tasks": 1})
    async with served(Scripted(runtime, Echo(held=True))) as server:
        client = await server.client()
        await send(client, saying("One", wait=False))
        with pytest.raises(wire.A2AError, match="429"):
            await send(client, saying("Two", wait=False))


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{not json", -32700),
        (b"[" * 100_000, -32700),
        (b'{"jsonrpc": "1.0"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "Dance"}', -32601),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {}}', -32602),
        (json.dumps(rpc({"parts": [{"data": {"a": float("nan")}}]})), -32602),
        (json.dumps(rpc({"parts": [{"text": "a"}], "metadata": {"a": float("inf")}})), -32602),
        (json.dumps(rpc({"parts": [{"text": "\ud800"}]})), -32602),
        (json.dumps(rpc({"parts": [{"url": "file:///notes.md"}]})), -32602),
    ],
    ids=range(9),
)
async def test_a_malformed_request_gets_its_error_code_and_stores_nothing(runtime, body, code):
    async with served(Scripted(runtime, Echo())) as server:
        reply = await server.http.post("/", content=body)
        listed = await server.http.get("/tasks")

    assert reply.json()["error"]["code"] == code
    assert listed.json()["tasks"] == []
