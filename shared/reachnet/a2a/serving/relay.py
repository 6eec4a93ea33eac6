"""Carries news of tasks between replicas, through the store. It rests while there is none to carry.

Outward goes the progress of tasks that run here. Inward come their cancellations, and whatever
happens to the tasks that callers follow here.
"""

import asyncio
import logging
from contextlib import suppress
from weakref import WeakKeyDictionary

from a2a.types import Message, TaskState

from reachnet.a2a.content import Content
from reachnet.a2a.serving.adoption import Adoption
from reachnet.a2a.serving.ownership import Glimpse, Ownership
from reachnet.a2a.serving.run import Run
from reachnet.a2a.serving.runs import Runs
from reachnet.a2a.serving.store import StoredTask, TaskStore, progress_in
from reachnet.a2a.tasks import is_settled
from reachnet.errors import RunError, StoreError

ROUND_SECONDS = 0.2

_log = logging.getLogger(__name__)


class Relay:
    def __init__(
        self, store: TaskStore, ownership: Ownership, runs: Runs, adoption: Adoption
    ) -> None:
        self._store = store
        self._ownership = ownership
        self._runs = runs
        self._adoption = adoption
        self._shown: WeakKeyDictionary[Run, Content] = WeakKeyDictionary()

    async def keep_relaying(self) -> None:
        runs = self._runs
        while True:
            if not (runs.here or runs.elsewhere or runs.pauses.watched):
                runs.activity.clear()
                await runs.activity.wait()
            await asyncio.sleep(ROUND_SECONDS)
            try:
                await self._tell_followers()
                await self._notice_losses()
                await self._show_progress()
            except StoreError:
                continue
            except Exception:  # noqa: BLE001 (the next round tries again)
                _log.exception("A round of the relay failed")

    async def _tell_followers(self) -> None:
        followed, paused = list(self._runs.elsewhere), self._runs.pauses.watched
        task_ids = {run.stored.task.id for run in followed} | set(paused)
        try:
            glimpses = await self._ownership.glimpse(task_ids, with_progress=True)
        except StoreError as error:
            for run in followed:
                self._finish(run, error)
            raise
        for run in followed:
            await self._tell(run, glimpses.get(run.stored.task.id))
        for task_id, since in paused.items():
            glimpse = glimpses.get(task_id)
            if glimpse and glimpse.updated != since and (stored := await self._load(glimpse)):
                self._runs.pauses.end(task_id, await self._runs.current(stored))

    async def _tell(self, run: Run, glimpse: Glimpse | None) -> None:
        if glimpse and glimpse.version == run.stored.version:
            if (progress := progress_in(glimpse.progress)) and progress != run.progress:
                run.report(progress)
        elif not (glimpse and (stored := await self._load(glimpse))):
            self._finish(run, RunError("The task has been deleted."))
        elif is_settled(stored.task):
            self._runs.elsewhere.discard(run)
            run.finish(stored.task)
        else:
            run.stored = stored

    def _finish(self, run: Run, error: RunError) -> None:
        self._runs.elsewhere.discard(run)
        run.finish(error)

    async def _notice_losses(self) -> None:
        here = dict(self._runs.here)
        for glimpse in (await self._ownership.glimpse(here, with_progress=False)).values():
            run = here[glimpse.id]
            if glimpse.version == run.stored.version:
                continue
            # The change may be the run's own ending, which it holds the lock for.
            async with self._runs.lock(glimpse.id):
                if self._runs.here.get(glimpse.id) is not run:
                    continue
                self._runs.let_go(run)
            stored = await self._load(glimpse)
            if stored and stored.task.status.state == TaskState.TASK_STATE_CANCELED:
                # The replica that cancelled it could not know what the handler began since.
                self._adoption.wind_up(glimpse.id, glimpse.user)

    async def _show_progress(self) -> None:
        news: dict[tuple[str, int], bytes] = {}
        for task_id, run in self._runs.here.items():
            if run.progress and self._shown.get(run) is not run.progress:
                self._shown[run] = run.progress
                with suppress(ValueError, TypeError):
                    message = Message(parts=run.progress.to_parts())
                    news[task_id, run.stored.version] = message.SerializeToString()
        if news:
            await self._ownership.show(news)

    async def _load(self, glimpse: Glimpse) -> StoredTask | None:
        return await self._store.load(glimpse.id, glimpse.user)
