"""content: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "content_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "content",
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
