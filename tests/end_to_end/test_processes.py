"""Starting, sharing, killing and stopping the network."""

import asyncio
import signal
import socket
from contextlib import ExitStack

import httpx
import pytest

from reachnet_agents.writing.agent import Writing
from tests.support.command import HANDBOOK, eventually, free_ports
from tests.support.serving import served

RUN = ("run", "How many days of annual leave do employees get?", "--docs", HANDBOOK, "--json")


class SlowWriter(Writing):
    """Holds each goal in the middle until the test lets it go."""

    def __init__(self, runtime):
        super().__init__(runtime)
        self.reached, self.released, self.canceled = (asyncio.Event() for _ in range(3))
        self.runs = 0

    async def handle(self, assignment):
        self.runs += 1
        self.reached.set()
        await self.released.wait()
        return await super().handle(assignment)

    async def cancel(self, task, user):
        self.canceled.set()


@pytest.fixture
async def writer(reach, make_runtime):
    agent = SlowWriter(make_runtime("writing"))
    async with served(agent):
        yield agent


def test_a_run_starts_a_network_and_stops_it_with_a_private_token(reach):
    del reach.environment["REACH_TOKEN"]

    assert reach(*RUN).json["state"] == "completed"
    assert reach.processes() == []
    assert (reach.home.root / "token").stat().st_mode & 0o777 == 0o600


def test_runs_at_once_on_one_home_all_work(reach):
    goals = [RUN[1], "出差住宿的报销上限是多少？", "Can annual leave be carried over?"]

    running = [reach.start("run", goal, *RUN[2:]) for goal in goals]
    results = [reach.finish(process).json for process in running]

    for result in results:
        assert (reach.folder / result["outputs"][0]).read_text() == result["report"]["markdown"]
    assert reach.processes() == []


async def test_ctrl_c_cancels_the_goal_and_leaves_no_process(reach, writer):
    running = reach.start(*RUN)
    await writer.reached.wait()

    running.send_signal(signal.SIGINT)
    finished = await asyncio.to_thread(reach.finish, running)

    assert finished.code == 130
    assert reach.processes() == []
    assert writer.canceled.is_set()
    assert (await reach.aside("goals", "list", "--json")).json[0]["state"] == "canceled"


def test_ctrl_c_while_the_network_starts_leaves_no_process(reach):
    running = reach.start(*RUN)
    eventually(reach.processes)

    running.send_signal(signal.SIGINT)

    assert reach.finish(running).code == 130
    assert reach.processes() == []


@pytest.mark.long
async def test_a_coordinator_killed_mid_goal_finishes_it_after_a_restart(reach, writer):
    with reach.up():
        running = reach.start(*RUN)
        await writer.reached.wait()
        killed = reach.process_of("coordinator")

        killed.kill()
        writer.released.set()
        result = (await asyncio.to_thread(reach.finish, running)).json
        research = (await reach.aside("agents", "show", "research", "--json")).json

        assert reach.process_of("coordinator").pid != killed.pid
    assert "25 days" in result["report"]["markdown"]
    assert writer.runs == 1
    assert max(node["calls"] for node in research["nodes"]) == 1


@pytest.mark.long
async def test_a_goal_outlives_every_process(reach, writer):
    running = reach.start(*RUN)
    await writer.reached.wait()

    for process in (running, *reach.processes()):
        process.kill()
    goal_id = reach.finish(running).stderr.split()[1]
    writer.released.set()
    shown = await reach.aside("goals", "show", goal_id, "--wait", "--out", "out", "--json")

    assert shown.json["state"] == "completed"
    assert "25 days" in (reach.folder / "out/report.md").read_text()


@pytest.mark.long
async def test_a_goal_survives_an_orderly_stop(reach, writer):
    running = reach.start(*RUN)
    await writer.reached.wait()

    running.kill()
    goal_id = reach.finish(running).stderr.split()[1]
    await asyncio.to_thread(eventually, lambda: not reach.processes())
    writer.released.set()

    shown = await reach.aside("goals", "show", goal_id, "--wait", "--json")
    assert shown.json["state"] == "completed"


