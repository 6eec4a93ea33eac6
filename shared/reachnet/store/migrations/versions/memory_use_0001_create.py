"""memory_use: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "memory_use_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "memory_use",
        sa.Column("goal", TEXT, nullable=False),
        sa.Column("memory", TEXT, nullable=False),
        sa.Column("user", TEXT, nullable=False),
        sa.Column("is_forgotten", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("goal", "memory"),
    )
    op.create_index(op.f("ix_memory_use_user"), "memory_use", ["user"], unique=False)
