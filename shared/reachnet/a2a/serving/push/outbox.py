"""The queue of notifications. Each webhook of a task is a line, and only its first may be sent."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from a2a.types import StreamResponse, Task
from sqlalchemy import Connection, delete, exists, func, select, update

from reachnet.a2a.serving.push import tables
from reachnet.a2a.serving.push.tables import NOTIFICATIONS, WEBHOOKS
from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.a2a.tasks import is_settled
from reachnet.errors import UsageError
from reachnet.store.database import Database

MAX_WEBHOOKS = 10
"""Of one task."""
MAX_SENDING = 64
MAX_SENDING_FOR_USER = 16
"""So that one caller's silent webhooks do not hold up everyone else's."""

_EARLIER = NOTIFICATIONS.alias()
_IS_FIRST = ~exists().where(
    _EARLIER.c.task == NOTIFICATIONS.c.task,
    _EARLIER.c.webhook == NOTIFICATIONS.c.webhook,
    _EARLIER.c.number < NOTIFICATIONS.c.number,
)
_ADDRESSED = select(
    NOTIFICATIONS.c.attempts, NOTIFICATIONS.c.event, WEBHOOKS.c.config, WEBHOOKS.c.version
).where(WEBHOOKS.c.task == NOTIFICATIONS.c.task, WEBHOOKS.c.id == NOTIFICATIONS.c.webhook)


@dataclass(frozen=True)
class Notification:
    number: int
    user: str
    attempt: int
    """Counted from 1."""
    webhook: Webhook
    event: StreamResponse


class Outbox:
    def __init__(self, database: Database) -> None:
        database.create([WEBHOOKS, NOTIFICATIONS])
        self._database = database
        self.changed = asyncio.Event()
        """Set when there may be something to send."""

    async def webhooks(self, task_id: str) -> list[Webhook]:
        return await self._database.run(lambda db: tables.webhooks_of(db, task_id))

    async def require_room(self, webhook: Webhook) -> None:
        ids = {each.config.id for each in await self.webhooks(webhook.config.task_id)}
        if len(ids | {webhook.config.id}) > MAX_WEBHOOKS:
            raise UsageError(f"The task has {MAX_WEBHOOKS} webhooks already. Delete one first.")

    async def add(self, webhook: Webhook, read: Callable[[Connection], Task], user: str) -> None:
        """A task may end or pause before its webhook arrives, so that state is sent at once."""

        def write(db: Connection) -> None:
            if tables.put_webhook(db, webhook) and is_settled(task := read(db)):
                tables.enqueue(db, webhook, task, user)

        await self.require_room(webhook)
        await self._database.run(write)
        self.changed.set()

    async def remove(self, task_id: str, webhook_id: str) -> None:
        await self._database.run(lambda db: tables.drop_webhook(db, task_id, webhook_id))

    async def claim(self, sending: Counter[str], seconds: float) -> list[Notification]:
        """Take what is due, given how many are being sent for each user.

        Each comes due again after `seconds`, in case this process dies with it.
        """

        def take(db: Connection) -> list[Notification]:
            taken: list[Notification] = []
            busy = sending.copy()
            while busy.total() < MAX_SENDING:
                full = [user for user, count in busy.items() if count >= MAX_SENDING_FOR_USER]
                if (notification := _claim_one(db, full, seconds)) is None:
                    break
                taken.append(notification)
                busy[notification.user] += 1
            return taken

        return await self._database.run(take)

    async def next_due(self, after: float) -> float | None:
        query = select(func.min(NOTIFICATIONS.c.due)).where(NOTIFICATIONS.c.due > after)
        due: float | None = await self._database.run(lambda db: db.scalar(query))
        return due

    async def postpone(self, notification: Notification, seconds: float) -> None:
        due = time.time() + seconds
        statement = update(NOTIFICATIONS).filter_by(number=notification.number).values(due=due)
        await self._database.run(lambda db: db.execute(statement).rowcount)

    async def discard(self, notification: Notification) -> None:
        statement = delete(NOTIFICATIONS).filter_by(number=notification.number)
        await self._database.run(lambda db: db.execute(statement).rowcount)


def _claim_one(db: Connection, except_for: list[str], seconds: float) -> Notification | None:
    now, columns = time.time(), NOTIFICATIONS.c
    first = db.execute(
        select(columns.number, columns.user)
        .where(columns.due <= now, columns.user.not_in(except_for), _IS_FIRST)
        .order_by(columns.due, columns.number)
        .limit(1)
        .with_for_update(skip_locked=True)
    ).first()
    if first is None:
        return None
    this = columns.number == first.number
    claimed = {"due": now + seconds, "attempts": columns.attempts + 1}
    db.execute(update(NOTIFICATIONS).where(this).values(claimed))
    attempt, event, config, version = db.execute(_ADDRESSED.where(this)).one()
    webhook = tables.webhook_from(config, version)
    return Notification(
        first.number, first.user, attempt, webhook, StreamResponse.FromString(event)
    )
