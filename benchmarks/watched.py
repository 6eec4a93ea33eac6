"""A network and a worker on a scratch home, with a view of what each process holds and spends."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from reachnet.api.client import Client
from reachnet.home import COORDINATOR, Home

TOKEN = "benchmark"
LAUNCHER = Path(__file__).parent / "servers" / "counted.py"

_FILES = {
    "reach.toml": """
        docs = ["docs"]
        [[routing.rules]]
        trigger = "bell"
        target = "porter"
    """,
    "docs/leave.md": "# Leave\n\nStaff get 25 days of annual leave a year.\n",
    "docs/travel.md": "# 差旅\n\n出差住宿的上限为每晚 600 元。\n",
    "porter/agent.toml": """
        [agent]
        name = "porter"
        description = "Rings the bell."
        [scopes.tower]
        paths = ["rung"]
    """,
    "porter/skills/ring/schema.json": json.dumps(
        {
            "name": "ring",
            "description": "Rings the bell.",
            "triggers": ["bell"],
            "parameters": {"type": "object", "properties": {}},
            "execution": {"command": "echo {}"},
            "security": {"write_scope": ["tower"]},
        }
    ),
}


@dataclass(frozen=True)
class Census:
    statements: int
    """SQL statements so far."""
    tasks: int
    """Of asyncio."""
    objects: Counter[str]
    """Live ones, by type."""


@dataclass(frozen=True)
class Watched:
    home: Home
    processes: dict[str, psutil.Process]

    def pursue(self, goals: Sequence[str], at_once: int = 8) -> Counter[str]:
        """Counts the states that they reach."""
        left, states = list(goals), Counter[str]()

        async def caller(client: Client) -> None:
            while left:
                state = (await client.run(left.pop())).state
                states[state] += 1

        async def callers() -> None:
            async with Client(self.home.address(COORDINATOR), TOKEN) as client:
                await asyncio.gather(*(caller(client) for _ in range(at_once)))

        asyncio.run(callers())
        return states

    def pending_approvals(self) -> int:
        url, headers = self.home.address(COORDINATOR), {"Authorization": f"Bearer {TOKEN}"}
        return len(httpx.get(f"{url}/approvals", headers=headers, timeout=60).json())

    def cpu_seconds(self) -> dict[str, float]:
        return {name: sum(each.cpu_times()[:2]) for name, each in self.processes.items()}

    def megabytes(self) -> dict[str, float]:
        return {name: each.memory_info().rss / 2**20 for name, each in self.processes.items()}

    def census(self) -> dict[str, Census]:
        paths = {name: self.home.root / f"census-{p.pid}" for name, p in self.processes.items()}
        for name, path in paths.items():
            path.unlink(missing_ok=True)
            self.processes[name].send_signal(signal.SIGUSR2)
        while not all(map(Path.exists, paths.values())):
            time.sleep(0.02)
        found = {name: json.loads(path.read_text()) for name, path in paths.items()}
        return {
            name: Census(each["statements"], each["tasks"], Counter(each["objects"]))
            for name, each in found.items()
        }


@contextmanager
def watched(folder: Path, database_url: str | None = None) -> Iterator[Watched]:
    for name, text in _FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    home = Home(folder / "home", database_url)
    stated = {"REACH_HOME": str(home.root), "REACH_DATABASE_URL": database_url or ""}
    environment = os.environ | stated | {"REACH_TOKEN": TOKEN, "REACH_MODEL": ""}
    with ExitStack() as running:
        started = []
        for arguments in (["--port", "0"], ["--serve", "porter"]):
            command = [sys.executable, LAUNCHER, *arguments]
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
            )
            started.append(running.enter_context(process))
            running.callback(process.terminate)
        for process in started:
            told = ""
            while "Ctrl-C" not in told:
                if not (line := process.stderr.readline()):
                    raise SystemExit(f"The network did not start: {told}")
                told += line
        launcher, porter = (psutil.Process(each.pid) for each in started)
        agents = {" ".join(each.cmdline()).split()[2]: each for each in launcher.children()}
        yield Watched(home, {"launcher": launcher, **agents, "porter": porter})
