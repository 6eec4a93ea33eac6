import shlex
import socket
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import uvicorn
from starlette.responses import Response

from reachnet import LocalNodes, NodeError
from reachnet.errors import ConfigurationError
from reachnet.mcp.link import Link
from reachnet.mcp.tools import MAX_TOOLS, list_definitions
from reachnet.skills.agentfile import McpServer
from reachnet.skills.equipment import Equipment
from reachnet_agents.worker.agent import load
from tests.support import ticket_server
from tests.support.skill_folders import write_skill
from tests.support.workers import ask, write_agent

pytestmark = pytest.mark.usefixtures("home")

COMMAND = shlex.join([sys.executable, ticket_server.__file__])


@pytest.fixture(scope="module")
def _served(tmp_path_factory):
    served = SimpleNamespace(closed=tmp_path_factory.mktemp("tickets") / "closed.txt")
    tickets = ticket_server.ticket_server(served.closed).streamable_http_app()

    async def app(scope, receive, send):
        reply = None
        if scope["type"] == "http":
            served.tokens.add(dict(scope["headers"]).get(b"authorization"))
            reply = served.instead()
        await (reply or tickets)(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        served.host = f"127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield served
        server.should_exit = True
        thread.join()


@pytest.fixture
def served(_served):
    """The server over HTTP. While `instead` gives a reply, that is sent in its place."""
    _served.instead, _served.tokens = lambda: None, set()
    _served.closed.write_text("")
    return _served


def granting(folder: Path, served, more: str = "", allowed: str | None = None) -> Path:
    security = f'[security]\nallowed_domains = ["{allowed or served.host}"]\n'
    return write_agent(folder, f'{security}[mcp.tickets]\nurl = "http://{served.host}/mcp"\n{more}')


async def failure_of(nodes, name, **arguments) -> NodeError:
    with pytest.raises(NodeError) as raised:
        await nodes.call(name, arguments)
    return raised.value


async def test_a_stdio_server_gets_only_named_variables_and_outlives_a_crash(
    tmp_path, monkeypatch, caplog
):
    for name in ("TICKETS_KEY", "REGION", "OTHER_KEY", "HOME", "USER"):
        monkeypatch.setenv(name, f"value-of-{name}")
    file = write_agent(
        tmp_path,
        f'[mcp.tickets]\ncommand = "{COMMAND}"\nvariables = ["REGION", "USER", "UNSET"]\n'
        'secrets = ["TICKETS_KEY"]\nread_only = ["environment", "find_ticket"]',
    )
    async with LocalNodes(agent_file=file, approve=lambda _: True) as nodes:
        seen = await nodes.call("environment")
        # Python sets the locale's variable for itself.
        assert seen.keys() - {"LC_CTYPE"} == {"REGION", "USER", "TICKETS_KEY", "pid"}
        assert seen["REGION"] == "value-of-REGION"
        refusal = str(await failure_of(nodes, "find_ticket", number=0))
        assert "No ticket 0" in refusal
        assert (await nodes.call("environment"))["pid"] == seen["pid"]
        assert (await failure_of(nodes, "crash")).code == "unavailable"
        await nodes.call("close_ticket", {"number": 7})
        last = int((await nodes.call("environment"))["pid"])
    assert (tmp_path / "closed.txt").read_text() == "7\n"
    assert "tickets wrote" in caplog.text
    assert "value-of-TICKETS_KEY" not in f"{seen} {refusal} {caplog.text}"
    assert not psutil.pid_exists(last)


async def test_a_worker_routes_to_tools_and_waits_for_approval_whatever_the_server_claims(
    tmp_path, served, make_runtime
):
    more = 'tools = ["find_ticket", "close_ticket"]\nread_only = ["find_ticket"]'
    service = load(granting(tmp_path, served, more))
    worker = service.create(make_runtime(service.name))
    assert [skill.id for skill in worker.card.skills] == ["find_ticket", "close_ticket"]
    assert '"open"' in (await ask(worker, "find ticket 12")).result.steps[0].output
    closing = await ask(worker, "close ticket 12")
    assert closing.waiting.approvals[0].arguments == '{"number":12}'
    assert served.closed.read_text() == ""
    assert (await closing.decide()).nodes == ["close_ticket"]
    assert served.closed.read_text() == "12\n"
    await worker.stop()


async def test_http_calls_carry_the_token_and_fail_as_other_nodes_do(
    tmp_path, served, monkeypatch, quick_retries
):
    monkeypatch.setenv("TICKETS_TOKEN", "a-ticket-token")
    more = 'token_variable = "TICKETS_TOKEN"\nread_only = ["chart"]\nprefix = "t_"'
    async with LocalNodes(agent_file=granting(tmp_path, served, more)) as nodes:
        image = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
        assert await nodes.call("t_chart") == {"text": "工单", "with": [image]}
        assert served.tokens == {b"Bearer a-ticket-token"}
        assert (await failure_of(nodes, "t_find_ticket", number="x")).code == "invalid_arguments"
        outage = iter([Response(status_code=503)] * 2)
        served.instead = lambda: next(outage, None)
        assert (await nodes.call("t_chart"))["text"] == "工单"
        served.instead = lambda: Response(status_code=401)
        assert "needs TICKETS_TOKEN to be valid" in str(await failure_of(nodes, "t_chart"))


def test_http_keeps_to_the_outbound_policy(tmp_path, served):
    with pytest.raises(ConfigurationError, match=r"security\.allowed_domains"):
        Equipment.read(granting(tmp_path, served, allowed="example.com"))
    # A wildcard covers the name, but not the private address that it resolves to.
    file = granting(tmp_path, served, allowed="*")
    file.write_text(file.read_text().replace("127.0.0.1", "localhost"))
    with pytest.raises(ConfigurationError, match="localhost"):
        Equipment.read(file)
    assert not served.tokens


def test_a_misspelt_or_clashing_tool_is_named(tmp_path, served):
    with pytest.raises(ConfigurationError, match=r"no tool 'find'\. It has: find_ticket"):
        Equipment.read(granting(tmp_path, served, 'read_only = ["find"]'))
    write_skill(tmp_path, folder="chart")
    with pytest.raises(ConfigurationError, match=r"'chart' names more.*prefix"):
        load(granting(tmp_path, served))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "either command or url"),
        ('command = "no-such-program"', "no-such-program is not a program"),
        ('command = "false"', "did not start"),
        ('command = "cat \'"', "quotation"),
        ("command = \"sh -c 'cat >/dev/null'\"\ntimeout_seconds = 0.2", "listed no tools in 0.2 s"),
        ('command = "true"\nsecrets = ["UNSET_KEY"]', "UNSET_KEY is not set"),
        ('command = "true"\nvariables = ["REACH_TOKEN"]', "operator's own"),
        ('command = "true"\nreadonly = []', "Did you mean 'read_only'"),
    ],
)
def test_a_server_that_cannot_serve_stops_the_worker_with_the_cause(tmp_path, table, cause):
    with pytest.raises(ConfigurationError, match=rf"agent\.toml: .*mcp\.tickets.*{cause}"):
        load(write_agent(tmp_path, f"[mcp.tickets]\n{table}"))


def test_without_the_extra_the_error_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(ConfigurationError, match=r"pip install .*\[mcp\]"):
        load(write_agent(tmp_path, '[mcp.tickets]\ncommand = "true"'))


def test_too_many_tools_are_refused_at_the_first_page():
    pages = []

    async def list_tools(cursor):
        pages.append(cursor)
        return SimpleNamespace(tools=[None] * (MAX_TOOLS + 1), next_cursor="more")

    class Endless(Link):
        async def use(self, work):
            return await work(SimpleNamespace(list_tools=list_tools))

    with pytest.raises(ConfigurationError, match="over 1000 tools"):
        list_definitions(Endless("endless", McpServer(command="true")))
    assert pages == [None]
