"""push_webhook: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "push_webhook_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "push_webhook",
        sa.Column("task", TEXT, nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("version", TEXT, nullable=False),
        sa.Column("config", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("task", "id"),
    )
