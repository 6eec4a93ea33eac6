import asyncio
import base64
import json
import re
import threading
from dataclasses import dataclass

import pytest

from reachnet import Client
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.base import sha256
from tests.support.command import HANDBOOK, TOKEN, Reach, eventually
from tests.support.receivers import HANG_UP, SECRET, Mailbox, Robots, mail_server, robots

GOAL = "How many days of annual leave do employees get?"
SETTINGS = """
[channels.mail]
kind = "email"
host = "127.0.0.1"
port = {port}
security = "none"
sender = "reach@example.com"
to = "me@example.com"

[channels.hook]
kind = "webhook"
url_variable = "HOOK_URL"
secret_variable = "HOOK_SIGNING"
users = ["li"]

[channels.unset]
kind = "slack"
url_variable = "NO_SUCH_URL"
"""
FRAME = """<html><head></head><body>
<main>{{ alerts }} {{ body }} {{ conflicts }} {{ notes }} {{ references }}</main>
</body></html>"""
SHEET = """
import base64, json
content = base64.b64encode("地区,退款\\n华东,12\\n".encode()).decode()
print(json.dumps({"file": {"name": "华东退款.csv", "base64": content}}))
"""


@dataclass
class Network:
    reach: Reach
    box: Mailbox
    hooks: Robots

    def waiting(self, *channels, goal=GOAL):
        flags = [word for name in channels for word in ("--to", name)]
        run = self.reach("run", goal, "--docs", HANDBOOK, "--json", *flags)
        assert run.code == 3, run.stderr
        return run, {each["node"]: _id(each) for each in run.json["waiting"]["approvals"]}


def _id(request):
    return ApprovalRequest.model_validate(request).id


@pytest.fixture(scope="module")
def running(tmp_path_factory, new_home):
    reach = Reach(new_home(tmp_path_factory.mktemp("home")), tmp_path_factory.mktemp("work"))
    with mail_server() as box, robots() as hooks:
        (reach.folder / "reach.toml").write_text(SETTINGS.format(port=box.port))
        reach.environment |= {"HOOK_URL": hooks.url("webhook"), "HOOK_SIGNING": SECRET}
        with reach.up("--docs", HANDBOOK):
            yield Network(reach, box, hooks)


@pytest.fixture
def network(running):
    running.box.messages.clear()
    running.hooks.taken.clear()
    return running


def test_mail_arrives_once_with_its_attachment_though_two_people_approve(network):
    reach = network.reach
    run, approvals = network.waiting("mail", "mail")
    [output] = run.json["outputs"]
    published = (reach.folder / output).read_bytes()
    assert not network.box.messages
    assert "To: me@example.com" in run.stderr
    assert sha256(published) in run.stderr
    assert f"| {run.json['report']['markdown'].splitlines()[0].removeprefix('# ')}" in run.stderr

    racing = [reach.start("approvals", "approve", approvals["mail"], "--json") for _ in range(2)]
    won, lost = sorted(map(reach.finish, racing), key=lambda each: each.code)
    assert (won.code, lost.code) == (0, 1)
    [message], [receipt] = network.box.messages, won.json["deliveries"]
    [attachment] = message.iter_attachments()
    assert attachment.get_payload(decode=True) == published
    assert (receipt["state"], receipt["reference"]) == ("sent", message["Message-ID"])
    assert receipt["reference"] in reach("goals", "show", run.json["id"]).stderr
    assert receipt["id"] in reach("audit", "--goal", run.json["id"], "--json").stdout


def test_of_two_channels_only_the_approved_one_sends_and_the_report_is_kept(network):
    run, approvals = network.waiting("mail", "hook")
    assert network.reach("approvals", "reject", approvals["mail"]).code == 3
    done = network.reach("approvals", "approve", approvals["hook"], "--json")
    assert (done.code, done.json["state"]) == (1, "failed")
    assert [each["state"] for each in done.json["deliveries"]] == ["rejected", "sent"]
    assert (done.json["report"], done.json["outputs"]) == (run.json["report"], run.json["outputs"])
    [posted] = network.hooks.taken
    assert (posted["goal"], network.box.messages) == (run.json["id"], [])
    assert base64.b64decode(posted["files"][0]["base64"]).decode() == run.json["report"]["markdown"]
    stored = b"".join(f.read_bytes() for f in network.reach.home.root.rglob("*") if f.is_file())
    assert b"hidden-part" not in stored
    assert SECRET.encode() not in stored


