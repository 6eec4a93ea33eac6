"""Drives the installed `reach` command as a user would."""

import asyncio
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from reachnet.home import Home

REACH = str(Path(sys.executable).with_name("reach"))
EXAMPLES = Path(__file__).parents[2] / "examples"
HANDBOOK = EXAMPLES / "handbook"
TOKEN = "a-token-for-tests"


@dataclass
class Finished:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.stdout, self.stderr
        return json.loads(self.stdout)

    @property
    def lines(self) -> list:
        return [json.loads(line) for line in self.stdout.splitlines()]


class Reach:
    def __init__(self, home: Home, folder: Path) -> None:
        self.home = home
        self.folder = folder
        self.environment = os.environ | {"REACH_HOME": str(home.root), "REACH_TOKEN": TOKEN}
        self.environment["REACH_DATABASE_URL"] = home.database_url or ""

    def __call__(self, *arguments: object) -> Finished:
        return self.finish(self.start(*arguments))

    async def aside(self, *arguments: object) -> Finished:
        """Runs it without holding up agents that the test serves in its own loop."""
        return await asyncio.to_thread(self, *arguments)

    def start(self, *arguments: object, **streams: object) -> subprocess.Popen:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [REACH, *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, **(pipes | streams)
        )

    def finish(self, process: subprocess.Popen) -> Finished:
        with process:
            try:
                stdout, stderr = process.communicate(timeout=90)
            finally:
                process.kill()
        assert "Traceback" not in (stderr or "")
        return Finished(process.returncode, stdout, stderr)

    @contextmanager
    def running(self, *arguments: object) -> Iterator[subprocess.Popen]:
        """Runs `up` or `serve` from when it is ready until the block ends."""
        process = self.start(*arguments)
        try:
            told = ""
            while "Ctrl-C" not in told:
                line = process.stderr.readline()
                assert line, f"It did not start: {told}"
                told += line
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            self.finish(process)

    def up(self, *arguments: object):
        return self.running("up", "--port", 0, *arguments)

    def processes(self) -> list[psutil.Process]:
        found = []
        for process in psutil.Process(1).children(recursive=True):
            with suppress(psutil.Error):
                is_server = process.cmdline()[:1] and process.cmdline()[0].startswith("reach")
                if is_server and process.environ().get("REACH_HOME") == str(self.home.root):
                    found.append(process)
        return found

    def process_of(self, name: str) -> psutil.Process:
        [process] = [p for p in self.processes() if f"serve {name} " in " ".join(p.cmdline())]
        return process


def free_ports(count: int) -> int:
    """The first of some consecutive free ports, below the range that the system hands out."""
    while True:
        first = random.randrange(20_000, 30_000)
        with suppress(OSError), ExitStack() as held:
            for port in range(first, first + count):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            return first


def eventually(condition: Callable[[], object], seconds: float = 30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.05)
    return value
