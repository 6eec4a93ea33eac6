"""collection: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "collection_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "collection",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
