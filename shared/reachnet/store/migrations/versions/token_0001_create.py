"""token: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "token_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "token",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("entry", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("hash"),
    )
