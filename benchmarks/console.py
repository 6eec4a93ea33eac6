"""How long the console's pages take on a home with many goals.

Usage: PYTHONPATH=. python benchmarks/console.py [GOALS]
One real report is copied until there are that many, and each copy gets 20 audit records.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import httpx
from a2a.types import Task

from reachnet.a2a.serving.store import StoredTask, TaskStore
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import OPERATOR
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from tests.support.command import HANDBOOK, Reach

RECORDS = 20
ROUNDS = 20


async def multiply(home: Home, goal: str, count: int) -> None:
    runtime = Runtime(COORDINATOR, home, Settings())
    store = TaskStore(runtime.database)
    stored = await store.load(goal, OPERATOR)
    for _ in range(count - 1):
        task = Task()
        task.CopyFrom(stored.task)
        task.id = uuid4().hex
        for _ in range(RECORDS):
            runtime.audit.write("call", task.id, {"task": task.id, "user": OPERATOR, "node": "n"})
        await store.save(StoredTask(task, stored.caller))
    await runtime.audit.flush()
    runtime.close()


def measure(link: str, goal: str) -> None:
    root = link.partition("/sign-in")[0]
    pages = ["", "/goals", "/goals?state=completed", "/goals?state=failed", f"/goals/{goal}"]
    pages += ["/approvals", "/agents", "/memory", "/audit", f"/audit/{goal}"]
    with httpx.Client(timeout=60) as http:
        http.get(link)
        for page in pages:
            times = []
            for _ in range(1 + ROUNDS):
                start = time.perf_counter()
                http.get(root + page).raise_for_status()
                times.append(1000 * (time.perf_counter() - start))
            name, median = "/console" + page.replace(goal, "ID"), statistics.median(times[1:])
            print(f"{name:<32} first {times[0]:6.1f} ms  median of the rest {median:6.1f} ms")


def main(goals: str = "10000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        reach = Reach(Home(Path(folder) / "home"), Path(folder))
        asked = ("Explain how expenses are approved", "--docs", HANDBOOK / "en")
        goal = reach("run", *asked, "--format", "md,html", "--json").json["id"]
        asyncio.run(multiply(reach.home, goal, int(goals)))
        with reach.up():
            measure(reach("console").stdout.strip(), goal)


if __name__ == "__main__":
    main(*sys.argv[1:])
