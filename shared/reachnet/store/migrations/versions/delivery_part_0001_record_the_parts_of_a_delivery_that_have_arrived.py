"""delivery_part: Record the parts of a delivery that have arrived."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "delivery_part_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "delivery_part",
        sa.Column("delivery", TEXT, nullable=False),
        sa.Column("part", INTEGER, nullable=False),
        sa.Column("task", TEXT, nullable=False),
        sa.Column("reference", TEXT, nullable=False),
        sa.Column("sent", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("delivery", "part"),
    )
