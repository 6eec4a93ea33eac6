"""What the sandbox adds to a command: the same skill run bare and sandboxed, in turn.

Usage: python benchmarks/sandbox.py [--runs N]
"""

import argparse
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable
from contextlib import closing
from functools import partial
from pathlib import Path

import uvloop

from reachnet.sandbox.mounts import PathGrant
from reachnet.sandbox.running import Sandbox
from reachnet.skills.scaffold import create_skill

TARGET_MS = 25
STDIN = b'{"text": "one two three"}'
EXPECTED = b'{"words": 3}'


async def bare(folder: Path) -> bytes:
    """Started as the sandbox is, since uvloop's slower way would hide some of what that adds."""
    command = [sys.executable, "main.py"]
    run = partial(subprocess.run, command, cwd=folder, env={}, input=STDIN, capture_output=True)
    return run().stdout


async def sandboxed(sandbox: Sandbox) -> bytes:
    return (await sandbox.run(["python3", "main.py"], {}, STDIN, bytearray())).stdout


async def milliseconds(run: Awaitable[bytes]) -> float:
    started = time.perf_counter()
    if await run != EXPECTED:
        raise SystemExit("The skill gave a wrong result.")
    return (time.perf_counter() - started) * 1000


async def main(root: Path, runs: int) -> None:
    folder, home, database = create_skill(root / "skills", "count"), root / "home", root / "a.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("CREATE TABLE orders (id)")
    cases = {
        "no scope": Sandbox("count", folder, home),
        "SQLite write scope": Sandbox("count", folder, home, [PathGrant(database, writable=True)]),
        "network scope": Sandbox("count", folder, home, hosts=["api.example.com"]),
    }
    print(f"Medians of {runs} runs in ms. Target: under {TARGET_MS} added.")
    for name, sandbox in cases.items():
        pairs = [
            (await milliseconds(bare(folder)), await milliseconds(sandboxed(sandbox)))
            for _ in range(runs)
        ]
        without, within = (statistics.median(column) for column in zip(*pairs, strict=True))
        print(
            f"{name:20} bare {without:5.1f}  sandboxed {within:5.1f}  added {within - without:5.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    with tempfile.TemporaryDirectory() as scratch:
        uvloop.run(main(Path(scratch).resolve(), parser.parse_args().runs))
