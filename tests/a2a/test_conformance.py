"""What the specification asks for and the SDK's routes leave to us."""

import pytest
from a2a.types import AgentCard, CancelTaskRequest, SubscribeToTaskRequest, TaskState
from google.protobuf.json_format import Parse

from tests.peers.scenarios import Scenarios
from tests.support.pushing import greet, request_with
from tests.support.serving import Scripted, saying, send, served

CARD = "/.well-known/agent-card.json"


@pytest.fixture
async def server(runtime):
    async with served(Scripted(runtime, greet)) as server:
        yield server


async def test_the_card_is_strictly_of_the_version_asked_for_or_else_of_both(server):
    current = await server.http.get(CARD)
    del server.http.headers["A2A-Version"]
    both = await server.http.get(CARD)

    assert Parse(current.text, AgentCard()).capabilities.push_notifications
    assert both.json()["url"] == both.json()["supportedInterfaces"][0]["url"] == server.url
    assert both.headers["ETag"] != current.headers["ETag"]
    assert both.headers["Vary"] == "A2A-Version"


async def test_the_card_can_be_cached_and_revalidated(server):
    first = await server.http.get(CARD)
    same = await server.http.get(CARD, headers={"If-None-Match": f'"a", {first.headers["ETag"]}'})
    other = await server.http.get(CARD, headers={"If-None-Match": '"a"'})

    assert "max-age=" in first.headers["Cache-Control"]
    assert first.headers["Last-Modified"].endswith("GMT")
    assert (same.status_code, other.status_code) == (304, 200)


async def test_the_version_may_be_a_query_parameter(server):
    server.http.params = {"A2A-Version": server.http.headers.pop("A2A-Version")}
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": request_with("Hi")}

    task = (await server.http.post("/", json=call)).json()["result"]["task"]

    assert (await server.http.get(f"/tasks/{task['id']}")).json() == task
    assert (await server.http.get("/tasks")).json()["totalSize"] == 1


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
@pytest.mark.parametrize("ending", ["COMPLETED", "CANCELED"])
async def test_subscribers_to_a_paused_task_follow_it_to_its_end(server, binding, ending):
    client, follower = await server.client(), await server.client(binding, streaming=True)
    task = await send(client, saying("Ask"))
    streams = [follower.subscribe(SubscribeToTaskRequest(id=task.id)) for _ in range(2)]
    snapshots = [(await anext(stream)).task for stream in streams]

    if ending == "COMPLETED":
        await send(client, saying("world", task=task.id))
    else:
        await client.cancel_task(CancelTaskRequest(id=task.id))
    first, second = [[event async for event in stream] for stream in streams]

    assert snapshots == [task, task]
    assert first == second
    assert len(first) == (3 if ending == "COMPLETED" else 1)
    assert TaskState.Name(first[-1].status_update.status.state) == f"TASK_STATE_{ending}"


async def test_a_subscription_to_a_task_that_stays_paused_ends_in_time(make_runtime):
    async with served(Scripted(make_runtime(limits={"goal_seconds": 0.05}), greet)) as server:
        task = await send(await server.client(), saying("Ask"))
        follower = await server.client(streaming=True)
        events = [event async for event in follower.subscribe(SubscribeToTaskRequest(id=task.id))]

    assert [event.task for event in events] == [task]


@pytest.mark.parametrize("streaming", [False, True])
async def test_an_agent_may_reply_with_a_message_and_make_no_task(runtime, streaming):
    request = saying("Hi")
    request.message.message_id, request.message.context_id = "tck-message-response", "talk"
    async with served(Scenarios(runtime)) as server:
        client = await server.client(streaming=streaming)
        [reply] = [reply.message async for reply in client.send_message(request)]
        listed = await server.http.get("/tasks")

    assert (reply.parts[0].text, reply.context_id) == ("Direct message response", "talk")
    assert listed.json()["tasks"] == []
