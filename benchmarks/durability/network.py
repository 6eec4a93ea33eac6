"""Real processes, started by the `reach` command and started again when they die."""

import asyncio
import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.command import HANDBOOK, REACH, free_ports

TOKEN = "a-token-for-benchmarks"
WORKER = "dispatcher"
CHANNEL = "hook"

_SKILL = {
    "name": "send_ticket",
    "description": "Sends a ticket to the warehouse.",
    "parameters": {
        "type": "object",
        "required": ["ticket"],
        "properties": {"ticket": {"type": "string", "pattern": "TKT-\\d{6}"}},
    },
}
_AGENT = """
[agent]
name = "{worker}"
description = "Sends tickets to the warehouse."
[security]
allowed_domains = ["{receiver}"]
"""
_SETTINGS = """
[limits]
lease_seconds = {lease_seconds}
[[routing.rules]]
trigger = "send ticket"
target = "{worker}"
[channels.{channel}]
kind = "webhook"
url_variable = "HOOK_URL"
secret_variable = "HOOK_SECRET"
"""


class Machine:
    """`reach up` and a worker, on a home that no other machine sees."""

    def __init__(
        self, folder: Path, receiver: str, database_url: str, lease_seconds: float
    ) -> None:
        skill = folder / "worker" / "skills" / "send_ticket"
        skill.mkdir(parents=True)
        execution = {"url": f"http://{receiver}/tickets", "method": "POST"}
        (skill / "schema.json").write_text(json.dumps(_SKILL | {"execution": execution}))
        (folder / "worker/agent.toml").write_text(_AGENT.format(worker=WORKER, receiver=receiver))
        settings = _SETTINGS.format(lease_seconds=lease_seconds, worker=WORKER, channel=CHANNEL)
        (folder / "reach.toml").write_text(settings)
        port = free_ports(6)
        self.url = f"http://127.0.0.1:{port}"
        self._folder = folder
        self._commands = [
            [REACH, "up", f"--port={port}", f"--docs={HANDBOOK}"],
            [REACH, "serve", "worker/agent.toml", f"--port={port + 5}"],
        ]
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith("REACH_")} | {
            "REACH_HOME": str(folder / "home"),
            "REACH_TOKEN": TOKEN,
            "REACH_DATABASE_URL": database_url,
            # Loading the encoders would be most of the cost of each restart.
            "REACH_MODEL_CACHE": str(folder / "no-models"),
            "HF_HUB_OFFLINE": "1",
            "HOOK_URL": f"http://{receiver}/reports",
            "HOOK_SECRET": "a-secret-for-benchmarks",
        }
        self._started: dict[int, subprocess.Popen[bytes]] = {}

    async def keep_running(self) -> None:
        """As a service manager would."""
        try:
            while True:
                for number, command in enumerate(self._commands):
                    if number not in self._started or self._started[number].poll() is not None:
                        self._started[number] = self._start(command)
                await asyncio.sleep(0.2)
        finally:
            for process in self.processes().values():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            for started in self._started.values():
                started.kill()
                started.wait()

    def processes(self) -> dict[str, psutil.Process]:
        """By the agent's name. The supervisor is "up"."""
        found = {}
        for started in self._started.values():
            with suppress(psutil.Error):
                parent = psutil.Process(started.pid) if started.poll() is None else None
                for process in [parent, *parent.children()] if parent else []:
                    match " ".join(process.cmdline()).split():
                        case ["reach", "serve", name, *_] | ["reach", "up" as name, *_]:
                            found[name] = process
        return found

    def logged(self, text: str) -> int:
        return sum(log.read_text().count(text) for log in self._folder.glob("home/logs/*.log"))

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        with (self._folder / "terminal.log").open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self._folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
