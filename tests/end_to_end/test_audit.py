"""One network with a worker and a collector, which is stopped before its log is read."""

import json
import threading
from dataclasses import dataclass

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from reachnet.audit.reading import read_goal
from reachnet.contracts.standards import Amendments
from reachnet.settings import Settings
from reachnet_coordinator.auditing.replay import replay
from tests.support.command import TOKEN, Reach, eventually
from tests.support.endpoint import Endpoint, Reply
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import copy_example, deliveries

pytestmark = needs_sandbox

KEY = "sk-" + "Zq7" * 10
TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
ACTION = "查询华东区订单 ORD-2024-8899 并通知客户"
QUESTION = "How much is the meal allowance?"
SECTION = {"required_sections": {"sections": ["Appendix"]}}


@dataclass
class Day:
    reach: Reach
    collector: Endpoint
    token: str
    action: str
    report: str
    failed: str
    metrics: dict[str, httpx.Response]


def rpc(http: httpx.Client, method: str, params: dict, **headers: str) -> dict:
    call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return http.post("/", json=call, headers=headers).json()["result"]


def submit(http: httpx.Client, *parts: dict, **headers: str) -> str:
    message = {"messageId": "1", "role": "ROLE_USER", "parts": parts}
    return rpc(http, "SendMessage", {"message": message}, **headers)["task"]["id"]


def bearing(token: str, url: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}", "A2A-Version": "1.0"}
    return httpx.Client(base_url=url, headers=headers, timeout=60)


def work(reach: Reach, collector: Endpoint) -> Day:
    url = reach.home.address("coordinator")
    with bearing(TOKEN, url) as operator:
        token = operator.post("/tokens", json={"user": "li", "scopes": ["submit", "approve"]})
        report = submit(operator, {"text": f"{QUESTION} {KEY}"})
        demand = {"data": {"standards": {"standards": SECTION}}}
        failed = submit(operator, {"text": QUESTION}, demand)
        with bearing(token.json()["token"], url) as li:
            action = submit(li, {"text": ACTION}, traceparent=f"00-{TRACE}-{PARENT}-01")
            [approval] = li.get("/approvals").json()
            li.post(f"/approvals/{approval['id']}", json={"decision": "approved"})
            eventually(lambda: "COMPLETED" in rpc(li, "GetTask", {"id": action})["status"]["state"])
            statuses = [li.get(f"/audit/{goal}").status_code for goal in (action, report, "none")]
            assert statuses == [200, 404, 404]
            metrics = {"operator": operator.get("/metrics"), "li": li.get("/metrics")}
    metrics["nobody"] = httpx.get(f"{url}/metrics")
    return Day(reach, collector, token.json()["token"], action, report, failed, metrics)


@pytest.fixture(scope="module")
def day(tmp_path_factory, new_home) -> Day:
    folder = tmp_path_factory.mktemp("audited")
    reach, worker = Reach(new_home(folder / "home"), folder), copy_example(folder)
    (folder / "docs").mkdir()
    for year, yuan in ((2025, 150), (2026, 180)):
        text = f"# Expenses\n\nDate: {year}-03-01\n\nThe meal allowance is {yuan} yuan a day.\n"
        (folder / f"docs/{year}.md").write_text(text)
    with Endpoint([Reply(b"")]) as collector:
        threading.Thread(target=collector.serve_forever, args=[0.01], daemon=True).start()
        (folder / "reach.toml").write_text(f'[telemetry]\notlp_endpoint = "{collector.url}"\n')
        try:
            with reach.up("--docs", "docs"), reach.running("serve", worker):
                day = work(reach, collector)
                eventually(lambda: len({service for service, _ in spans_of(day)}) == 6)
                eventually(lambda: "notify_user" in [s.name for _, s in spans_of(day)])
        finally:
            collector.shutdown()
    return day


def spans_of(day: Day) -> list:
    batches = [ExportTraceServiceRequest.FromString(each.body) for each in day.collector.received]
    return [
        (
            next(a.value.string_value for a in of.resource.attributes if a.key == "service.name"),
            span,
        )
        for batch in batches
        for of in batch.resource_spans
        for scope in of.scope_spans
        for span in scope.spans
    ]


def streamed(day: Day) -> str:
    return "".join(path.read_text("utf-8") for path in day.reach.home.root.glob("audit/*/*.jsonl"))


async def differences(day: Day, goal: str, standards: dict | None = None, **settings) -> list:
    home, amendments = day.reach.home, Amendments.model_validate(standards) if standards else None
    records = await read_goal(home, goal)
    result = await replay(home, Settings.model_validate(settings), records, amendments)
    assert result.decisions
    return [(each.kind, each.now) for each in result.differences]


