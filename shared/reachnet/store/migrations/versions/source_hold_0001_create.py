"""source_hold: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "source_hold_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "source_hold",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("version", TEXT, nullable=False),
        sa.Column("used", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
