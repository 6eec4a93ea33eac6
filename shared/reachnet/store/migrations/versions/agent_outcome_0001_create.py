"""agent_outcome: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "agent_outcome_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "agent_outcome",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("agent", TEXT, nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("error", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_agent_outcome_agent"), "agent_outcome", ["agent"], unique=False)
