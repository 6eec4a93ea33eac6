"""A task while its handler runs, and the callers who follow it."""

import asyncio
from collections.abc import AsyncIterator
from weakref import WeakKeyDictionary, WeakValueDictionary

from a2a.types import Role, Task, TaskStatus

from reachnet.a2a.content import Content
from reachnet.a2a.serving.store import StoredTask
from reachnet.a2a.tasks import new_message

_MAX_QUEUED_UPDATES = 64


class Run:
    handling: asyncio.Task[None]

    def __init__(self, stored: StoredTask) -> None:
        self.stored = stored
        self._outcome: asyncio.Future[Task] = asyncio.get_running_loop().create_future()
        self.progress = stored.progress
        self._followers: set[asyncio.Queue[TaskStatus | None]] = set()

    @property
    def snapshot(self) -> Task:
        task = Task()
        task.CopyFrom(self.stored.task)
        task.status.CopyFrom(self._status())
        return task

    def report(self, progress: Content) -> None:
        """Progress is not kept, and a follower that falls behind misses some."""
        self.progress = progress
        for follower in self._followers:
            if follower.qsize() < _MAX_QUEUED_UPDATES:
                follower.put_nowait(self._status())

    def finish(self, outcome: Task | Exception) -> None:
        if isinstance(outcome, Exception):
            self._outcome.set_exception(outcome)
            self._outcome.exception()  # It is already logged, so nobody need be waiting.
        else:
            self._outcome.set_result(outcome)
        for follower in self._followers:
            follower.put_nowait(None)

    async def settled(self) -> Task:
        """The task once it has ended or paused, and that is committed."""
        return await asyncio.shield(self._outcome)

    async def updates(self) -> AsyncIterator[TaskStatus]:
        follower: asyncio.Queue[TaskStatus | None] = asyncio.Queue()
        self._followers.add(follower)
        try:
            while not (self._outcome.done() and follower.empty()):
                if status := await follower.get():
                    yield status
        finally:
            self._followers.remove(follower)

    def _status(self) -> TaskStatus:
        task = self.stored.task
        status = TaskStatus(state=task.status.state, timestamp=task.status.timestamp)
        if self.progress:
            message = new_message(self.progress, Role.ROLE_AGENT, task.id, task.context_id)
            status.message.CopyFrom(message)
        return status


class Pauses:
    """Tells those who follow a paused task when it goes on. It holds nothing for the others."""

    def __init__(self, patience_seconds: float) -> None:
        self._patience_seconds = patience_seconds
        self._ends: WeakValueDictionary[str, asyncio.Future[Run | Task]] = WeakValueDictionary()
        self._since: WeakKeyDictionary[asyncio.Future[Run | Task], int] = WeakKeyDictionary()

    @property
    def watched(self) -> dict[str, int]:
        """When each task paused, in nanoseconds."""
        return {task_id: self._since[end] for task_id, end in self._ends.items()}

    def watch(self, task: Task) -> asyncio.Future[Run | Task]:
        end = self._ends.setdefault(task.id, asyncio.get_running_loop().create_future())
        self._since.setdefault(end, task.status.timestamp.ToNanoseconds())
        return end

    async def wait(self, watched: asyncio.Future[Run | Task]) -> Run | Task | None:
        """The task's next run or its cancellation, or none if neither comes in time."""
        await asyncio.wait([watched], timeout=self._patience_seconds)
        return watched.result() if watched.done() else None

    def end(self, task_id: str, following: Run | Task) -> None:
        if watched := self._ends.pop(task_id, None):
            watched.set_result(following)
