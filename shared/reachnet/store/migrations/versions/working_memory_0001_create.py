"""working_memory: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "working_memory_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "working_memory",
        sa.Column("task", TEXT, nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("task"),
    )
