"""memory: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "memory_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "memory",
        sa.Column("user", TEXT, nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("tier", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("has_rules", sa.Boolean(), nullable=False),
        sa.Column("agents", TEXT, nullable=False),
        sa.Column("goal", TEXT, nullable=False),
        sa.Column("conversation", TEXT, nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("body", TEXT, nullable=False),
        sa.Column("terms", TEXT, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("user", "id"),
    )
    op.create_index("memory_by_goal", "memory", ["user", "goal"], unique=False)
    op.create_index("memory_by_revision", "memory", ["user", "revision"], unique=False)
    op.create_index("memory_by_rules", "memory", ["user", "has_rules", "created"], unique=False)
    op.create_index("memory_by_tier", "memory", ["user", "tier", "created"], unique=False)
