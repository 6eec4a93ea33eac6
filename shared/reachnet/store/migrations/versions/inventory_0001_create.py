"""inventory: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "inventory_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "inventory",
        sa.Column("collection", TEXT, nullable=False),
        sa.Column("inventory", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("collection"),
    )
