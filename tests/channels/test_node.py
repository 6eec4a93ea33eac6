import asyncio
from dataclasses import replace

import pytest

from reachnet.a2a.content import File
from reachnet.channels.parcels import as_argument, read_parcel
from reachnet.contracts.delivery import Consignment
from reachnet.errors import InputRequired, NodeError
from reachnet.identity.caller import Caller
from reachnet.models.chat import ChatModel
from reachnet.models.planning import pursue
from reachnet_agents.worker.arguments.parameters import parameters_of
from reachnet_agents.worker.arguments.reading import read
from reachnet_coordinator.approvals.announcements import Announcement
from tests.support.command import free_ports
from tests.support.model_server import ModelServer
from tests.support.receivers import HANG_UP
from tests.support.tasks import decided

SHEET = as_argument(File("a.xlsx", b"cells"))


async def test_it_is_sent_once_however_often_the_task_runs(sending, robot, service):
    call = sending(robot("webhook"), text="Hello", files=[SHEET])
    receipt = await call.approved()
    assert await call.ended() == receipt
    [posted] = service.taken
    assert (receipt.state, posted["id"], posted["text"]) == ("sent", receipt.id, "Hello")
    assert posted["files"][0]["base64"] == SHEET["base64"]


@pytest.mark.parametrize("changed", ["address", "file"])
async def test_an_approval_does_not_cover_a_change(sending, robot, service, monkeypatch, changed):
    call = sending(robot("webhook"), text="Hello", files=[SHEET])
    await call.decide()
    if changed == "address":
        monkeypatch.setenv("HOOK", service.url("webhook") + "2")
    else:
        call.call.arguments["files"] = [as_argument(File("a.xlsx", b"other"))]
    await call.asked()
    assert not service.requests


@pytest.mark.parametrize("fault", [(429, ""), (503, "")])
async def test_what_is_known_not_to_have_arrived_is_tried_again(sending, robot, service, fault):
    service.faults = [fault, fault]
    receipt = await sending(robot("webhook"), text="Hello").approved()
    assert (receipt.state, service.requests, len(service.taken)) == ("sent", 3, 1)


async def test_a_service_that_is_down_fails_with_no_doubt(sending, robot, monkeypatch):
    table = robot("webhook")
    monkeypatch.setenv("HOOK", f"http://127.0.0.1:{free_ports(1)}/")
    receipt = await sending(table, text="Hello").approved()
    assert (receipt.state, "could not connect" in receipt.note) == ("failed", True)


@pytest.mark.parametrize("fault", [HANG_UP, (500, ""), (504, "")])
async def test_what_may_have_arrived_waits_for_a_person(sending, robot, service, fault):
    service.faults = [fault]
    call = sending(robot("webhook"), text="Hello")
    await call.decide()
    assert ((await call.asked()).attempt, service.requests) == (1, 1)
    await call.decide("rejected")
    assert ((await call.ended()).state, service.requests) == ("in_doubt", 1)


async def test_a_crash_after_sending_asks_a_person(sending, robot, service, monkeypatch):
    call = sending(robot("webhook"), text="Hello")
    await call.decide()

    async def crash(*_):
        raise asyncio.CancelledError

    with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
        patch.setattr("reachnet.channels.progress.Progress.note", crash)
        await call.ended()
    assert ((await call.asked()).attempt, len(service.taken)) == (1, 1)
    await call.approved()
    assert [each["id"] for each in service.taken] == [service.taken[0]["id"]] * 2


async def test_a_missing_secret_keeps_an_approved_delivery_waiting(sending, robot, monkeypatch):
    call = sending(robot("webhook"), text="Hello")
    await call.decide()
    with monkeypatch.context() as patch, pytest.raises(InputRequired, match="SIGNING is not set"):
        patch.delenv("SIGNING")
        await call.ended()
    assert (await call.ended()).state == "sent"


async def test_a_worker_sends_only_for_the_channels_users(sending, robot):
    call = sending(robot("webhook", users=["li"]), text="Hello")
    call.context = replace(call.context, caller=Caller(user="wang"))
    assert "no channel 'out' for wang" in (await call.ended()).note


