"""What is done to the network. Each fault returns the name that it is counted under."""

import asyncio
import random
from collections.abc import Sequence
from contextlib import suppress

import psutil

from benchmarks.durability.network import WORKER, Machine
from benchmarks.durability.receiver import Receiver
from tests.support.postgres import Cluster

_EVERYTHING = "everything"
_SENDER = "mid-delivery"
_AMBUSH_SECONDS = 90
# Those that hold an approval or make a delivery have the most to get wrong.
_VICTIMS = {
    "coordinator": 30,
    _SENDER: 10,
    WORKER: 15,
    "publishing": 15,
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
        receiver: Receiver,
        cluster: Cluster | None,
        lease_seconds: float,
        chance: random.Random,
    ) -> None:
        self._machines = machines
        self._receiver = receiver
        self._cluster = cluster
        self._lease_seconds = lease_seconds
        self._chance = chance
        self._restarts = 0

    async def kill(self) -> str:
        [name] = self._chance.choices(list(_VICTIMS), list(_VICTIMS.values()))
        if name == _SENDER:
            return await self.kill_sender()
        victims = [await self._find("coordinator" if name == _EVERYTHING else name)]
        if name == _EVERYTHING:
            victims += [each for machine in self._machines for each in machine.processes().values()]
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        return f"kill {name}"

    async def kill_sender(self) -> str:
        """At the worst moment, which chance alone seldom finds. Any kill, if nothing is sent."""
        sprung = asyncio.Event()

        def ambush(port: int) -> None:
            sprung.set()
            for machine in self._machines:
                for process in machine.processes().values():
                    with suppress(psutil.Error):
                        if any(each.laddr.port == port for each in process.net_connections()):
                            process.kill()

        self._receiver.ambush = ambush
        try:
            await asyncio.wait_for(sprung.wait(), _AMBUSH_SECONDS)
        except TimeoutError:
            self._receiver.ambush = None
            return await self.kill()
        return f"kill {_SENDER}"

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
