"""audit: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "audit_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("agent", TEXT, nullable=False),
        sa.Column("position", INTEGER, nullable=False),
        sa.Column("goal", TEXT, nullable=False),
        sa.Column("record", TEXT, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("agent", "position"),
    )
    op.create_index(op.f("ix_audit_goal"), "audit", ["goal"], unique=False)
