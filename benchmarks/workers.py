"""The CPU time that a worker spends on a request, apart from its skills' own.

Usage: python -m benchmarks.workers [--skills 4 200] [--rounds 10]

The worker is the order assistant, with generated skills added up to each count. It runs in this
process, with its real store and sandbox.
"""

import argparse
import asyncio
import itertools
import json
import os
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from reachnet.a2a.agent import Agent
from reachnet.a2a.content import Content
from reachnet.contracts.action import ActionRequest, Scene, Subject
from reachnet.home import Home
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from reachnet_agents.worker.agent import load
from tests.support.workers import ask, copy_example, taking

ORDER = "ORD-2024-8899"
LOOKUP = f"Check order {ORDER} in east china"
VERBS = ("archive", "approve", "export", "renew", "suspend", "inspect", "merge")
THINGS = (
    "invoice contract licence vehicle badge laptop voucher permit lease claim policy shift route "
    "sensor printer meter asset course survey grant patent sample pallet locker domain cluster "
    "budget tender"
)
ROWS = 'import json; print(json.dumps([{"no": n, "note": f"row {n}"} for n in range(10_000)]))'


def write_skill(folder: Path, name: str, script: str = "print(1)", **fields: object) -> None:
    (folder / name).mkdir()
    (folder / name / "main.py").write_text(script)
    manifest = {"name": name, "execution": {"command": "python3 main.py"}, **fields}
    (folder / name / "schema.json").write_text(json.dumps(manifest))


def write_worker(root: Path, count: int) -> Path:
    file = copy_example(root)
    folder = file.with_name("skills")
    write_skill(folder, "dump_ledger", ROWS, description="Dumps the ledger.", parameters={})
    kinds = itertools.product(THINGS.split(), VERBS)
    for thing, verb in itertools.islice(kinds, count - 4):
        properties = {
            f"{thing}_id": {"type": "string", "pattern": rf"{thing[:4].upper()}-\d+"},
            f"{verb}_level": {"enum": [f"{thing} minor", f"{thing} major"]},
            f"{thing}_note": {"type": "string"},
        }
        write_skill(
            folder,
            f"{verb}_{thing}",
            description=f"{verb.title()}s one {thing}.",
            triggers=[f"{verb} this {thing}", f"{thing} to {verb}"],
            parameters=taking(f"{thing}_id", **properties),
        )
    return file


def after(turns: int, text: str) -> Content:
    subject = Subject(identifiers={"order_id": json.dumps(ORDER)})
    scenes = [Scene(id=str(n), at=time.time(), subjects=[subject]) for n in range(turns)]
    return Content.of(ActionRequest(recalled=scenes), text)


async def serve(worker: Agent, request: Content | str, skill: str) -> None:
    task = await ask(worker, request)
    while task.waiting.approvals:
        await task.decide()
    if task.nodes[-1] != skill:
        raise SystemExit(f"{task.nodes} ran in place of {skill}.")


async def milliseconds(work: Callable[[], Awaitable[None]]) -> float:
    started = time.process_time()
    await work()
    return (time.process_time() - started) * 1000


async def measure(root: Path, count: int, rounds: int) -> None:
    address = "change its address from 1 Old Road, York to 2 New Road, Hull, not before Friday"
    words = "The parcel left our depot, and is due soon. " * 170
    requests: dict[str, tuple[Content | str, str]] = {
        "a lookup": (LOOKUP, "order_status"),
        "an approved action": (f"Refund {ORDER}", "refund_order"),
        "three clauses": (f"Check {ORDER}, east china, and notify the customer", "notify_user"),
        "a follow-up after 50 turns": (after(50, address), "change_address"),
        "7,500 characters": (f'Notify the customer of {ORDER} saying "{words}"', "notify_user"),
        "a result of 10,000 rows": ("dump the ledger", "dump_ledger"),
    }
    service = load(write_worker(root, count))
    with closing(Runtime(service.name, Home.locate(), Settings())) as runtime:
        worker = service.create(runtime)
        for name, (request, skill) in requests.items():
            work = partial(serve, worker, request, skill)
            first, *later = [await milliseconds(work) for _ in range(1 + rounds)]
            print(f"{count:4} skills  {name:28} {statistics.median(later):7.1f}  first {first:.0f}")
        await worker.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skills", type=int, nargs="+", default=[4, 200])
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    print("Median milliseconds of CPU.")
    for count in arguments.skills:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["REACH_HOME"] = str(Path(scratch) / "home")
            asyncio.run(measure(Path(scratch).resolve(), count, arguments.rounds))
