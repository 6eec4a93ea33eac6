"""source: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "source_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "source",
        sa.Column("collection", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("collection", "name", "hash"),
    )
