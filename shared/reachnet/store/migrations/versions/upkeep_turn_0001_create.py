"""upkeep_turn: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "upkeep_turn_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "upkeep_turn",
        sa.Column("job", TEXT, nullable=False),
        sa.Column("due", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("job"),
    )
