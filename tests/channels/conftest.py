import json
from collections.abc import Iterator

import pytest

from reachnet.channels.node import channel_nodes
from reachnet.channels.settings import GrantedChannel
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.delivery import DeliveryReceipt
from reachnet.errors import InputRequired
from reachnet.nodes.result import PlannedCall
from tests.support.receivers import SECRET, Robots, robots
from tests.support.tasks import decided, new_context


class Sending:
    """One task's call of one channel, through the real executor."""

    def __init__(self, runtime, arguments) -> None:
        self.runtime, self.context = runtime, new_context()
        self.node = channel_nodes({"out": GrantedChannel()}, runtime)["out"]
        runtime.executor.grant([self.node])
        self.call = PlannedCall(id="send", node="out", arguments=arguments)

    async def asked(self) -> ApprovalRequest:
        with pytest.raises(InputRequired) as pause:
            await self.ended()
        [request] = pause.value.waiting.approvals
        return request

    async def decide(self, decision="approved") -> dict:
        """Returns what the person was shown."""
        request = await self.asked()
        self.context = decided(self.context, self.runtime.home, request, decision)
        return json.loads(request.arguments)

    async def ended(self) -> DeliveryReceipt:
        result = await self.runtime.executor.call(self.call, self.context)
        return await self.node.receipt(result, self.context.task)

    async def approved(self) -> DeliveryReceipt:
        await self.decide()
        return await self.ended()


@pytest.fixture
def sending(make_runtime, quick_retries, monkeypatch):
    monkeypatch.setenv("SIGNING", SECRET)
    monkeypatch.setattr("reachnet.channels.robots._THROTTLED_SECONDS", 0)

    def make(channel, **arguments) -> Sending:
        return Sending(make_runtime(channels={"out": channel}), arguments)

    return make


@pytest.fixture
def service() -> Iterator[Robots]:
    with robots() as server:
        yield server


@pytest.fixture
def robot(service, monkeypatch):
    def table(kind, **more):
        monkeypatch.setenv("HOOK", service.url(kind))
        signed = {"secret_variable": "SIGNING"} if kind in ("webhook", "dingtalk") else {}
        return {"kind": kind, "url_variable": "HOOK", **signed, **more}

    return table
