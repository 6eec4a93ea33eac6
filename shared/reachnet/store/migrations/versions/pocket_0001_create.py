"""pocket: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "pocket_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "pocket",
        sa.Column("task", TEXT, nullable=False),
        sa.Column("call", TEXT, nullable=False),
        sa.Column("attempts", INTEGER, nullable=False),
        sa.Column("result", TEXT, nullable=True),
        sa.PrimaryKeyConstraint("task", "call"),
    )
