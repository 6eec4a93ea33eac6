"""Takes up what nobody attends to: after a restart, a failure of the store or a replica's death."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress

from reachnet.a2a.agent import Agent
from reachnet.a2a.serving.admission import Overloaded, TaskLimits
from reachnet.a2a.serving.ownership import HAS_WORK, Ownership, Unattended
from reachnet.a2a.serving.runs import Runs
from reachnet.a2a.serving.store import Outdated, TaskStore
from reachnet.a2a.tasks import has_ended
from reachnet.errors import NodeError, StoreError
from reachnet.identity.caller import Caller

RETRY_SECONDS = 2.0
MAX_REMINDERS = 60
"""Of a cancellation, to an agent that cannot be reached."""

_log = logging.getLogger(__name__)


class Adoption:
    def __init__(self, agent: Agent, store: TaskStore, runs: Runs, admission: TaskLimits) -> None:
        self._agent = agent
        self._store = store
        self._runs = runs
        self._admission = admission
        self._lease = agent.runtime.lease
        self._ownership = Ownership(agent.runtime)
        self._winding_up: dict[str, asyncio.Task[None]] = {}
        self._reminders: Counter[str] = Counter()
        self._lease.when_there_is(HAS_WORK, runs.neglect.set)

    async def keep_adopting(self) -> None:
        while True:
            await self._runs.neglect.wait()
            if not self._lease.is_shared:
                await asyncio.sleep(RETRY_SECONDS)  # No heartbeat sets the pace.
            self._runs.neglect.clear()
            try:
                await self.adopt()
            except StoreError:
                self._try_again()
            except Exception:  # noqa: BLE001 (a later round may do better)
                _log.exception("A round of adoption failed")

    async def adopt(self) -> None:
        found = await self._ownership.unattended()
        orphans = [each for each in found if each.id not in self._runs.here]
        await asyncio.gather(*map(self._adopt, orphans))

    def wind_up(self, task_id: str, user: str) -> asyncio.Task[None]:
        """End what a cancelled task left elsewhere. Until that is done, it keeps its owner."""
        if task_id not in self._winding_up:
            self._winding_up[task_id] = asyncio.create_task(self._wind_up(task_id, user))
        return self._winding_up[task_id]

    async def _wind_up(self, task_id: str, user: str) -> None:
        try:
            await self._agent.cancel(task_id, user)
            await self._disown(task_id)
        except StoreError:
            self._try_again()
        except NodeError as error:
            await self._remind_later(task_id, error)
        except Exception:  # noqa: BLE001 (the task is cancelled all the same)
            _log.exception("What task %s left elsewhere could not be ended", task_id)
            with suppress(StoreError):
                await self._disown(task_id)
        finally:
            del self._winding_up[task_id]

    async def _remind_later(self, task_id: str, error: NodeError) -> None:
        self._reminders[task_id] += 1
        if self._reminders[task_id] < MAX_REMINDERS:
            return self._try_again()
        _log.warning("Gave up on ending what task %s left elsewhere. %s", task_id, error)
        with suppress(StoreError):
            await self._disown(task_id)
        return None

    async def _disown(self, task_id: str) -> None:
        await self._ownership.disown(task_id)
        del self._reminders[task_id]

    async def _adopt(self, orphan: Unattended) -> None:
        async with self._runs.lock(orphan.id):
            if orphan.id in self._runs.here:
                return
            try:
                with self._admission.place(orphan.id, Caller(), orphan.size, self._runs.here):
                    await self._take_up(orphan)
            except Overloaded:
                self._try_again()

    async def _take_up(self, orphan: Unattended) -> None:
        stored = await self._store.load(orphan.id, orphan.user)
        if stored is None or stored.version != orphan.version:
            return
        if has_ended(stored.task):
            self.wind_up(orphan.id, orphan.user)
        else:
            with suppress(Outdated):
                await self._runs.resume(stored)

    def _try_again(self) -> None:
        if not self._lease.is_shared:
            self._runs.neglect.set()
