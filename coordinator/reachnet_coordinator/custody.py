"""Sees that each pending workflow runs at one live coordinator. DBOS leaves that to us."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from dbos import DBOS
from sqlalchemy.exc import SQLAlchemyError

from reachnet.a2a.serving.ownership import HAS_WORK
from reachnet.errors import StoreError
from reachnet.replicas.lease import Lease

_log = logging.getLogger(__name__)


class Custody:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._executions: dict[str, asyncio.Task[object]] = {}
        self._has_dropped = False
        self._due = asyncio.Event()
        lease.when_lapsed(self._drop_all)
        lease.when_there_is(HAS_WORK, self._due.set)

    @contextmanager
    def executing(self, workflow_id: str) -> Iterator[None]:
        """Held by a workflow's body. DBOS records nothing of one that is cancelled here.

        DBOS refuses the writes of an execution that was superseded, but lets its step run on.
        """
        if not self._lease.is_held:
            self._has_dropped = True
            raise asyncio.CancelledError
        execution = asyncio.current_task()
        assert execution
        if superseded := self._executions.get(workflow_id):
            superseded.cancel()
        self._executions[workflow_id] = execution
        try:
            yield
        finally:
            if self._executions.get(workflow_id) is execution:
                del self._executions[workflow_id]

    async def keep_adopting(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            try:
                await self._adopt()
            except (StoreError, SQLAlchemyError):
                _log.warning("Workflows could not be adopted yet.")
            except Exception:  # noqa: BLE001 (the next round tries again)
                _log.exception("A round of adopting workflows failed")

    async def _adopt(self) -> None:
        itself = self._lease.process
        had_dropped, self._has_dropped = self._has_dropped, False
        try:
            executors = await _executors()
            # Read second, so that an executor which is missing has left and is not merely new.
            live = await self._lease.live_processes()
            if dead := executors - (live - {itself} if had_dropped else live):
                await DBOS.recover_workflows_async(sorted(dead))
        except Exception:
            self._has_dropped |= had_dropped
            raise

    def _drop_all(self) -> None:
        for execution in self._executions.values():
            self._has_dropped = True
            execution.cancel()


async def _executors() -> set[str]:
    pending = await DBOS.list_workflows_async(status="PENDING", load_input=False, load_output=False)
    return {workflow.executor_id for workflow in pending if workflow.executor_id}
