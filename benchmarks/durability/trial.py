"""One run: goals are kept in flight while faults strike, spread evenly among them."""

import asyncio
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.durability.callers import Callers, Goal
from benchmarks.durability.faults import Faults
from benchmarks.durability.network import WORKER, Machine
from benchmarks.durability.receiver import Receiver
from benchmarks.durability.tally import Tally, tally
from tests.support.postgres import Cluster

_START_SECONDS = 180


@dataclass(frozen=True)
class Trial:
    goals: int
    faults: Sequence[str]
    """Names of the methods of `Faults`, in the order in which they strike."""
    seed: int
    in_flight: int = 32
    lease_seconds: float = 10
    patience_seconds: float = 240
    """A goal that takes longer is stuck."""

    async def run(self, folder: Path, cluster: Cluster | None = None) -> Tally:
        """On one machine with SQLite, or on two with this PostgreSQL server."""
        database_url = cluster.new_database() if cluster else ""
        async with Receiver(self._chance("receiver")) as receiver, asyncio.TaskGroup() as group:
            machines = [
                Machine(folder / f"machine-{n}", receiver.host, database_url, self.lease_seconds)
                for n in range(2 if cluster else 1)
            ]
            callers = Callers([machine.url for machine in machines], self._chance("callers"))
            background = [group.create_task(machine.keep_running()) for machine in machines]
            async with callers.http:
                await _until_ready(callers, machines)
                deciding = group.create_task(callers.keep_deciding(receiver.received))
                faults = Faults(
                    machines, receiver, cluster, self.lease_seconds, self._chance("faults")
                )
                goals = [Goal(number, is_report=bool(number % 2)) for number in range(self.goals)]
                struck = await self._strike_amid(goals, callers, faults)
                # A delivery that is repeated late, as after an adoption, must be counted too.
                await asyncio.sleep(self.lease_seconds)
                deciding.cancel()
            for task in background:
                task.cancel()
        result = tally(goals, receiver.received, callers.in_doubt, callers.turned_down)
        result.faults = struck
        result.lapses = sum(machine.logged("The lease ran out") for machine in machines)
        return result

    async def _strike_amid(
        self, goals: list[Goal], callers: Callers, faults: Faults
    ) -> Counter[str]:
        room, chance = asyncio.Semaphore(self.in_flight), self._chance("moments")
        due = asyncio.Queue[str]()
        struck: Counter[str] = Counter()

        async def pursue(goal: Goal) -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(callers.pursue(goal), self.patience_seconds)
            room.release()

        async def strike() -> None:
            for _ in self.faults:
                fault = await due.get()
                await asyncio.sleep(chance.uniform(0, 1))
                struck[await getattr(faults, fault)()] += 1

        async with asyncio.TaskGroup() as group:
            group.create_task(strike())
            queued = 0
            for count, goal in enumerate(goals, 1):
                await room.acquire()
                # No goal runs ahead of its faults, so that each of those finds work in flight.
                while not due.empty():  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                group.create_task(pursue(goal))
                while queued < min(count * (len(self.faults) + 1) // len(goals), len(self.faults)):
                    due.put_nowait(self.faults[queued])
                    queued += 1
        return struck

    def _chance(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")


async def _until_ready(callers: Callers, machines: Sequence[Machine]) -> None:
    async with asyncio.timeout(_START_SECONDS):
        for machine in machines:
            healthy: set[str] = set()
            while not healthy >= {WORKER, "research", "writing", "qa", "publishing"}:
                await asyncio.sleep(0.3)
                agents = await callers.ask("GET", "/agents", url=machine.url)
                healthy = {a["name"] for a in agents if isinstance(a, dict) and a["healthy"]}