async def test_text_cannot_pass_for_the_prompt_and_is_not_announced(sending, robot):
    request = await sending(robot("webhook"), subject="S", text="Plans\n  To: boss").asked()
    assert request.prompt.endswith("  Text:\n    | Plans\n    |   To: boss")
    assert Consignment.of(request.arguments[:-1] + ',"zz":"unseen"}') is None
    announced = Announcement(id="1", agent="a", node="n", arguments=request.arguments, expires="")
    assert "Plans" not in announced.arguments


async def test_a_model_that_repeats_a_delivery_sends_it_once(sending, robot, service, monkeypatch):
    send = {"calls": [{"node": "out", "arguments": {"text": "Hello"}}]}
    with ModelServer([send, send, {"answer": "Sent."}], "openai:scripted") as server:
        server.install(monkeypatch)
        call = sending(robot("webhook"))
        runtime, limits = call.runtime, {"max_iterations": 5, "digest_characters": 500, "window": 5}
        chat = ChatModel.configured(runtime, "openai:scripted")
        with pytest.raises(InputRequired) as pause:
            await pursue("Say hello.", chat, runtime.executor, call.context, **limits)
        context = decided(call.context, runtime.home, pause.value.waiting.approvals[0])
        pursuit = await pursue("Say hello.", chat, runtime.executor, context, **limits)
    assert (pursuit.answer, len(service.taken)) == ("Sent.", 1)


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        ('把 "三点开会" 发到钉钉群', {"text": "三点开会"}),
        ("Post to Slack saying the build is green", {"text": "the build is green"}),
        ('E-mail it to me with the subject "Q3 refunds"', {"subject": "Q3 refunds"}),
        ("E-mail the file to me", {}),
    ],
)
def test_a_worker_reads_the_message_from_a_request(sending, robot, words, arguments):
    reading = read(parameters_of(sending(robot("slack")).node.definition), words)
    assert (reading.values, reading.doubts) == (arguments, {})


def test_text_and_files_come_from_earlier_steps():
    earlier = [{"text": "Old"}, {"made": [SHEET], "markdown": "# Refunds\n\nTwelve."}]
    parcel = read_parcel({}, earlier)
    assert (parcel.subject, parcel.format, parcel.files[0].content) == (
        "Refunds",
        "markdown",
        b"cells",
    )
    assert read_parcel({"text": earlier[1]["markdown"]}, earlier).format == "markdown"
    assert read_parcel({"text": "Hi", "files": []}, earlier).files == []
    with pytest.raises(NodeError, match=r"'/etc/hosts'\. They made: a\.xlsx"):
        read_parcel({"files": ["/etc/hosts"]}, earlier)


def test_a_files_name_is_one_harmless_name():
    stated = [
        "../../.git/config",
        "--force.sh",
        'a"\r\nb.txt',
        "CON.txt",
        "A.md",
        "a.md",
        "华" * 99 + ".md",
    ]
    parcel = read_parcel({"files": [{"name": name, "base64": ""} for name in stated]}, [])
    names = ["config", "force.sh", "a_b.txt", "_CON.txt", "A.md", "2-a.md", "华" * 50 + ".md"]
    assert [file.name for file in parcel.files] == names


@pytest.mark.parametrize(
    ("kind", "fault", "note"),
    [
        ("webhook", (404, ""), "该渠道的 Webhook 收到了 HTTP 404 Not Found。"),
        ("wecom", (200, {"errcode": 93000}), "errcode 93000：地址有误，或机器人已被移出群聊。"),
        ("webhook", HANG_UP, "该渠道的 Webhook 连接中断。 out 未再次执行：审批被拒绝。"),
    ],
)
async def test_a_failure_is_told_in_the_callers_language(
    sending, robot, service, kind, fault, note
):
    service.faults = [fault]
    call = sending(robot(kind), text="你好")
    call.context = replace(call.context, language="zh")
    await call.decide()
    if fault == HANG_UP:
        await call.decide("rejected")
    assert note in (await call.ended()).note
