"""compose.yaml, run as processes with no disk in common, and used as from another machine."""

import json
import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator

import httpx
import pytest

from reachnet.home import Home
from tests.support.command import HANDBOOK, TOKEN, Reach
from tests.support.compose import ROOT, Stack, compose_config
from tests.support.encoders import require_encoders
from tests.support.workers import copy_example, deliveries

# It names its own database, so one pass is enough. Its first goal also waits for seven processes.
pytestmark = [pytest.mark.sqlite, pytest.mark.timeout(300)]

AGENTS = ["research", "writing", "qa", "publishing"]
SECRETS = {"POSTGRES_PASSWORD": "a-password", "REACH_TOKEN": TOKEN}
POLICY = "# 退款政策\n\n客户可以在收货后十四天内申请退款。\n"


@pytest.mark.parametrize("secret", SECRETS)
def test_a_missing_secret_stops_it_by_name(secret):
    read = compose_config(SECRETS | {secret: ""})
    assert read.returncode and f"required variable {secret}" in read.stderr


def test_only_the_coordinator_has_a_port_and_the_token_and_nothing_runs_as_root():
    services = json.loads(compose_config(SECRETS).stdout)["services"]
    assert set(services) == {"postgres", "coordinator", *AGENTS}
    for name, service in services.items():
        assert ("ports" in service) == (TOKEN in json.dumps(service)) == (name == "coordinator")
        assert service["user"] in ("postgres", "10001:10001")
        assert service["healthcheck"]["test"] and "container_name" not in service
    assert services["coordinator"]["ports"][0]["host_ip"] == "127.0.0.1"


def test_a_build_is_sent_exactly_what_the_dockerfile_copies():
    lines = re.findall(r"^COPY (?!--from)(.+) \S+$", (ROOT / "Dockerfile").read_text(), re.M)
    copied = {name for line in lines for name in line.split()}
    assert copied == set(re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.M))
    assert all((ROOT / name).exists() for name in copied)


@pytest.fixture(scope="module")
def stack(postgres, tmp_path_factory) -> Iterator[Stack]:
    if sys.platform != "linux":
        pytest.skip("It needs many loopback addresses, which only Linux has by default.")
    require_encoders()
    folder = tmp_path_factory.mktemp("compose")
    shutil.copytree(HANDBOOK / "en", folder / "documents")
    with postgres.database() as url:
        stack = Stack.read(SECRETS | {"REACH_DOCUMENTS": str(folder / "documents")}, folder, url)
        try:
            started = [stack.start(name) for name in [*AGENTS, "research", "coordinator"]]
            worker = ["reach", "serve", str(copy_example(folder))]
            for container in [*started, stack.start("orders", worker, like="writing")]:
                container.wait()
            yield stack
        finally:
            stack.stop()


@pytest.fixture
def laptop(stack, tmp_path) -> Iterator[Reach]:
    """A machine that knows only the coordinator's address and a token."""
    reach = Reach(Home(tmp_path / "home"), tmp_path)
    reach.environment["REACH_URL"] = f"http://{stack.containers['coordinator'][0].host}:8800"
    yield reach
    assert not (reach.home.root / "data").exists() and not (reach.home.root / "token").exists()


def test_no_home_holds_a_token_a_key_or_a_database(stack):
    held = {path.name for path in stack.folder.glob("*/home/*")}
    assert "addresses" in held and not held & {"token", "keys"}
    assert not list(stack.folder.glob("*/home/data/*.db"))


def searches_by(container) -> int:
    headers = {"Authorization": f"Bearer {TOKEN}"}
    nodes = httpx.get(f"http://{container.host}:8801/nodes", headers=headers, verify=False).json()
    return sum(node["calls"] for node in nodes)


def test_goals_are_spread_over_replicas_and_audited_from_afar(stack, laptop):
    (laptop.folder / "goals").write_text(
        "How much annual leave do I get?\nWho approves expenses?\n"
    )
    results = laptop("run", "--batch", "goals", "--json").lines
    assert [each["state"] for each in results] == ["completed"] * 2
    assert results[0]["report"]["sentences"][0]["citations"][0]["source"] == "leave.md"
    assert (laptop.folder / results[0]["outputs"][0]).is_file()
    assert all(searches_by(each) for each in stack.containers["research"])

    goal = results[0]["id"]
    agents = {record["agent"] for record in laptop("audit", "--goal", goal, "--json").lines}
    assert agents >= {"coordinator", "research", "qa", "publishing"}
    assert laptop("audit", "verify", "--json").json["ok"]
    replay = laptop("audit", "replay", goal, "--json").json
    assert replay["decisions"] and not replay["differences"]


def test_a_folder_that_the_network_cannot_see_is_sent_and_stays_its_senders(laptop):
    laptop.environment["REACH_TOKEN"] = laptop("token", "create", "li", "--json").json["token"]
    policy = laptop.folder / "文档" / "售后" / "退款.md"
    policy.parent.mkdir(parents=True)
    policy.write_text(POLICY, "gbk")
    result = laptop("run", "客户多久之内可以申请退款？", "--docs", "文档", "--json").json
    [citation] = result["report"]["sentences"][0]["citations"]
    assert (citation["source"], "十四天" in citation["quote"]) == ("售后/退款.md", True)

    policy.write_text(POLICY.replace("十四", "七"))
    recheck = laptop("verify", result["outputs"][0], "--docs", "文档", "--json")
    assert (recheck.code, recheck.json["sources"][0]["state"]) == (1, "changed")


def test_qa_verifies_against_todays_documents_without_their_folder(stack, laptop):
    assert not (stack.containers["qa"][0].folder / "documents").exists()
    claim = "The car park closes at nine every evening."
    (stack.folder / "documents" / "parking.md").write_text(f"# Parking\n\n{claim}\n")
    (laptop.folder / "notice.md").write_text(f"{claim}\n")
    verified = laptop("verify", "notice.md", "--docs", "documents", "--json")
    assert verified.code == 0 and "parking.md" in verified.stdout


def test_a_worker_on_its_own_machine_acts_once_on_an_approval_from_afar(stack, laptop):
    goal = "Check order ORD-2024-8899 in east china and notify the customer"
    waiting = laptop("run", goal, "--json")
    [approval] = laptop("approvals", "list", "--json").json
    agent_file = stack.folder / "order-assistant" / "agent.toml"
    assert (waiting.code, deliveries(agent_file)) == (3, [])
    assert laptop("approvals", "approve", approval["id"], "--json").json["state"] == "completed"
    assert len(deliveries(agent_file)) == 1


def test_work_goes_on_when_a_replica_is_killed(stack, laptop):
    doomed, survivor = stack.containers["research"]
    os.kill(doomed.process.pid, signal.SIGKILL)
    doomed.process.wait()
    assert not doomed.is_healthy
    (laptop.folder / "goals").write_text("How long is sick leave?\nWho is on call?\n")
    results = laptop("run", "--batch", "goals", "--json").lines
    assert [each["state"] for each in results] == ["completed"] * 2
    [research] = [
        each for each in laptop("agents", "list", "--json").json if each["name"] == "research"
    ]
    answering = [each["url"] for each in research["replicas"] if each["healthy"]]
    assert research["healthy"] and answering == [f"http://{survivor.host}:8801"]
