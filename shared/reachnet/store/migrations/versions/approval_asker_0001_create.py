"""approval_asker: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "approval_asker_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "approval_asker",
        sa.Column("approval", TEXT, nullable=False),
        sa.Column("user", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("approval"),
    )
