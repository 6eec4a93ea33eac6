import asyncio
import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from a2a.types import Message, Part, Role, TaskPushNotificationConfig, TaskState
from sqlalchemy import Engine, event

from reachnet.a2a.content import Content
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.push import courier, outbox
from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.a2a.serving.store import TaskStore
from reachnet.errors import NodeError, StoreError
from reachnet.identity.caller import Caller
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.pushing import LOOPBACK, greet, send_with, told, until
from tests.support.serving import Scripted, served

WORKING, ASKING, DONE = (
    f"TASK_STATE_{name}" for name in ("WORKING", "INPUT_REQUIRED", "COMPLETED")
)


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_DELAY", 0.01)
    monkeypatch.setattr("reachnet.a2a.serving.server.DRAIN_SECONDS", 0.05)


@pytest.fixture
def greeter(make_runtime):
    return lambda handle=greet, **push: served(Scripted(make_runtime(push=LOOPBACK | push), handle))


def opened(task_id: str, user: str = "operator"):
    message = Message(message_id="m", role=Role.ROLE_USER, parts=[Part(text="Hi")])
    webhook = Webhook(TaskPushNotificationConfig(url="http://127.0.0.1:1"), "1.0")
    return transitions.opened(task_id, message, Caller(user=user)), webhook.of_task(task_id)


async def test_each_change_arrives_in_order_with_the_token_and_credentials(greeter, serve):
    hook = serve()
    secrets = {"token": "t0k", "authentication": {"scheme": "Bearer", "credentials": "s3cret"}}
    async with greeter() as server:
        task = await send_with(server, "Ask", {"url": f"{hook.url}/in?a=1", **secrets})
        await send_with(server, "世界", task=task["id"])
        await until(lambda: DONE in told(hook))

    assert told(hook) == [WORKING, ASKING, WORKING, "Hello, 世界.", DONE]
    assert {
        (r.target, r.headers["Authorization"], r.headers["X-A2A-Notification-Token"])
        for r in hook.received
    } == {("/in?a=1", "Bearer s3cret", "t0k")}
    assert hook.received[0].headers["Content-Type"] == "application/a2a+json"
    assert json.loads(hook.received[0].body)["task"]["id"] == task["id"]


async def test_two_versions_on_one_task_each_get_their_own_payload(greeter, serve):
    new, old = serve(), serve()
    async with greeter() as server:
        task = await send_with(server, "Ask", {"url": new.url})
        params = {"taskId": task["id"], "pushNotificationConfig": {"url": old.url}}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tasks/pushNotificationConfig/set"}
        await server.http.post("/", json=call | {"params": params}, headers={"A2A-Version": ""})
        await server.http.post(f"/tasks/{task['id']}:cancel", json={})
        await until(lambda: len(old.received) == 2 and len(new.received) == 3)

    payloads = [json.loads(request.body) for request in old.received]
    assert [(each["kind"], each["id"], each["status"]["state"]) for each in payloads] == [
        ("task", task["id"], "input-required"),
        ("task", task["id"], "canceled"),
    ]
    assert old.received[0].headers["Content-Type"] == "application/json"
    assert "Authorization" not in old.received[0].headers
    assert told(new) == [WORKING, ASKING, "TASK_STATE_CANCELED"]


async def test_a_webhook_that_comes_after_the_end_is_told_the_result_once(greeter, serve):
    hook, last = serve(), serve()
    async with greeter() as server:
        task = await send_with(server, "Hi")
        for url in (hook.url, hook.url, last.url):
            await server.http.post(
                f"/tasks/{task['id']}/pushNotificationConfigs", json={"url": url}
            )
        await until(lambda: DONE in told(hook) and DONE in told(last))

    assert told(hook) == ["Hello, Hi.", DONE]


async def test_later_changes_wait_while_an_earlier_one_is_retried(greeter, serve):
    hook = serve(Reply(status=503), Reply(status=429), Reply())
    async with greeter() as server:
        await send_with(server, "Hi", {"url": hook.url})
        await until(lambda: DONE in told(hook))

    assert told(hook) == [WORKING] * 3 + ["Hello, Hi.", DONE]
    keys = Counter(request.headers["Idempotency-Key"] for request in hook.received)
    assert list(keys.values()) == [3, 1, 1]


@pytest.mark.parametrize(("status", "tries"), [(500, 3), (404, 1), (307, 1)])
async def test_retries_are_bounded_and_no_redirect_is_followed(
    greeter, serve, caplog, status, tries
):
    elsewhere = serve()
    hook = serve(Reply(status=status, headers={"Location": elsewhere.url}))
    async with greeter(attempts=3) as server:
        await send_with(server, "Hi", {"url": f"{hook.url}/secret-path", "token": "secret-token"})
        await until(lambda: caplog.text.count("Gave up") == 3)

    assert Counter(told(hook)) == {WORKING: tries, "Hello, Hi.": tries, DONE: tries}
    assert elsewhere.received == []
    assert f"HTTP {status}" in caplog.text
    assert "secret" not in caplog.text