@pytest.mark.long
async def test_up_takes_over_once_a_temporary_network_has_drained(reach, writer):
    port = free_ports(5)
    running = reach.start(*RUN)
    await writer.reached.wait()
    temporary = len(reach.processes())

    with ExitStack() as stack:
        up = asyncio.create_task(
            asyncio.to_thread(stack.enter_context, reach.running("up", "--port", port))
        )
        await asyncio.to_thread(eventually, lambda: len(reach.processes()) > temporary)
        await asyncio.wait([up], timeout=1.5)
        assert not up.done()
        writer.released.set()
        assert (await asyncio.to_thread(reach.finish, running)).code == 0
        await up
        assert reach.home.address("coordinator") == f"http://127.0.0.1:{port}"
        assert reach.home.address("publishing") == f"http://127.0.0.1:{port + 4}"


@pytest.mark.sqlite
def test_an_idle_network_holds_no_library_that_only_work_needs(reach):
    with reach.up() as supervisor:
        mapped = {each.pid: str(each.memory_maps()) for each in reach.processes()}

    assert "pydantic_core" not in mapped.pop(supervisor.pid)
    assert ["pydantic_core" in files for files in mapped.values()] == [True] * 5
    for library in ("cryptography", "jsonschema_rs", "numpy", "onnxruntime", "lxml", "tantivy"):
        assert not any(library in files for files in mapped.values()), library


def test_an_agent_restarts_with_the_settings_of_the_network_and_dies_with_it(reach):
    settings = reach.folder / "reach.toml"
    settings.write_text('[server]\npublic_urls = { qa = "https://qa.example.com" }\n')
    with reach.up() as supervisor:
        killed, address = reach.process_of("qa"), reach.home.address("qa")
        settings.unlink()

        killed.kill()
        assert "qa stopped; restarting it" in supervisor.stderr.readline()
        eventually(lambda: reach.home.address("qa") == address)
        card = httpx.get(f"{address}/.well-known/agent-card.json", timeout=60, trust_env=False)
        assert card.json()["url"].startswith("https://qa.example.com")

        supervisor.kill()
        eventually(lambda: not reach.processes())

    assert reach("goals", "list").code == 0


def test_a_port_in_use_is_named(reach):
    port = free_ports(5)

    with socket.create_server(("127.0.0.1", port + 2)):
        finished = reach("up", "--port", port)

    assert finished.code == 2
    assert f"Port {port + 2}, needed for writing, is already in use" in finished.stderr


@pytest.mark.long
def test_a_dead_agent_is_named_with_the_fix(reach):
    with reach.up():
        assert reach("agents", "list").code == 0

    with reach.running("serve", "coordinator", "--port", 0):
        finished = reach(*RUN)
        agents = reach("agents", "list", "--json").json

    assert finished.code == 1
    assert "research is not running. Start it with `reach serve`" in finished.json["reason"]
    assert [agent["healthy"] for agent in agents] == [False] * 4


def test_a_goal_with_no_documents_says_how_to_give_some(reach):
    finished = reach("run", "What is our leave policy?")

    assert finished.code == 2
    assert "--docs" in finished.stderr


def test_a_mistyped_setting_is_named_with_the_nearest_key(reach):
    (reach.folder / "reach.toml").write_text("[limits]\nrework_round = 1\n")

    finished = reach(*RUN)

    assert finished.code == 2
    assert "reach.toml: unknown key 'limits.rework_round'" in finished.stderr
    assert "'rework_rounds'" in finished.stderr


@pytest.mark.sqlite
def test_a_damaged_store_stops_the_start_with_its_name(reach):
    reach.home.database("agent-qa").write_text("Not a database. " * 100)

    finished = reach(*RUN)

    assert finished.code == 1
    assert "agent-qa.db is not a database" in finished.stderr
