from copy import deepcopy
from dataclasses import replace

import pytest
from a2a.types import Role

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content, File
from reachnet.a2a.peer import Peer
from reachnet.a2a.shortcut import BINARY_PATH
from reachnet.a2a.tasks import new_message, result_of, state_name
from reachnet.errors import NodeError, UsageError
from reachnet.identity.tokens import operator_token
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.registry import dead_address
from tests.support.serving import Scripted, served

LETTER = Content("你好", {"rows": [{"n": 3, "note": None}]}, [File("a.bin", b"\0\xff", "a/b")])


@pytest.fixture
async def client():
    client = AgentClient()
    yield client
    await client.close()


@pytest.fixture
async def echo(make_runtime, client):
    """An agent that returns what it is sent, as a peer, with the contents that it has handled."""
    runtime, handled = make_runtime("echo", limits={"body_bytes": 2**20}), []

    async def handle(assignment):
        handled.append(assignment.content)
        return assignment.content

    async with served(Scripted(runtime, handle)) as server:
        token = operator_token(runtime.home)
        peer = Peer("echo", server.url, await client.card("echo", server.url), lambda: token)
        yield peer, handled, server.http


def letter(content: Content = LETTER):
    return new_message(content, Role.ROLE_USER, key="one")


def moved(peer: Peer, url: str) -> Peer:
    for interface in peer.card.supported_interfaces:
        interface.url = url
    return replace(peer, url=url)


async def test_a_neighbour_is_called_without_json_and_gives_the_task_that_json_would(client, echo):
    peer, handled, _ = echo
    without_json = replace(
        moved(replace(peer, card=deepcopy(peer.card)), dead_address()), url=peer.url
    )

    quick = await client.call_neighbour(without_json, letter())

    assert quick == await client.call(peer, letter())
    assert [result_of(quick)] == handled == [LETTER]


@pytest.mark.parametrize(
    ("message", "token", "cause"),
    [
        (letter(), "wrong", "bearer token is missing or wrong"),
        (letter(Content()), None, "at least one part"),
        (letter(Content("x" * 2**23)), None, "over the limit of 1,048,576 bytes"),
    ],
    ids=["token", "empty", "large"],
)
async def test_what_is_refused_never_runs_and_names_its_cause(client, echo, message, token, cause):
    peer, handled, _ = echo

    with pytest.raises(UsageError, match=cause):
        await client.call_neighbour(replace(peer, token=lambda: token) if token else peer, message)

    assert not handled


async def test_an_agent_without_the_route_is_asked_in_json(client, echo, serve):
    task = {"id": "t", "status": {"state": "TASK_STATE_COMPLETED"}}
    older = serve(Reply(status=404), Reply({"jsonrpc": "2.0", "id": 1, "result": {"task": task}}))

    reply = await client.call_neighbour(moved(echo[0], older.url), letter())

    assert state_name(reply) == "completed"
    assert [each.target for each in older.received] == [BINARY_PATH, "/"]


async def test_a_redirect_is_not_followed_with_the_grant(client, echo, serve):
    elsewhere = serve(Reply())
    moving = serve(Reply(status=307, headers={"Location": elsewhere.url}))

    with pytest.raises(NodeError):
        await client.call_neighbour(moved(echo[0], moving.url), letter())

    assert not elsewhere.received


async def test_a_neighbour_that_is_gone_is_unavailable(client, echo):
    with pytest.raises(NodeError, match="echo is not answering") as failure:
        await client.call_neighbour(moved(echo[0], dead_address()), letter())

    assert failure.value.transient


async def test_the_route_refuses_a_body_that_is_not_protobuf(echo):
    reply = await echo[2].post(BINARY_PATH, content=b'{"message": {}}')

    assert reply.status_code == 400
    assert "not a SendMessageRequest" in reply.json()["error"]["message"]
