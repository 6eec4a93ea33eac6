import socket

import pytest
from a2a.client import ClientConfig, ClientFactory, minimal_agent_card
from a2a.types import (
    DeleteTaskPushNotificationConfigRequest,
    GetTaskPushNotificationConfigRequest,
    ListTaskPushNotificationConfigsRequest,
    TaskPushNotificationConfig,
)
from a2a.utils import errors as wire

from reachnet.a2a.serving.push.vetting import vet
from reachnet.contracts.budget import Budget
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller, Grant
from reachnet.identity.signing import Signer
from reachnet.outbound.policy import OutboundPolicy
from tests.support.endpoint import resolving, serve_fixture  # noqa: F401
from tests.support.pushing import LOOPBACK, greet, request_with, send_with
from tests.support.serving import Scripted, bearing, served


@pytest.fixture
async def server(make_runtime):
    async with served(Scripted(make_runtime(push=LOOPBACK), greet)) as server:
        yield server


@pytest.mark.parametrize("version", ["1.0", "0.3"])
@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_a_webhook_is_created_read_listed_and_deleted(server, serve, binding, version):
    task = (await send_with(server, "Ask"))["id"]
    card = minimal_agent_card(server.url, [binding])
    card.supported_interfaces[0].protocol_version = version
    server.http.headers["A2A-Version"] = version
    config = ClientConfig(httpx_client=server.http, supported_protocol_bindings=[binding])
    client = ClientFactory(config).create(card)
    fields = {"task_id": task, "id": "mine", "url": serve().url, "token": "t0k"}
    secret = {"scheme": "Bearer", "credentials": "s3cret"}
    one = GetTaskPushNotificationConfigRequest(task_id=task, id="mine")

    created = await client.create_task_push_notification_config(
        TaskPushNotificationConfig(**fields, authentication=secret)
    )
    read = await client.get_task_push_notification_config(one)
    listed = await client.list_task_push_notification_configs(
        ListTaskPushNotificationConfigsRequest(task_id=task)
    )
    for _ in range(2):
        await client.delete_task_push_notification_config(
            DeleteTaskPushNotificationConfigRequest(task_id=task, id="mine")
        )

    shown = TaskPushNotificationConfig(**fields, authentication={"scheme": "Bearer"})
    assert [created, read, *listed.configs] == [shown] * 3
    # The SDK's 0.3 HTTP+JSON client reads any 404 as the second.
    with pytest.raises((wire.TaskNotFoundError, wire.MethodNotFoundError)):
        await client.get_task_push_notification_config(one)


async def test_a_task_has_at_most_ten_webhooks_which_are_listed_by_page(server, serve):
    hook, task = serve(), (await send_with(server, "Ask"))["id"]
    path = f"/tasks/{task}/pushNotificationConfigs"
    made = [await server.http.post(path, json={"url": f"{hook.url}/{n}"}) for n in [*range(11), 0]]
    inline = await server.http.post(
        "/message:send", json=request_with("a", {"url": hook.url}, task)
    )
    first = (await server.http.get(path, params={"pageSize": 6})).json()
    second = (await server.http.get(path, params={"pageToken": first["nextPageToken"]})).json()

    assert [reply.status_code for reply in made] == [200] * 10 + [400, 200]
    assert "10 webhooks already" in inline.text
    assert len({config["url"] for config in first["configs"] + second["configs"]}) == 10
    assert (len(first["configs"]), second.get("nextPageToken", "")) == (6, "")


async def test_another_callers_webhooks_look_nonexistent(server, serve, home):
    hook = serve()
    task = (await send_with(server, "Ask", {"id": "mine", "url": hook.url}))["id"]
    path = f"/tasks/{task}/pushNotificationConfigs"
    grant = Grant(goal="g", budget=Budget(tokens=1, usd=1, seconds=1))
    token = Signer(home).grant(Caller(user="other", grant=grant), "tester")

    async with bearing(token, server.url) as other:
        replies = [
            await other.get(path),
            await other.get(f"{path}/mine"),
            await other.delete(f"{path}/mine"),
            await other.post(path, json={"id": "mine", "url": f"{hook.url}/other"}),
            await other.post("/message:send", json=request_with("a", {"url": hook.url}, task)),
        ]

    assert [reply.status_code for reply in replies] == [404] * 5
    assert [c["url"] for c in (await server.http.get(path)).json()["configs"]] == [hook.url]


async def test_by_default_a_private_webhook_is_refused_and_starts_no_task(runtime, serve):
    hook = serve()
    async with served(Scripted(runtime, greet)) as server:
        reply = await server.http.post("/message:send", json=request_with("Hi", {"url": hook.url}))
        listed = await server.http.get("/tasks")

    assert reply.status_code == 400
    assert "private address" in reply.text
    assert "push.allowed_hosts" in reply.text
    assert (listed.json()["tasks"], hook.received) == ([], [])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": ""}, "must be like"),
        ({"url": "file:///notes"}, "must be like"),
        ({"url": "http://"}, "must be like"),
        ({"url": "http://public.test:99999"}, "must be like"),
        ({"url": "http://public.test/\n"}, "must be like"),
        ({"url": "http://me:pw@public.test"}, "not in its url"),
        ({"url": "http://inside.test"}, "private address"),
        ({"url": "http://[::1]:8"}, "not an allowed host"),
        ({"url": "http://other.invalid"}, "not an allowed host"),
        ({"token": "a\r\nX-More: b"}, "token"),
        ({"token": "令牌"}, "printable ASCII"),
        ({"token": "a" * 9_000}, "8,000"),
        ({"id": "a/b"}, "no slash"),
        ({"authentication": {"credentials": "a"}}, "need a scheme"),
        ({"authentication": {"scheme": "Basic", "credentials": "a\n"}}, "credentials"),
    ],
)
async def test_a_webhook_that_cannot_work_is_refused_with_the_cause(fields, cause):
    policy, resolver = OutboundPolicy(["*.test"]), resolving(public="8.8.8.8", inside="10.0.0.1")
    sound = {"url": "https://public.test/in"}

    await vet(TaskPushNotificationConfig(**sound), policy, resolver)
    with pytest.raises(UsageError, match=cause):
        await vet(TaskPushNotificationConfig(**sound | fields), policy, resolver)


async def test_a_host_that_does_not_resolve_is_named():
    async def unknown(host, port):
        raise socket.gaierror

    with pytest.raises(UsageError, match=r"gone\.test, does not resolve"):
        await vet(TaskPushNotificationConfig(url="http://gone.test"), OutboundPolicy("*"), unknown)
