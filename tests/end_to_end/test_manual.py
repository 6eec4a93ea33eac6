"""The manual's examples, run as they are printed, on one network."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

import pytest

import reachnet
from tests.support.command import EXAMPLES, REACH, Reach
from tests.support.manual import REFERENCE, ROOT, blocks, name_of
from tests.support.skill_folders import needs_sandbox

PAGES = sorted({block.page for block in blocks() if "run" in block.marks})
# How the command prints each id that a later example needs.
IDS = {
    "GOAL_ID": r"(?:Goal|goals answer) ([0-9a-f]{8,})",
    "APPROVAL_ID": r"approvals approve (\w+)",
    "MEMORY_ID": r"Remembered as (\w+)",
}


class Reader:
    """Follows one page in a folder, as someone at a shell would."""

    def __init__(self, reach: Reach, running: ExitStack) -> None:
        self.reach, self.running, self.printed = reach, running, ""
        path = f"{Path(REACH).parent}:{reach.environment['PATH']}"
        self.options = {"env": reach.environment | {"PATH": path}, "cwd": reach.folder}

    def type(self, command: str, shown: str = "") -> None:
        if command.startswith("reach serve "):
            self.running.enter_context(self.reach.running(*shlex.split(command)[1:]))
            return
        command = re.sub("|".join(IDS), lambda name: self._last(name[0]), command)
        streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = subprocess.run(["bash", "-ec", command], **streams, **self.options)
        self.printed += done.stdout + done.stderr
        code = re.search(r"# exits (\d+)", command)
        assert done.returncode == (int(code[1]) if code else 0), self.printed
        assert "Traceback" not in done.stderr
        assert OutputChecker().check_output(shown or "...", done.stdout, ELLIPSIS), done.stdout

    def _last(self, name: str) -> str:
        return re.findall(IDS[name], self.printed)[-1]


@needs_sandbox
@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_reader_who_follows_the_page_gets_what_it_says(page, standing):
    shutil.copytree(EXAMPLES, standing.folder / "examples")
    with ExitStack() as running:
        reader = Reader(standing, running)
        for block in blocks(pages=[page]):
            if named := re.match(r"# (\w+\.toml)\n", block.text):
                (standing.folder / named[1]).write_text(block.text, "utf-8")
            elif "run" in block.marks:
                for command, shown in block.commands:
                    reader.type(command, shown)


def example(page: str, language: str, holding: str) -> str:
    found = blocks(language, pages=[REFERENCE / page])
    return next(block.text for block in found if holding in block.text)


def python_example(holding: str) -> list[str]:
    return [sys.executable, "-c", example("python.md", "python", holding)]


def output_of(command: list[str], reach) -> str:
    options = {"env": reach.environment, "cwd": ROOT, "capture_output": True, "text": True}
    finished = subprocess.run(command, **options)
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout


@pytest.mark.parametrize("path", ["8800/message:send", "8800/v1/message:send"])
def test_each_curl_example_works_in_a_fresh_terminal(standing, path):
    script = example("a2a.md", "sh", path)
    script = script.replace("http://127.0.0.1:8800", standing.home.address("coordinator"))
    script = script.replace("choose-a-long-secret", standing.environment["REACH_TOKEN"])
    reply = subprocess.run(["/bin/sh", "-c", script], capture_output=True, text=True, check=True)
    assert "TASK_STATE_COMPLETED" in reply.stdout


def test_the_agent_with_a_dangerous_node_posts_once_after_approval(standing):
    command = python_example("class Poster")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=standing.environment, text=True, **pipes) as agent:
        try:
            assert "ready" in agent.stderr.readline()
            assert standing("call", "poster", "Hello").code == 3
            [approval] = standing("approvals", "list", "--json").json
            assert standing("approvals", "approve", approval["id"]).stdout == "Posted: Hello\n"
        finally:
            agent.terminate()
        assert agent.stdout.read() == "Hello\n"


async def test_the_greeter_asks_for_a_name_and_greets(standing):
    options = {"env": standing.environment, "text": True, "stderr": subprocess.PIPE}
    with subprocess.Popen(python_example("class Greeter"), **options) as agent:  # noqa: ASYNC220
        try:
            assert "ready" in agent.stderr.readline()
            async with client_of(standing) as client:
                asked = await client.run("Greet people")
                assert asked.waiting.prompt == "Whom shall I greet?"
                assert (await client.answer(asked.id, "Ada")).report.markdown == "Hello, Ada."
                unanswered = await client.run("Greet people")
                assert (await client.cancel(unanswered.id)).state == "canceled"
        finally:
            agent.terminate()


def test_the_client_example_streams_to_a_result(standing):
    lines = output_of(python_example("client.stream"), standing).splitlines()
    assert lines[0].startswith("type='accepted'")
    assert "state='completed'" in lines[-1] and "leave.md" in lines[-1]


@needs_sandbox
def test_the_local_nodes_example_needs_no_network(reach):
    assert "shipped" in output_of(python_example("LocalNodes"), reach)
    assert not reach.home.addresses()


async def test_the_command_and_the_client_tell_the_same_events(standing):
    goal = "How many days of annual leave do employees get?"
    printed = await standing.aside("run", goal, "--events")
    async with client_of(standing) as client:
        streamed = [event.model_dump(mode="json") async for event in client.stream(goal)]
        assert (await client.result(printed.lines[0]["id"])).state == "completed"
    for first, *steps, last in (printed.lines, streamed):
        assert (first["type"], last["type"]) == ("accepted", "result")
        assert {event["id"] for event in (*steps, last)} == {first["id"]}
        ended = [event["step"] for event in steps if event["step"]["state"] != "working"]
        assert ended == last["result"]["steps"] != []
    assert (printed.code, printed.stderr) == (0, "")
    assert printed.lines[-1]["result"]["outputs"] == ["out/report.md"]


async def test_the_client_reads_attached_files_and_names_bad_input(standing):
    async with client_of(standing) as client:
        policy = reachnet.File("policy.md", b"Refunds are paid within 14 days.")
        result = await client.run("When are refunds paid?", files=[policy])
        assert result.report.sentences[0].citations[0].source == "policy.md"
        assert "empty" in (await client.run(" ")).reason
        with pytest.raises(reachnet.UsageError, match="no-such-folder"):
            await client.run("When are refunds paid?", docs="no-such-folder")


def client_of(reach) -> reachnet.Client:
    return reachnet.Client(reach.home.address("coordinator"), reach.environment["REACH_TOKEN"])
