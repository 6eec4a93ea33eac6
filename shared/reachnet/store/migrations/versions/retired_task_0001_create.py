"""retired_task: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "retired_task_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "retired_task", sa.Column("id", TEXT, nullable=False), sa.PrimaryKeyConstraint("id")
    )
