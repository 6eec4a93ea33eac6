"""source_held: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "source_held_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "source_held",
        sa.Column("hold", TEXT, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("hold", "hash"),
    )
    op.create_index(op.f("ix_source_held_hash"), "source_held", ["hash"], unique=False)
