import asyncio
from contextlib import ExitStack

import pytest

from reachnet.a2a.content import Content
from reachnet.a2a.serving.admission import Overloaded, RequestLimits
from reachnet.identity.caller import Caller
from reachnet.identity.terms import TokenRequest
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.outbound.patience import Patience
from reachnet.settings import Limits
from tests.support.calls import STARTS, make_call
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.serving import Scripted, bearing, served


class Held:
    def __init__(self) -> None:
        self.released = asyncio.Event()

    async def __call__(self, _):
        await self.released.wait()
        return Content("Done")


async def token_for(runtime, user, **terms) -> str:
    return (await runtime.tokens.issue(TokenRequest(user=user, **terms))).token


async def start(http, key=""):
    message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "Go"}]}
    body = {"message": message, "configuration": {"returnImmediately": True}}
    return await http.post("/message:send", json=body, headers={"Idempotency-Key": key})


@pytest.mark.parametrize("limit", ["caller_tasks", "caller_requests_per_minute", "active_tasks"])
async def test_each_limit_answers_429_on_each_binding_and_version(make_runtime, limit):
    runtime, held = make_runtime(limits={limit: 1}), Held()
    async with (
        served(Scripted(runtime, held)) as server,
        bearing(await token_for(runtime, "li"), server.url) as http,
    ):
        assert (await start(http)).status_code == 200
        replies = [await make_call(http, call) for call in STARTS]
        held.released.set()

    assert [reply.status_code for reply in replies] == [429] * 8
    assert all(1 <= int(reply.headers["Retry-After"]) <= 60 for reply in replies)
    assert all("limit" in reply.json()["error"]["message"] for reply in replies)


async def test_a_burst_gets_exactly_its_share_and_holds_up_nobody_else(make_runtime):
    runtime, held = make_runtime(limits={"caller_tasks": 2}), Held()
    async with (
        served(Scripted(runtime, held)) as server,
        bearing(await token_for(runtime, "li"), server.url) as li,
        bearing(await token_for(runtime, "wang", tasks=4), server.url) as wang,
    ):
        first = (await start(li, "first")).json()["task"]["id"]
        taken = []
        for http in (li, wang, server.http):
            replies = await asyncio.gather(*(start(http) for _ in range(6)))
            taken.append(sum(reply.is_success for reply in replies))

        assert taken == [1, 4, 6]
        assert (await start(li, "first")).json()["task"]["id"] == first
        assert (await li.post(f"/tasks/{first}:cancel")).is_success
        assert (await start(li)).is_success
        held.released.set()


def test_the_rate_recovers_as_told_and_open_requests_are_bounded(monkeypatch):
    now, li = [0.0], Caller(user="li", token_id="t", requests_per_minute=2, tasks=1)
    monkeypatch.setattr("reachnet.a2a.serving.admission.monotonic", lambda: now[0])
    limits = RequestLimits(Limits(caller_connections=2))

    with ExitStack() as open_requests:
        for _ in range(2):
            open_requests.enter_context(limits.place(li))
        with pytest.raises(Overloaded, match="2 requests open"), limits.place(li):
            pass
    with pytest.raises(Overloaded, match="2 requests a minute") as refused, limits.place(li):
        pass
    now[0] += refused.value.retry_after
    with limits.place(li):
        assert now == [30]


@pytest.mark.parametrize(
    ("told", "status"), [({"Retry-After": "0"}, 200), ({"Retry-After": "301"}, 429), ({}, 429)]
)
async def test_our_client_waits_as_told_within_its_patience(serve, told, status):
    server = serve(Reply({}, 429, headers=told), Reply({}))

    async with outbound_client(OutboundPolicy.for_url(server.url), patience=Patience()) as http:
        reply = await http.post(server.url, content=b"the same")

    assert reply.status_code == status
    assert {request.body for request in server.received} == {b"the same"}