def test_a_goals_records_tell_who_asked_who_approved_and_what_ran_where(day):
    records = day.reach("audit", "--goal", day.action, "--json").lines

    assert {(each["goal"], each["request"]) for each in records} == {(day.action, ACTION)}
    assert {each["trace"] for each in records} == {TRACE}
    assert all(each["plan"]["subtasks"][0]["agent"] == "order-assistant" for each in records)
    notifying = [each for each in records if each["node"] == "notify_user"]
    told = [(each["event"], each["user"]) for each in notifying if each["event"] != "route"]
    assert told == [(e, "li") for e in ("approval", "decision", "approval", "effect", "call")]
    ran = notifying[-1]
    assert (ran["agent"], ran["caller"]) == ("order-assistant", "coordinator")
    assert ran["arguments"]["order_id"] == "ORD-2024-8899"
    assert ran["sandbox"]["isolation"] == "bubblewrap"
    assert ran["sandbox"]["write"][0].endswith("outbox.jsonl")
    states = [each["result"]["state"] for each in records if each["event"] == "outcome"]
    assert states == ["input_required", "completed"]
    assert [each["event"] for each in records].count("plan") == 1


def test_a_named_token_reads_the_timeline_of_its_own_goals_only(day):
    li = Reach(day.reach.home, day.reach.folder)
    li.environment["REACH_TOKEN"] = day.token

    assert "approved by li: notify_user" in li("audit", "--goal", day.action).stdout
    assert li("audit", "--goal", day.report).code == 2
    assert "scope admin" in li("audit").stderr


async def test_a_goal_that_fails_has_its_rulings_recorded(day):
    records = await read_goal(day.reach.home, day.failed)

    rulings = [each.result for each in records if each.event == "ruling"]
    assert (rulings[:3], rulings[-1]) == (["prefer", "rework", "rework"], "fail")
    assert records[-1].result["state"] == "failed"


@pytest.mark.sqlite
def test_no_key_is_in_the_files_and_no_text_in_a_span(day):
    sent = b"".join(each.body for each in day.collector.received)

    assert f"{QUESTION} [redacted]" in streamed(day)
    assert "zq7" not in streamed(day).lower()
    assert not any(text in sent for text in (b"Zq7", b"meal", b"ORD-2024"))


def test_spans_make_one_tree_across_processes_under_the_callers(day):
    spans = {s.span_id.hex(): (at, s) for at, s in spans_of(day) if s.trace_id.hex() == TRACE}
    [(service, span)] = [each for each in spans.values() if each[1].name == "notify_user"][-1:]

    path = [(service, span.name)]
    while span.parent_span_id.hex() != PARENT:
        service, span = spans[span.parent_span_id.hex()]
        path.append((service, span.name))
    assert path == [
        ("order-assistant", "notify_user"),
        ("order-assistant", "task"),
        *(("coordinator", name) for name in ("agent:order-assistant", "goal", "task")),
    ]


def test_metrics_are_for_an_admin_and_hold_nobodys_text(day):
    assert [day.metrics[who].status_code for who in ("nobody", "li")] == [401, 403]
    text = day.metrics["operator"].text
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["reach_tasks_total", "completed"] == 2
    assert samples["reach_node_calls_total", "agent:research", "ok"] == 2
    assert samples["reach_node_seconds_bucket", "+Inf", "agent:research"] == 2
    assert samples["reach_decisions_total", "approved"] == 1
    assert not any(word in text for word in ("meal", "ORD-", '"li"'))


async def test_a_replay_shows_no_difference_and_has_no_effect(day):
    before = streamed(day)

    for goal in (day.action, day.report, day.failed):
        assert await differences(day, goal) == []

    assert streamed(day) == before
    assert len(deliveries(day.reach.folder / "order-assistant/agent.toml")) == 1


async def test_a_replay_shows_what_a_changed_rule_setting_or_standard_decides(day):
    rule = {"rules": [{"trigger": "meal allowance", "target": "order-assistant"}]}
    lenient = {"required_sections": SECTION["required_sections"] | {"severity": "warning"}}

    assert await differences(day, day.report, routing=rule) == [("route", "order-assistant")]
    assert await differences(day, day.action, routing=rule) == []
    assert await differences(day, day.report, {"precedence": ["trust"]}) == [
        ("plan", "trust"),
        ("ruling", "unresolved by precedence (source_conflict)"),
    ]
    impatient = await differences(day, day.failed, limits={"rework_rounds": 0})
    assert impatient[0] == ("ruling", "fail by required_sections (draft on writing)")
    regraded = await differences(day, day.failed, {"standards": lenient})
    assert regraded[0] == ("standard", 'warning {"sections":["Appendix"]}')


@pytest.mark.sqlite
def test_the_commands_exit_1_on_a_difference_or_an_edit(day):
    (day.reach.folder / "strict.toml").write_text("[standards.length]\nmax_words = 3\n")
    replayed = day.reach("audit", "replay", day.report, "--standards", "strict.toml", "--check")
    assert (replayed.code, "length would have to be checked anew" in replayed.stdout) == (1, True)

    assert day.reach("audit", "verify").code == 0
    [path] = day.reach.home.root.glob("audit/order-assistant/*.jsonl")
    whole = path.read_text("utf-8")
    lines = whole.splitlines()
    path.write_text("\n".join([json.dumps(json.loads(lines[0]) | {"user": "x"}), *lines[1:], ""]))
    verified = day.reach("audit", "verify")
    path.write_text(whole, "utf-8")
    assert verified.code == 1
    assert verified.stdout.startswith("order-assistant: record 1 was edited in audit/")
