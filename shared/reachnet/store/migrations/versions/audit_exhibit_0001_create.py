"""audit_exhibit: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "audit_exhibit_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit_exhibit",
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("content", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