def test_a_delivery_in_doubt_asks_a_person(network):
    _, approvals = network.waiting("hook")
    network.hooks.faults.append(HANG_UP)
    again = network.reach("approvals", "approve", approvals["hook"], "--json")
    assert (again.code, "may have arrived" in again.stderr) == (3, True)
    [request] = again.json["waiting"]["approvals"]
    done = network.reach("approvals", "reject", _id(request), "--json")
    [receipt] = done.json["deliveries"]
    assert (receipt["state"], len(network.hooks.taken)) == ("in_doubt", 1)
    cause, _, decision = receipt["note"].rpartition(" hook was not run again: ")
    assert (bool(cause), "may have" in cause) == (True, False), cause
    assert decision == "its approval was rejected."
    assert network.reach("agents", "show", "publishing", "--json").json["success_rate"] < 1


def test_a_cancelled_goal_keeps_what_it_did_and_deciding_writes_no_second_copy(network):
    reach, goal = network.reach, "说明年假的天数和火星基地的氧气配额"
    (reach.folder / "look.html.jinja").write_text(FRAME)
    flags = ["--to", "mail", "--to", "hook", "--out", "private", "--template", "look.html.jinja"]
    before = set(reach.folder.glob("out/*"))
    run = reach("run", goal, "--docs", HANDBOOK, "--json", *flags)
    assert run.code == 3, run.stderr
    assert "已发布 private/report.md" in run.stderr
    assert "请加上 --format html" in run.stderr
    assert not re.search("Published|No evidence|Warning|completed", run.stderr)
    asked = {each["node"]: _id(each) for each in run.json["waiting"]["approvals"]}

    approved = reach("approvals", "approve", asked["hook"])
    assert (approved.code, approved.stdout, set(reach.folder.glob("out/*"))) == (3, "", before)
    decided, waits, receipt = approved.stderr.splitlines()
    assert (decided, asked["mail"] in waits) == ("已批准 hook。", True)
    assert receipt in reach("goals", "cancel", run.json["id"]).stderr

    shown = reach("goals", "show", run.json["id"], "--json").json
    assert (shown["state"], shown["waiting"], bool(shown["gaps"])) == ("canceled", None, True)
    for kept in ("plan", "report", "warnings", "gaps"):
        assert shown[kept] == run.json[kept]
    assert [each["state"] for each in shown["steps"][-2:]] == ["canceled", "completed"]
    assert [each["state"] for each in shown["deliveries"]] == ["sent", "canceled"]
    recorded = reach("audit", "--goal", run.json["id"], "--json").stdout
    assert re.search(r'"channel": ?"mail", ?"state": ?"canceled"', " ".join(recorded.split()))


async def test_a_goal_that_is_cancelled_while_it_sends_keeps_every_receipt(network, monkeypatch):
    reach, arrived, release = network.reach, threading.Event(), threading.Event()
    run, approvals = network.waiting("mail", "hook")
    await reach.aside("approvals", "approve", approvals["mail"])

    class Stalling(list):
        def append(self, posted):
            arrived.set()
            release.wait(60)

    monkeypatch.setattr(network.hooks, "taken", Stalling())
    sending = reach.start("approvals", "approve", approvals["hook"], "--json")
    try:
        assert await asyncio.to_thread(arrived.wait, 60)
        async with Client(reach.home.address("coordinator"), TOKEN) as client:
            await client.cancel(run.json["id"])
    finally:
        release.set()
    result = reach.finish(sending).json
    receipts = [(each["channel"], each["state"]) for each in result["deliveries"]]
    assert (result["state"], receipts) == ("canceled", [("mail", "sent"), ("hook", "in_doubt")])
    for kept in ("plan", "report", "outputs"):
        assert result[kept] == run.json[kept]
    assert result["basis"]["request"] == run.json["basis"]["request"]


