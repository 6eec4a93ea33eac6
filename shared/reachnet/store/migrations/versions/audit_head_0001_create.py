"""audit_head: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "audit_head_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit_head",
        sa.Column("agent", TEXT, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("streamed", INTEGER, nullable=False),
        sa.Column("pruned", INTEGER, nullable=False),
        sa.Column("pruned_hash", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("agent"),
    )
