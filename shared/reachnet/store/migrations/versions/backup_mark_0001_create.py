"""backup_mark: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "backup_mark_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "backup_mark", sa.Column("id", TEXT, nullable=False), sa.PrimaryKeyConstraint("id")
    )
