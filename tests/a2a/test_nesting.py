from functools import reduce

import pytest
from a2a.types import AgentCard, Role

from reachnet.a2a.cards import served_card
from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import new_message
from reachnet.errors import NodeError
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.serving import Scripted, served


def nested(levels: int) -> dict:
    return reduce(lambda inner, _: {"a": inner}, range(levels), 1)


async def reply_to(server, part: dict) -> dict:
    message = {"messageId": "m", "role": "ROLE_USER", "parts": [part]}
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
    return (await server.http.post("/", json=call)).json()


@pytest.fixture
async def server(make_runtime):
    async def handle(assignment):
        return Content(data=assignment.content.data or nested(int(assignment.content.text)))

    async with served(Scripted(make_runtime("echo"), handle)) as server:
        yield server


async def test_data_as_deep_as_protobuf_carries_comes_back_whole(server):
    reply = await reply_to(server, {"data": nested(32)})

    assert reply["result"]["task"]["artifacts"][0]["parts"][0]["data"] == nested(32)


async def test_a_deeper_message_is_refused_with_the_limit(server):
    reply = await reply_to(server, {"data": nested(33)})

    assert reply["error"]["code"] == -32602
    assert "deeper than the 32 levels" in reply["error"]["message"]


@pytest.mark.parametrize(("levels", "cause"), [(33, "the 32 levels"), (5_000, "internal error")])
async def test_a_deeper_result_fails_its_task(server, levels, cause):
    status = (await reply_to(server, {"text": str(levels)}))["result"]["task"]["status"]

    assert status["state"] == "TASK_STATE_FAILED"
    assert cause in status["message"]["parts"][0]["text"]


@pytest.mark.parametrize("levels", [40, 70])
async def test_a_deeper_reply_of_another_agent_is_said_to_be_so(serve, levels):
    message = {"messageId": "m", "role": "ROLE_AGENT", "parts": [{"data": nested(levels)}]}
    url = serve(Reply({"jsonrpc": "2.0", "id": 1, "result": {"message": message}})).url
    client, peer = AgentClient(), Peer("poet", url, served_card(AgentCard(), url, None, None))

    with pytest.raises(NodeError, match="reply of poet nests deeper"):
        await client.call(peer, new_message(Content("A poem"), Role.ROLE_USER))
    await client.close()