async def test_a_channel_is_refused_before_any_work(network):
    reach = network.reach
    refused = await reach.aside("run", GOAL, "--to", "unset", "--json")
    assert (refused.code, "NO_SUCH_URL is not set" in refused.stderr) == (2, True)
    assert [step["subtask"] for step in refused.json["steps"]] == ["plan"]
    token = (await reach.aside("token", "create", "li", "--json")).json["token"]
    async with Client(reach.home.address("coordinator"), token) as client:
        assert (
            "no channel 'mail' for li. Choose from: hook."
            in (await client.run(GOAL, to="mail")).reason
        )
        waiting = await client.run(GOAL, to=["hook"], formats="html")
        assert (waiting.state, "File: report.html" in waiting.reason) == ("input_required", True)
        await client.cancel(waiting.id)


async def test_a_failed_delivery_is_sent_again_as_it_was_published(network):
    reach = network.reach
    async with Client(reach.home.address("coordinator"), TOKEN) as client:
        first = await client.run("年假有多少天？", to="hook", formats=["md", "html"])
        assert "has not ended" in (await client.send(first.id, to="hook")).reason
        network.hooks.faults.append((404, ""))
        failed = await reach.aside("approvals", "approve", first.waiting.approvals[0].id)
        assert (failed.code, "收到了 HTTP 404" in failed.stderr) == (1, True)
        again = await reach.aside("goals", "send", first.id, "--to", "hook", "--json")
        assert (again.code, network.hooks.taken) == (3, [])
        [request] = again.json["waiting"]["approvals"]
        assert request["arguments"] == first.waiting.approvals[0].arguments
        done = (await reach.aside("approvals", "approve", _id(request), "--json")).json
        assert [step["subtask"] for step in done["steps"]] == ["plan", "deliver-hook"]
        assert (done["state"], done["follows"], len(network.hooks.taken)) == (
            "completed",
            first.id,
            1,
        )
        assert "No goal has the id" in (await client.send("unknown", to="hook")).reason


async def test_a_follow_up_is_not_sent(network):
    _, approvals = network.waiting("hook")
    first = network.reach("approvals", "approve", approvals["hook"], "--json").json
    async with Client(network.reach.home.address("coordinator"), TOKEN) as client:
        second = await client.run("shorter", follow=first["id"])
    assert (second.state, second.deliveries) == ("completed", [])


@pytest.mark.long
def test_a_worker_mails_the_file_that_an_earlier_step_made(network):
    reach = network.reach
    skill = reach.folder / "clerk/skills/refund_sheet"
    skill.mkdir(parents=True)
    (skill / "main.py").write_text(SHEET)
    manifest = {
        "name": "refund_sheet",
        "description": "Puts the refunds in a spreadsheet.",
        "parameters": {"type": "object"},
        "execution": {"command": "python3 main.py"},
    }
    (skill / "schema.json").write_text(json.dumps(manifest))
    agent = '[agent]\nname = "clerk"\ndescription = "Reports on refunds."\n[channels.mail]\n'
    (reach.folder / "clerk/agent.toml").write_text(agent)
    with reach.running("serve", "clerk/agent.toml", "--port", 0):
        eventually(lambda: "clerk" in reach("agents", "list").stdout)
        run = reach("run", "Put the refunds in a spreadsheet and e-mail it to me", "--json")
        assert (run.code, "File: 华东退款.csv" in run.stderr) == (3, True), run.stderr
        [request] = run.json["waiting"]["approvals"]
        done = reach("approvals", "approve", _id(request), "--json")
    assert [each["state"] for each in done.json["deliveries"]] == ["sent"]
    [message] = network.box.messages
    [attachment] = message.iter_attachments()
    assert (attachment.get_filename(), attachment.get_content()) == (
        "华东退款.csv",
        "地区,退款\n华东,12\n",
    )


def test_an_operator_checks_the_set_up_without_sending(network):
    reach = network.reach
    listed = reach("channels", "list", "--json")
    assert {each["name"]: each["ok"] for each in listed.json} == {
        "mail": True,
        "hook": True,
        "unset": False,
    }
    assert "hidden-part" not in listed.stdout
    assert (reach("channels", "test", "mail").code, network.box.messages) == (0, [])
    assert (reach("channels", "test", "hook", "--send").code, len(network.hooks.taken)) == (0, 1)
    assert reach("channels", "test", "unset").code == 2
