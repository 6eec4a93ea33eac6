"""Other implementations of A2A, each in its own process, as our clients and as our agents."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from reachnet.home import Home
from tests.support.command import HANDBOOK, TOKEN, Reach, eventually
from tests.support.endpoint import serve_fixture  # noqa: F401

HERE = Path(__file__).parent
FACT = "The lighthouse was built in 1874."
CALLS = {
    "coordinator": ("出差住宿的报销上限是多少？", "元"),
    "research": ("How many days of annual leave do employees get?", "25 days"),
    "writing": (FACT, FACT),
    "qa": ("Employees get 99 days of annual leave.", "99"),
    "publishing": (FACT, FACT),
}


@pytest.fixture(scope="module", params=["node", "previous"])
def peer(request) -> dict[str, list]:
    """The commands of npm's @a2a-js/sdk, or of a2a-sdk 0.3."""
    folder = HERE / request.param
    if request.param == "node":
        program, suffix = shutil.which("node"), "js"
        if not program:
            pytest.skip("Node.js is not installed.")
    else:
        program, suffix = folder / ".venv/bin/python", "py"
    if not (folder / ".installed").exists():
        pytest.skip(f"The {request.param} peer is not installed. Run `make peers`.")
    return {role: [program, folder / f"{role}.{suffix}"] for role in ("client", "agent")}


@pytest.fixture(scope="module")
def network(tmp_path_factory) -> Iterator[Reach]:
    folder = tmp_path_factory.mktemp("peers")
    (folder / "reach.toml").write_text('[push]\nallowed_hosts = ["127.0.0.1"]\n')
    reach = Reach(Home(folder / "home"), folder)
    with reach.up("--docs", HANDBOOK):
        yield reach


@contextmanager
def listening(*command: object) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url, "The peer did not start."
            yield url
        finally:
            process.kill()


def test_its_client_calls_every_process_and_is_notified(peer, network, serve):
    hook = serve()
    expected = {network.home.address(name): call for name, call in CALLS.items()}
    calls = [{"url": url, "text": text, "webhook": hook.url} for url, (text, _) in expected.items()]

    printed = subprocess.check_output(
        [*peer["client"], json.dumps(calls)], env=os.environ | {"REACH_TOKEN": TOKEN}
    )

    results = json.loads(printed)
    assert len(results) == 2 * len(CALLS)
    for result in results:
        assert result["states"] == ["completed"] * 3
        assert all(expected[result["url"]][1] in text for text in result["texts"])
        assert result["webhooks"] == [hook.url]

    def completed() -> set[str]:
        bodies = [json.loads(request.body) for request in hook.received]
        if peer["client"][1].suffix == ".py":
            return {task["id"] for task in bodies if task["status"]["state"] == "completed"}
        updates = [body["statusUpdate"] for body in bodies if "statusUpdate" in body]
        return {u["taskId"] for u in updates if u["status"]["state"] == "TASK_STATE_COMPLETED"}

    eventually(lambda: completed() == {result["task"] for result in results})


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
def test_its_agent_is_registered_asks_a_question_and_does_a_subtask(peer, network, binding):
    headers = {"Authorization": f"Bearer {TOKEN}", "A2A-Version": "1.0"}
    address = network.home.address("coordinator")

    def say(text: str, task: str = "") -> dict:
        message = {"messageId": "m", "role": "ROLE_USER", "taskId": task, "parts": [{"text": text}]}
        return http.post("/message:send", json={"message": message}).json()["task"]

    with (
        httpx.Client(base_url=address, headers=headers, timeout=60) as http,
        listening(*peer["agent"], binding) as url,
    ):
        http.post("/agents", json={"url": url}).raise_for_status()
        try:
            asked = say("Write a poem")
            assert asked["status"]["message"]["parts"][0]["text"] == "About what?"
            done = say("春雨", asked["id"])
        finally:
            http.delete("/agents/poet")

    text, data, *_ = done["artifacts"][0]["parts"]
    assert text["text"].strip() == "Ode to 春雨"
    assert ("poet", "completed") in [(s["agent"], s["state"]) for s in data["data"]["steps"]]
