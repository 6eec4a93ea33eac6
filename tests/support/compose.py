"""Runs the services of compose.yaml as processes, each as much like a container as can be.

A process has an empty home, a folder with only its own mounts, and a loopback address of its own,
so that its command and its ports stay as they are written.
"""

import json
import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.command import eventually

ROOT = Path(__file__).parents[2]
_INHERITED = ("PYTHONPATH", "HOME", "XDG_CACHE_HOME", "HF_ENDPOINT", "HF_HUB_OFFLINE")


def compose_config(variables: dict[str, str]) -> subprocess.CompletedProcess:
    if not (program := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed. conda-forge has it, and it needs no Docker.")
    command = [program, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


@dataclass
class Container:
    host: str
    folder: Path
    environment: dict[str, str]
    check: list[str]
    process: subprocess.Popen

    @property
    def is_healthy(self) -> bool:
        run = subprocess.run(self.check, cwd=self.folder, env=self.environment, capture_output=True)
        return run.returncode == 0

    @property
    def output(self) -> str:
        return (self.folder.parent / "output").read_text()

    def wait(self) -> None:
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, 90)
        assert self.is_healthy, self.output


@dataclass
class Stack:
    config: dict
    folder: Path
    database_url: str
    containers: dict[str, list[Container]] = field(default_factory=dict)

    @classmethod
    def read(cls, variables: dict[str, str], folder: Path, database_url: str) -> "Stack":
        password = urlsplit(database_url).password or "unused"
        read = compose_config(variables | {"POSTGRES_PASSWORD": password})
        assert read.returncode == 0, read.stderr
        return cls(json.loads(read.stdout), folder, database_url)

    def start(self, name: str, command: list[str] | None = None, like: str = "") -> Container:
        """`command` and `like` add a service that is modelled on one of the file's."""
        service, replicas = (
            self.config["services"][like or name],
            self.containers.setdefault(name, []),
        )
        root = self.folder / f"{name}-{len(replicas)}"
        folder = self._mounted(service, root)
        host = "127." + ".".join(str(random.randrange(1, 255)) for _ in range(3))
        environment = self._environment(service) | {
            "REACH_HOME": str(root / "home"),
            "REACH_HOST": host,
        }
        with (root / "output").open("w") as output:
            process = subprocess.Popen(
                command or service["command"], cwd=folder, env=environment, stderr=output
            )
        replicas.append(
            Container(host, folder, environment, service["healthcheck"]["test"][1:], process)
        )
        return replicas[-1]

    def stop(self) -> None:
        for replicas in self.containers.values():
            for container in replicas:
                container.process.kill()
                container.process.wait()

    def _mounted(self, service: dict, root: Path) -> Path:
        folder = root / "work"
        folder.mkdir(parents=True)
        mounts = [(self.config["configs"][c["source"]]["file"], c) for c in service["configs"]]
        mounts += [(each["source"], each) for each in service["volumes"] if each["type"] == "bind"]
        for source, mount in mounts:
            (folder / Path(mount["target"]).relative_to(service["working_dir"])).symlink_to(source)
        return folder

    def _environment(self, service: dict) -> dict[str, str]:
        stated, database = dict(service["environment"]), urlsplit(self.database_url)
        address = f"{database.hostname}:{database.port}{database.path}"
        assert stated["REACH_DATABASE_URL"].endswith("@postgres:5432/reach")
        stated["REACH_DATABASE_URL"] = stated["REACH_DATABASE_URL"].replace(
            "postgres:5432/reach", address
        )
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        return inherited | {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"} | stated
