"""What is done to the network. Each fault returns the name that it is counted under."""

import asyncio
import random
from collections.abc import Sequence
from contextlib import suppress

import psutil

from benchmarks.durability.network import WORKER, Machine
from tests.support.postgres import Cluster

_EVERYTHING = "everything"
# Those that hold an approval or make a delivery have the most to get wrong.
_VICTIMS = {
    "coordinator": 30,
    WORKER: 20,
    "publishing": 20,
    "research": 8,
    "writing": 8,
    "qa": 8,
    "up": 3,
    _EVERYTHING: 3,
}


class Faults:
    def __init__(
        self,
        machines: Sequence[Machine],
        cluster: Cluster | None,
        lease_seconds: float,
        chance: random.Random,
    ) -> None:
        self._machines = machines
        self._cluster = cluster
        self._lease_seconds = lease_seconds
        self._chance = chance
        self._restarts = 0

    async def kill(self) -> str:
        [name] = self._chance.choices(list(_VICTIMS), list(_VICTIMS.values()))
        victims = [await self._find("coordinator" if name == _EVERYTHING else name)]
        if name == _EVERYTHING:
            victims += [each for machine in self._machines for each in machine.processes().values()]
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        return f"kill {name}"

    async def restart(self) -> str:
        """In turn a crash that outlasts the lease, a clean stop, and a crash that does not."""
        assert self._cluster
        turn, self._restarts = self._restarts % 3, self._restarts + 1
        mode = "fast" if turn == 1 else "immediate"
        await asyncio.to_thread(self._cluster.stop, mode)
        await asyncio.sleep(0 if turn else 1.2 * self._lease_seconds)
        await asyncio.to_thread(self._cluster.start)
        return f"{'short' if turn else 'long'} {mode} restart"

    async def freeze(self) -> str:
        return await self._freeze("coordinator")

    async def freeze_sender(self) -> str:
        return await self._freeze(self._chance.choice([WORKER, "publishing"]))

    async def _freeze(self, name: str) -> str:
        victim = await self._find(name)
        victim.suspend()
        # It may hold a lock for a while, and the others are to go on with its work after that.
        await asyncio.sleep(self._lease_seconds * self._chance.uniform(2, 3))
        victim.resume()
        return f"freeze {name}"

    async def _find(self, name: str) -> psutil.Process:
        machine = self._chance.choice(self._machines)
        while not (process := machine.processes().get(name)):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        return process
