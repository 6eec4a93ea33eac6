"""store_writer: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "store_writer_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "store_writer",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("number", INTEGER, nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
