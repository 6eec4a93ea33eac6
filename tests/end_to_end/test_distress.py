"""A running network with an agent that is frozen, or under a flood of large requests."""

import asyncio
import base64
import json
import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.support.command import HANDBOOK, TOKEN, Reach
from tests.support.serving import bearing

GOAL = "How many days of annual leave do employees get?"
MEGABYTE = 2**20
HELD, BODY, REQUESTS = 8 * MEGABYTE, 4 * MEGABYTE, 100
# Equals are taken in the order of their names, so it is the stand-in.
SECOND_WRITER = """
from reachnet.a2a.agent import Service
from reachnet.a2a.serving.process import run_alone
from reachnet_agents.writing.agent import Writing

run_alone(Service("writing-too", Writing))
"""


@pytest.fixture(scope="module")
def reach(tmp_path_factory, new_home):
    folder = tmp_path_factory.mktemp("distress")
    limits = f"[limits]\nagent_seconds = 4\nheld_bytes = {HELD}\nbody_bytes = {HELD}\n"
    (folder / "reach.toml").write_text(limits)
    reach = Reach(new_home(folder / "home"), folder)
    with reach.up("--docs", HANDBOOK / "en"):
        yield reach


@pytest.mark.long
def test_a_stopped_agents_subtask_goes_to_a_stand_in_at_its_deadline(reach):
    command, frozen = [sys.executable, "-c", SECOND_WRITER], reach.process_of("writing")
    options = {"cwd": reach.folder, "env": reach.environment, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **options) as second:
        try:
            assert b"is ready" in second.stderr.readline()
            assert "writing-too" in reach("agents", "list", "--json").stdout
            frozen.suspend()
            result = reach("run", GOAL, "--json").json
        finally:
            frozen.resume()
            second.send_signal(signal.SIGINT)

    assert (result["state"], result["degraded"]) == ("completed", False), result
    assert "25 days" in result["report"]["markdown"]
    [ruling] = [each for each in result["rulings"] if each["kind"] == "candidates"]
    assert "gave no result in 4 s" in ruling["reason"]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak of memory from /proc.")
async def test_a_flood_of_large_requests_is_refused_and_never_held_in_memory(reach):
    status = Path(f"/proc/{reach.process_of('publishing').pid}/status")
    file = {"filename": "a.bin", "raw": base64.b64encode(os.urandom(BODY * 3 // 4)).decode()}
    message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "Hello"}, file]}
    params = {"message": message, "configuration": {"historyLength": 0}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": params})
    content = body.encode()

    def peak() -> int:
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024

    async with bearing(TOKEN, reach.home.address("publishing")) as http:
        assert (await http.post("/", content=content)).status_code == 200
        before = peak()
        replies = await asyncio.gather(*(http.post("/", content=content) for _ in range(REQUESTS)))
        growth = peak() - before
        afterwards = await http.post("/", content=content)

    statuses = Counter(reply.status_code for reply in replies)
    assert statuses.keys() == {200, 429} and afterwards.status_code == 200
    assert all("Retry-After" in reply.headers for reply in replies if reply.is_error)
    assert growth < REQUESTS * BODY / 3, (growth // MEGABYTE, statuses)