def test_delays_double_up_to_a_cap_and_honour_retry_after(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_DELAY", 1)
    down = NodeError("unavailable", "")

    for attempt, least in [(1, 1), (2, 2), (5, 16)]:
        assert least <= courier.delay_after(attempt, 12, down) <= least * 1.25
    assert courier.delay_after(11, 12, down) == 600
    assert courier.delay_after(12, 12, down) is None
    assert courier.delay_after(1, 12, NodeError("rate_limited", "", 40)) == 40
    assert courier.delay_after(1, 12, NodeError("rate_limited", "", float("inf"))) == 600


async def test_a_silent_webhook_holds_up_nothing_and_is_sent_to_after_a_restart(greeter, serve):
    hook, connections = serve(), []
    silent = await asyncio.start_server(lambda _, writer: connections.append(writer), "127.0.0.1")
    url = f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}"
    async with greeter() as server:
        await send_with(server, "Hi", {"url": url})
        await send_with(server, "Hi", {"url": hook.url})
        await until(lambda: connections and DONE in told(hook))
    before = len(connections)
    async with greeter():
        await until(lambda: len(connections) > before)

    for each in (silent, *connections):
        each.close()
        await asyncio.sleep(0)


async def test_a_resumed_task_is_not_announced_twice(greeter, serve):
    async def never(_) -> Content:
        await asyncio.Event().wait()

    hook = serve()
    async with greeter(never) as server:
        await send_with(server, "Hi", {"url": hook.url}, wait=False)
        await until(lambda: hook.received)
    async with greeter():
        await until(lambda: DONE in told(hook))

    assert len({request.headers["Idempotency-Key"] for request in hook.received}) == 3


async def test_the_policy_is_applied_again_when_sending(greeter, serve, caplog):
    hook = serve()
    async with greeter() as server:
        task = await send_with(server, "Ask", {"url": hook.url})
        await until(lambda: ASKING in told(hook))
    async with greeter(allowed_hosts=["*"]) as server:
        await send_with(server, "world", task=task["id"])
        await until(lambda: caplog.text.count("private address") >= 3)

    assert told(hook) == [WORKING, ASKING]


async def test_deleting_a_webhook_drops_what_waited_for_it(runtime):
    store = TaskStore(runtime.database)
    for task_id in ("deleted", "kept"):
        await store.save(*opened(task_id))
    await store.outbox.remove("deleted", opened("deleted")[1].config.id)

    assert [n.event.task.id for n in await store.outbox.claim(Counter(), 60)] == ["kept"]


async def test_a_claim_hides_a_notification_until_it_runs_out(runtime):
    store = TaskStore(runtime.database)
    await store.save(*opened("a"))

    claims = [await store.outbox.claim(Counter(), 60) for _ in range(2)]
    await store.outbox.postpone(claims[0][0], 0)

    assert claims[1] == []
    assert await store.outbox.claim(Counter(), 60) == [replace(claims[0][0], attempt=2)]


async def test_one_caller_cannot_take_every_connection(runtime, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_SENDING", 4)
    monkeypatch.setattr(outbox, "MAX_SENDING_FOR_USER", 2)
    store = TaskStore(runtime.database)
    for number, user in enumerate("aaaaabcd"):
        await store.save(*opened(str(number), user))

    assert [n.user for n in await store.outbox.claim(Counter("a"), 60)] == ["a", "b", "c"]


@pytest.mark.sqlite
async def test_a_change_is_not_committed_without_its_notification(runtime):
    store = TaskStore(runtime.database)
    stored, webhook = opened("a")
    await store.save(stored, webhook)
    with closing(sqlite3.connect(runtime.home.database("agent-tester"))) as other:
        other.execute("ALTER TABLE push_notification RENAME TO away")

    with pytest.raises(StoreError):
        await store.save(transitions.moved(stored, TaskState.TASK_STATE_COMPLETED))
    assert (await store.load("a", "operator")).task == stored.task


@pytest.mark.sqlite
async def test_saving_a_task_with_no_webhook_takes_one_statement(runtime):
    store, statements = TaskStore(runtime.database), []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        await store.save(opened("a")[0])
    finally:
        event.remove(Engine, "before_cursor_execute", note)

    assert len([each for each in statements if "BEGIN" not in each]) == 1
    assert not store.outbox.changed.is_set()
