"""What goals cost while they wait for approval: python -m benchmarks.waiting

It uses PostgreSQL if REACH_DATABASE_URL names an empty database. The server's CPU is not counted.
"""

import argparse
import os
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.watched import Watched, watched

TARGET_PERCENT = 2


@dataclass(frozen=True)
class Idle:
    approvals: int
    percent: dict[str, float]
    """Of one core, by process."""
    statements_a_second: float
    tasks: int


def add_waiting_goals(network: Watched, count: int) -> None:
    states = network.pursue(["Ring the bell"] * count)
    if states["input_required"] != count:
        raise SystemExit(f"Not every goal waits: {dict(states)}")


def measure(network: Watched, seconds: float) -> Idle:
    approvals, counting = network.pending_approvals(), time.monotonic()
    first = network.census()
    began, before = time.monotonic(), network.cpu_seconds()
    time.sleep(seconds)
    after, elapsed = network.cpu_seconds(), time.monotonic() - began
    last = network.census()
    statements = sum(last[name].statements - first[name].statements for name in last)
    return Idle(
        approvals,
        {name: 100 * (after[name] - before[name]) / elapsed for name in after},
        statements / (time.monotonic() - counting),
        sum(each.tasks for each in last.values()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=1_000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--settle", type=float, default=35, help="seconds before measuring")
    arguments = parser.parse_args()
    url = os.environ.get("REACH_DATABASE_URL")
    with tempfile.TemporaryDirectory() as folder, watched(Path(folder), url) as network:
        add_waiting_goals(network, arguments.goals)
        time.sleep(arguments.settle)
        idle = measure(network, arguments.seconds)
    for name, percent in idle.percent.items():
        print(f"{name:<14}{percent:>6.2f}%")
    total = sum(idle.percent.values())
    print(
        f"{idle.approvals:,} approvals pending: {total:.2f}% of a core (target: {TARGET_PERCENT}%)"
    )
    print(f"{idle.statements_a_second:.1f} SQL statements a second, {idle.tasks} asyncio tasks")
    raise SystemExit(total >= TARGET_PERCENT or idle.approvals != arguments.goals)


if __name__ == "__main__":
    main()
