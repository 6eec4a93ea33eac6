"""The `reach` command and its network on a given home, used from outside."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_REACH = Path(sys.executable).with_name("reach")


def reach(home: Path, *arguments: object) -> str:
    """What it printed. A command that fails ends the benchmark."""
    done = _run(home, *arguments)
    if done.returncode:
        sys.exit(f"reach {arguments[0]} exited with {done.returncode}: {done.stderr}")
    return done.stdout


def result_of(goal: str, docs: Path, home: Path) -> dict:
    """Whether or not the goal succeeds."""
    with tempfile.TemporaryDirectory() as out:
        done = _run(home, "run", goal, "--docs", docs, "--out", out, "--json")
    return json.loads(done.stdout or sys.exit(done.stderr))


@contextmanager
def network(home: Path) -> Iterator[None]:
    command = [_REACH, "up", "--port", "0"]
    with subprocess.Popen(command, env=_environment(home), stderr=subprocess.PIPE, text=True) as up:
        try:
            if not any("Ctrl-C" in line for line in up.stderr):
                sys.exit("The network did not start.")
            yield
        finally:
            up.terminate()


def _run(home: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [_REACH, *map(str, arguments)]
    return subprocess.run(command, env=_environment(home), capture_output=True, text=True)


def _environment(home: Path) -> dict[str, str]:
    return os.environ | {"REACH_HOME": str(home.resolve())}
