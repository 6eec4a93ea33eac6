"""What every input does."""

from contextlib import closing
from itertools import count
from typing import Any, ClassVar

from benchmarks.features.cases import Values
from benchmarks.features.interfaces import Interfaces
from benchmarks.features.network import Network
from reachnet.runtime import Runtime
from reachnet.settings import Settings


class Input:
    usual: ClassVar[int]
    unit: ClassVar[str]

    def __init__(self, network: Network, interfaces: Interfaces) -> None:
        self.network = network
        self.interfaces = interfaces
        self.size = 0
        self.rounds = count()

    async def grow(self, size: int) -> None:
        added, self.size = range(self.size, size), size
        await self.add(added)

    async def add(self, numbers: range) -> None:
        """Makes the items that the new size has, and the last did not."""

    async def values(self) -> Values:
        """For one round's placeholders. Each round asks something new, so that no cache answers."""
        return {"size": self.size}

    async def post(self, path: str, body: object) -> Any:
        return (await self.interfaces.web.post(path, json=body)).raise_for_status().json()

    def runtime(self, name: str) -> closing[Runtime]:
        """For writing straight to the stores what would take minutes through the network."""
        return closing(Runtime(name, self.network.reach.home, Settings()))
