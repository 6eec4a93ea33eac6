import socket
import time

from reachnet.contracts.asking import ApprovalRequest
from reachnet_coordinator.approvals import announcer
from reachnet_coordinator.approvals.store import ApprovalStore


async def test_a_silent_webhook_is_not_waited_for_and_stays_owed(make_runtime, monkeypatch):
    monkeypatch.setattr(announcer, "_PATIENCE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HOOK", f"http://127.0.0.1:{silent.getsockname()[1]}")
        runtime = make_runtime("coordinator", approvals={"webhooks": [{"url_variable": "HOOK"}]})
        store = ApprovalStore(runtime.database)
        request = ApprovalRequest(agent="desk", task="t", call="1", node="pay", arguments="{}")
        await store.open([request], "desk", "t", time.time() + 60)

        await announcer.Announcer(runtime, store).announce_now()

        assert [approval.request for approval in await store.unannounced()] == [request]
