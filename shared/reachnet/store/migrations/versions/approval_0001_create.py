"""approval: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "approval_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "approval",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("request", TEXT, nullable=False),
        sa.Column("holder", TEXT, nullable=False),
        sa.Column("task", TEXT, nullable=False),
        sa.Column("expires", sa.Float(), nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("announced", sa.Boolean(), nullable=False),
        sa.Column("undelivered", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_approval_announced"), "approval", ["announced"], unique=False)
    op.create_index(op.f("ix_approval_state"), "approval", ["state"], unique=False)
    op.create_index(op.f("ix_approval_task"), "approval", ["task"], unique=False)
    op.create_index(op.f("ix_approval_undelivered"), "approval", ["undelivered"], unique=False)
