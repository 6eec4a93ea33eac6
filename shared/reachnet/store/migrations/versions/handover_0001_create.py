"""handover: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "handover_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "handover",
        sa.Column("goal", TEXT, nullable=False),
        sa.Column("call", TEXT, nullable=False),
        sa.Column("agent", TEXT, nullable=False),
        sa.Column("task", TEXT, nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("goal", "call"),
    )
