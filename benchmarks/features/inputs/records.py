"""What a network gathers as it is used: goals, approvals, memories, tokens, skills and agents."""

import asyncio
import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from a2a.types import Task

from benchmarks.features import generating
from benchmarks.features.cases import Values
from benchmarks.features.inputs.base import Input
from reachnet.a2a.serving.store import StoredTask, TaskStore
from reachnet.contracts.memory import Footprint, Memory
from reachnet.home import COORDINATOR
from reachnet.identity.caller import OPERATOR
from reachnet.memory.store import MemoryStore
from tests.support.registry import card
from tests.support.reports import save

_RECORDS_A_GOAL = 10
_AT_ONCE = 100


class Rows(Input):
    usual, unit = 100, "rows in a skill's result"


class Skills(Input):
    usual, unit = 20, "skills"

    async def add(self, numbers: range) -> None:
        files = {f"{n}/schema.json": json.dumps(generating.skill(n)) for n in numbers}
        save(self.network.reach.folder / "skills", files)

    async def values(self) -> Values:
        return {"request": f"Could you find my payslip, number {next(self.rounds)}?"}


class Approvals(Input):
    usual, unit = 10, "waiting approvals"

    async def add(self, numbers: range) -> None:
        goals = (f"Ship parcels, count {number + 1}" for number in numbers)
        await asyncio.gather(*map(self.interfaces.client.run, goals))


class Memories(Input):
    usual, unit = 100, "memories"

    async def add(self, numbers: range) -> None:
        memories = [
            Memory(
                tier="long_term",
                text=fact.question,
                footprint=Footprint(scenario=fact.question, action="report", feedback="Good"),
            )
            for fact, *_ in map(generating.facts_of, numbers)
        ]
        with closing(MemoryStore(self.network.reach.home)) as store:
            await store.keep(OPERATOR, memories)

    async def values(self) -> Values:
        return {
            "name": generating.name_of(next(self.rounds)),
            "last": generating.name_of(self.size - 1),
        }


class Tokens(Input):
    usual, unit = 50, "tokens"

    async def add(self, numbers: range) -> None:
        await asyncio.gather(*(self.post("/tokens", {"user": f"user{n}"}) for n in numbers))


class History(Input):
    """One real goal, copied. Each copy has audit records, on a chain of their own."""

    usual, unit = 1_000, "stored goals"
    age = timedelta(hours=1)

    async def add(self, numbers: range) -> None:
        if not numbers.start:
            save(self.network.reach.folder, {"history.md": generating.digest(1)})
            question = f"What does {generating.name_of(0)} pay back?"
            self._goal = (await self.interfaces.client.run(question, docs="history.md")).id
        await self.copy(len(numbers))

    async def values(self) -> Values:
        return {"id": self._goal, "size": self.size}

    async def copy(self, count: int) -> None:
        with self.runtime(COORDINATOR) as coordinator, self.runtime("history") as chronicler:
            store = TaskStore(coordinator.database)
            original = await store.load(self._goal, OPERATOR)
            for start in range(0, count, _AT_ONCE):
                copies = [self._copy_of(original.task) for _ in range(min(_AT_ONCE, count - start))]
                for task in copies * _RECORDS_A_GOAL:
                    chronicler.audit.write("call", task.id, {"task": task.id, "user": OPERATOR})
                await asyncio.gather(*(store.save(StoredTask(t, original.caller)) for t in copies))
            await chronicler.audit.flush()

    def _copy_of(self, original: Task) -> Task:
        task = Task()
        task.CopyFrom(original)
        task.id, task.context_id = uuid4().hex, uuid4().hex
        task.status.timestamp.FromDatetime(datetime.now(UTC) - self.age)
        return task


class Expired(History):
    usual, unit = 100, "expired goals"
    age = timedelta(days=400)

    async def add(self, numbers: range) -> None:
        await super().add(range(numbers.start, numbers.start))

    async def values(self) -> Values:
        await self.copy(self.size)
        return await super().values()


class Agents(Input):
    usual, unit = 10, "registered agents"

    async def add(self, numbers: range) -> None:
        for name in map(generating.name_of, numbers):
            await self.post("/agents", {"card": card(f"{self.network.mock_url}/{name}", name)})

    async def values(self) -> Values:
        return {"last": generating.name_of(self.size - 1)}
