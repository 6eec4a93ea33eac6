import pytest
from a2a.types import GetTaskRequest, ListTasksRequest
from a2a.utils.errors import TaskNotFoundError

from reachnet.a2a.content import Content
from reachnet.home import Home
from reachnet.identity.caller import Caller, Grant
from reachnet.identity.signing import Signer
from reachnet.settings import Limits
from tests.support.serving import Scripted, bearing, saying, send, served, stock_client


async def whoami(assignment):
    caller = assignment.context.caller
    return Content(f"{caller.user} {caller.may_read('granted')} {caller.may_read('other')}")


def grant(home, user="guest", agent="tester"):
    caller = Caller(
        user=user, grant=Grant(goal="g", collections=["granted"], budget=Limits().budget)
    )
    return Signer(home).grant(caller, agent)


async def test_only_the_card_and_health_are_public(runtime):
    async with served(Scripted(runtime, whoami)) as server:
        del server.http.headers["Authorization"]
        paths = ["/.well-known/agent-card.json", "/healthz", "/tasks", "/nodes", "/v1/tasks/x"]
        statuses = [(await server.http.get(path)).status_code for path in paths]
        statuses += [(await server.http.post(p)).status_code for p in ("/", "/message:send")]

    assert statuses == [200, 200, 401, 401, 401, 401, 401]


async def test_a_grant_that_is_not_for_this_agent_now_is_refused(runtime, tmp_path, monkeypatch):
    tokens = ["wrong", grant(runtime.home, agent="another"), grant(Home(tmp_path))]
    monkeypatch.setattr("reachnet.identity.signing.GRANT_SECONDS", -1)
    tokens.append(grant(runtime.home))

    async with served(Scripted(runtime, whoami)) as server:
        for token in tokens:
            reply = await server.http.get("/tasks", headers={"Authorization": f"Bearer {token}"})
            assert reply.status_code == 401


async def test_a_grant_gives_its_user_and_collections_and_no_more(runtime):
    async with served(Scripted(runtime, whoami)) as server, bearing(grant(runtime.home)) as http:
        operators = await send(await server.client(), saying("Who?", key="k"))
        client = await stock_client(http, server.url)
        own = await send(client, saying("Who?", key="k"))

        assert own.artifacts[0].parts[0].text == "guest True False"
        assert [task.id for task in (await client.list_tasks(ListTasksRequest())).tasks] == [own.id]
        assert (await http.get(f"{server.url}/nodes")).status_code == 403
        with pytest.raises(TaskNotFoundError):
            await client.get_task(GetTaskRequest(id=operators.id))


@pytest.mark.parametrize("path", ["/", "/message:send"])
async def test_an_oversized_body_is_refused_whether_or_not_it_states_its_length(make_runtime, path):
    async def chunks():
        for _ in range(3):
            yield b"x" * 500

    async with served(Scripted(make_runtime(limits={"body_bytes": 1000}), whoami)) as server:
        for content in (b"x" * 1001, chunks()):
            reply = await server.http.post(path, content=content)
            assert reply.status_code == 413
            assert "limit of 1,000 bytes" in reply.json()["error"]["message"]


async def test_a_coordinator_finds_its_task_again_though_it_now_spells_the_data_otherwise(runtime):
    def request(text, data):
        parts = [{"text": text}, {"data": data}]
        message = {"messageId": "m", "role": "ROLE_USER", "parts": parts}
        return {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}

    headers = {"Idempotency-Key": "g:check", "A2A-Version": "1.0"}
    async with served(Scripted(runtime, whoami)) as server, bearing(grant(runtime.home)) as http:
        first, again, other = [
            (await http.post(server.url, json=request(*sent), headers=headers)).json()
            for sent in [("Check", {"a": 1, "b": []}), ("Check", {"a": 1}), ("Refund", {"a": 1})]
        ]

    assert first["result"]["task"]["id"] == again["result"]["task"]["id"]
    assert "another message" in other["error"]["message"]
