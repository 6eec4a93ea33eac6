"""memory_version: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "memory_version_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "memory_version",
        sa.Column("user", TEXT, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("deletions", INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("user"),
    )
