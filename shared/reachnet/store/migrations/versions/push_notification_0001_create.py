"""push_notification: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "push_notification_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "push_notification",
        sa.Column("number", INTEGER, nullable=False),
        sa.Column("task", TEXT, nullable=False),
        sa.Column("webhook", TEXT, nullable=False),
        sa.Column("user", TEXT, nullable=False),
        sa.Column("attempts", INTEGER, nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("event", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_push_notification_due"), "push_notification", ["due"], unique=False)
    op.create_index(
        "push_in_order", "push_notification", ["task", "webhook", "number"], unique=False
    )
