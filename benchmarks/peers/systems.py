"""Starts each system that is measured, on a scratch folder and free ports."""

import http.client
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.peers.environments import python_with
from benchmarks.peers.load import TOKEN
from tests.support.command import free_ports

REACH = Path(sys.executable).with_name("reach")
STAGES = ("research", "writing", "qa", "publishing")

_SERVERS = Path(__file__).parent / "servers"
_START_SECONDS = 60
_NO_TELEMETRY = {"OTEL_SDK_DISABLED": "true", "OTEL_INSTRUMENTATION_A2A_SDK_ENABLED": "false"}

Command = Sequence[object]
Recipe = Callable[[Path, int], dict[int, Command]]
"""From a folder and the first of five free ports to each port that must answer, and its command."""


@dataclass(frozen=True)
class Running:
    port: int
    folder: Path
    environment: dict[str, str]
    ready_seconds: float
    processes: list[psutil.Process]

    @property
    def megabytes(self) -> float:
        """Resident, so a page that processes share counts once for each."""
        return sum(each.memory_info().rss for each in self.processes) / 2**20

    @property
    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self.processes)


def our_echo(folder: Path, port: int) -> dict[int, Command]:
    return {port: [sys.executable, _SERVERS / "reachnet_echo.py", port]}


def sdk_echo(folder: Path, port: int, durable: bool) -> dict[int, Command]:
    database = [folder / "tasks.db"] if durable else []
    return {port: [python_with("sdk"), _SERVERS / "sdk_echo.py", port, *database]}


def our_network(folder: Path, port: int, docs: Path | None = None) -> dict[int, Command]:
    command = [REACH, "up", "--port", port, *(["--docs", docs] if docs else [])]
    return {port: command} | {port + 1 + number: [] for number in range(len(STAGES))}


def our_pipeline(folder: Path, port: int) -> dict[int, Command]:
    (folder / "docs").mkdir()
    stage = [sys.executable, _SERVERS / "reachnet_stage.py"]
    stages = {at: [*stage, name, at] for at, name in enumerate(STAGES, port + 1)}
    return {port: [REACH, "serve", "coordinator", "--port", port, "--docs", "docs"], **stages}


def adk_pipeline(folder: Path, port: int, durable: bool) -> dict[int, Command]:
    adk = [python_with("adk"), _SERVERS / "adk.py", *(["--state", folder] if durable else [])]
    names = dict(enumerate(STAGES, port + 1))
    addresses = [f"{name}:{at}" for at, name in names.items()]
    stages = {at: [*adk, name, at] for at, name in names.items()}
    return {port: [*adk, "pipeline", port, "--stages", *addresses], **stages}


@contextmanager
def running(recipe: Recipe) -> Iterator[Running]:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder, port = Path(scratch), free_ports(5)
        commands = recipe(folder, port)
        others = {name: value for name, value in os.environ.items() if "REACH_" not in name}
        stated = {"REACH_HOME": f"{folder}/home", "REACH_TOKEN": TOKEN, **_NO_TELEMETRY}
        environment = others | stated
        log = stack.enter_context((folder / "log").open("w"))
        began, started = time.perf_counter(), []
        for command in filter(None, commands.values()):
            words = list(map(str, command))
            started.append(psutil.Popen(words, cwd=folder, env=environment, stdout=log, stderr=log))
            stack.callback(_stop, started[-1])
        for each in commands:
            while not _has_card(each):
                if time.perf_counter() - began > _START_SECONDS or any(p.poll() for p in started):
                    raise SystemExit(f"It did not start: {(folder / 'log').read_text()[-2000:]}")
                time.sleep(0.02)
        ready = time.perf_counter() - began
        children = [child for each in started for child in each.children(recursive=True)]
        yield Running(port, folder, environment, ready, [*started, *children])


def _has_card(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, 5)) as connection:
        connection.request("GET", "/.well-known/agent-card.json")
        return connection.getresponse().status == 200
    return False


def _stop(process: psutil.Popen) -> None:
    process.terminate()
    with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
        process.wait(15)
    with suppress(psutil.NoSuchProcess):
        process.kill()
