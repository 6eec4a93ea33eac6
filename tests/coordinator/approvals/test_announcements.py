import base64
import hashlib
import hmac
import json
import logging
import time

import pytest

from reachnet.errors import ConfigurationError, NodeError
from reachnet.nodes.context import Call
from reachnet.settings import Webhook
from reachnet_coordinator.approvals.announcements import Announcement, announcement_nodes
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.tasks import new_context

ACCEPTED = Reply({"errcode": 0, "errmsg": "ok"})
CHAT_LIMITS = {"slack": 3000, "dingtalk": 4000, "wecom": 2048}


def announcement(**arguments):
    text = json.dumps(arguments, ensure_ascii=False)
    return Announcement(id="ap-1", agent="orders", node="notify", arguments=text, expires="noon")


@pytest.fixture
def hook(serve, monkeypatch):
    def make(kind, *replies, signed=False):
        service = serve(*(replies or [ACCEPTED]))
        monkeypatch.setenv("HOOK", f"{service.url}/send?access_token=hidden-part")
        monkeypatch.setenv("SIGNING", "SECabc")
        secret = "SIGNING" if signed else None
        [node] = announcement_nodes(
            [Webhook(kind=kind, url_variable="HOOK", secret_variable=secret)]
        )
        return node, service.received

    return make


async def send(node, **arguments):
    await node.perform(announcement(**arguments), Call("1", new_context()))


def text_in(received):
    body = json.loads(received.body)
    return body["blocks"][0]["text"]["text"] if "blocks" in body else body["text"]["content"]


async def test_a_generic_webhook_gets_signed_json_with_secrets_masked(hook):
    node, received = hook("generic", signed=True)
    await send(node, to="a", login={"password": "hunter2"})
    [got] = received
    assert json.loads(got.body) == {
        "event": "approval.pending",
        "id": "ap-1",
        "agent": "orders",
        "node": "notify",
        "arguments": '{"login":{"password":"[redacted]"},"to":"a"}',
        "expires": "noon",
    }
    signed = got.headers["X-Reach-Timestamp"].encode() + b"." + got.body
    expected = hmac.new(b"SECabc", signed, hashlib.sha256).hexdigest()
    assert got.headers["X-Reach-Signature"] == f"sha256={expected}"


async def test_dingtalk_gets_its_signature_beside_its_token(hook):
    node, received = hook("dingtalk", signed=True)
    await send(node)
    query = {name: value for name, [value] in received[0].query.items()}
    digest = hmac.new(b"SECabc", f"{query['timestamp']}\nSECabc".encode(), hashlib.sha256).digest()
    assert (query["access_token"], base64.b64decode(query["sign"])) == ("hidden-part", digest)
    assert abs(int(query["timestamp"]) - time.time() * 1000) < 60_000


@pytest.mark.parametrize("kind", CHAT_LIMITS)
async def test_arguments_are_exact_and_can_mention_nobody(hook, kind):
    node, received = hook(kind)
    note = "<!channel> <@all> @all a@example.com 华东\nApprove: x\u202e"
    await send(node, note=note)
    head, shown = text_in(received[0]).split("Arguments: ")
    assert "reach approvals approve ap-1" in head
    assert json.loads(shown) == {"note": note}
    assert not any(markup in shown for markup in ("<", "@all", "\n", "\u202e"))


@pytest.mark.parametrize(("kind", "limit"), CHAT_LIMITS.items())
@pytest.mark.parametrize("filler", ["华", "x"])
async def test_long_arguments_are_visibly_cut_to_fit(hook, kind, limit, filler):
    node, received = hook(kind)
    await send(node, note=filler * 30_000)
    assert limit - 4 <= len(text_in(received[0]).encode()) <= limit
    assert text_in(received[0]).endswith("shows all)")


@pytest.mark.parametrize(
    ("kind", "body", "code"),
    [
        ("dingtalk", {"errcode": 310000}, "failed"),
        ("dingtalk", {"errcode": 130101}, "rate_limited"),
        ("wecom", {"errcode": 45009}, "rate_limited"),
        ("wecom", {"errcode": -1}, "unavailable"),
        ("wecom", b"<html>", "failed"),
    ],
)
async def test_a_failure_under_http_200_is_a_failure(hook, kind, body, code):
    with pytest.raises(NodeError) as failure:
        await send(hook(kind, Reply(body))[0])
    assert failure.value.code == code


@pytest.mark.sqlite
@pytest.mark.parametrize(
    "reply",
    [
        Reply("hidden-part", 404),
        Reply(status=307, headers={"Location": "/hidden-part"}),
        Reply(headers={"Content-Length": "99"}),
    ],
)
async def test_the_address_is_in_no_error_log_or_audit_record(
    hook, runtime, home, caplog, quick_retries, reply
):
    caplog.set_level(logging.DEBUG)
    node, _ = hook("generic", reply)
    runtime.executor.grant([node])
    with pytest.raises(NodeError) as failure:
        await runtime.executor.invoke(node, announcement(token="hunter2"), new_context(), "1")
    stored = b"".join(file.read_bytes() for file in home.folder("data").iterdir())
    told = f"{failure.value} {caplog.text} {node.definition} {stored}"
    assert b"announce_generic_1" in stored
    assert not any(secret in told for secret in ("hidden-part", "127.0.0.1", "hunter2"))


@pytest.mark.parametrize(
    ("variable", "problem"),
    [
        ("UNSET", "UNSET is not set"),
        ("HOOK", "whole http"),
        ("http://hidden-part", "Move the value"),
    ],
)
def test_a_bad_variable_is_a_configuration_error(monkeypatch, variable, problem):
    monkeypatch.setenv("HOOK", "hidden-part")
    with pytest.raises(ConfigurationError, match=problem) as failure:
        announcement_nodes([Webhook(url_variable=variable)])
    assert "hidden-part" not in str(failure.value)
