"""task: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "task_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "task",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("user", TEXT, nullable=False),
        sa.Column("context", TEXT, nullable=False),
        sa.Column("state", INTEGER, nullable=False),
        sa.Column("updated", sa.BigInteger(), nullable=False),
        sa.Column("restarts", INTEGER, nullable=False),
        sa.Column("caller", TEXT, nullable=False),
        sa.Column("answers", TEXT, nullable=False),
        sa.Column("task", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_task_context"), "task", ["context"], unique=False)
    op.create_index("task_by_state", "task", ["state", "updated"], unique=False)
    op.create_index("task_by_user", "task", ["user", "updated"], unique=False)
