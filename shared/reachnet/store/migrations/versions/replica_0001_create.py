"""replica: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "replica_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "replica",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("process", TEXT, nullable=False),
        sa.Column("seniority", INTEGER, nullable=False),
        sa.Column("beats", INTEGER, nullable=False),
        sa.Column("lease_seconds", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
