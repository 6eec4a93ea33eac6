"""doubted_goal: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "doubted_goal_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "doubted_goal",
        sa.Column("goal", TEXT, nullable=False),
        sa.Column("attempts", INTEGER, nullable=False),
        sa.Column("undecided", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("goal"),
    )
