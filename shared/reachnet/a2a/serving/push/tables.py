"""Webhooks and their undelivered notifications, and the writes that join a task's own."""

from a2a.types import Task, TaskPushNotificationConfig
from sqlalchemy import Connection, Double, Index, bindparam, delete, exists, insert, select
from sqlmodel import Field, SQLModel

from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.store.tables import table_of


class WebhookRow(SQLModel, table=True):
    __tablename__ = "push_webhook"
    task: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    version: str
    config: bytes


class NotificationRow(SQLModel, table=True):
    __tablename__ = "push_notification"
    __table_args__ = (
        Index("push_in_order", "task", "webhook", "number"),
        # A number is a notification's identity to its receiver, so none is used twice.
        {"sqlite_autoincrement": True},
    )
    number: int | None = Field(None, primary_key=True)
    task: str
    webhook: str
    user: str
    attempts: int
    due: float = Field(sa_type=Double, index=True)
    event: bytes


WEBHOOKS = table_of(WebhookRow)
NOTIFICATIONS = table_of(NotificationRow)
HAS_WEBHOOKS = exists().where(WEBHOOKS.c.task == bindparam("watched"))


def webhook_from(config: bytes, version: str) -> Webhook:
    return Webhook(TaskPushNotificationConfig.FromString(config), version)


def webhooks_of(db: Connection, task_id: str) -> list[Webhook]:
    query = select(WEBHOOKS.c.config, WEBHOOKS.c.version).where(WEBHOOKS.c.task == task_id)
    return [webhook_from(*row) for row in db.execute(query)]


def put_webhook(db: Connection, webhook: Webhook) -> bool:
    """Whether it is new or changed. What waited for the one it replaces goes to it instead."""
    config = webhook.config
    earlier = next((w for w in webhooks_of(db, config.task_id) if w.config.id == config.id), None)
    if earlier == webhook:
        return False
    if earlier and earlier.version != webhook.version:
        drop_webhook(db, config.task_id, config.id)
    key = {"task": config.task_id, "id": config.id}
    db.execute(delete(WEBHOOKS).filter_by(**key))
    row = key | {"version": webhook.version, "config": config.SerializeToString()}
    db.execute(insert(WEBHOOKS), row)
    return True


def drop_webhook(db: Connection, task_id: str, webhook_id: str) -> None:
    db.execute(delete(NOTIFICATIONS).filter_by(task=task_id, webhook=webhook_id))
    db.execute(delete(WEBHOOKS).filter_by(task=task_id, id=webhook_id))


def enqueue(db: Connection, webhook: Webhook, task: Task, user: str) -> None:
    shared = {"task": task.id, "webhook": webhook.config.id, "user": user, "attempts": 0, "due": 0}
    for event in webhook.events(task):
        db.execute(insert(NOTIFICATIONS), shared | {"event": event.SerializeToString()})
