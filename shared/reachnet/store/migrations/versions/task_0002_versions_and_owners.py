"""task: versions and owners."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "task_0002"
down_revision = "task_0001"


def upgrade() -> None:
    with op.batch_alter_table("task", schema=None) as batch_op:
        batch_op.add_column(sa.Column("version", INTEGER, server_default="0", nullable=False))
        batch_op.add_column(sa.Column("owner", TEXT, nullable=True))
        batch_op.add_column(sa.Column("progress", sa.LargeBinary(), nullable=True))
        batch_op.create_index(
            "task_winding_up",
            ["updated"],
            unique=False,
            sqlite_where=sa.text("state = 5 AND owner IS NOT NULL"),
            postgresql_where=sa.text("state = 5 AND owner IS NOT NULL"),
        )
