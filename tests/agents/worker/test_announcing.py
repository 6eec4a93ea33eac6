import json

from reachnet.a2a.client import AgentClient
from reachnet.skills.agentfile import CoordinationSection
from reachnet_agents.worker.announcing import announce
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401


async def announced(home, endpoint, **more) -> None:
    client, address = AgentClient(), f"{endpoint.url}/agents"
    table = CoordinationSection(discovery_endpoint=address, url="https://desk.example", **more)
    await announce("desk", table, home, client)
    await client.close()


async def test_it_waits_for_the_coordinator_and_stops_at_a_refusal(home, serve, caplog):
    coordinator = serve(Reply({}, 503), Reply({}, 401))

    await announced(home, coordinator)

    _, last = coordinator.received
    assert json.loads(last.body) == {"url": "https://desk.example", "name": "desk"}
    assert last.headers["Authorization"] is None
    assert "coordination.token_variable" in caplog.text


async def test_it_will_not_use_an_operators_token(home, serve, caplog, monkeypatch):
    coordinator = serve()
    monkeypatch.setenv("COORDINATOR_TOKEN", "the-operators-token")

    await announced(home, coordinator, token_variable="COORDINATOR_TOKEN")

    assert coordinator.received == []
    assert "reach token create desk --scope register" in caplog.text


async def test_the_coordinator_of_its_own_home_is_sent_nothing(home, serve):
    coordinator = serve()
    claim = home.claim("coordinator", coordinator.url)

    await announced(home, coordinator)

    claim.close()
    assert coordinator.received == []
