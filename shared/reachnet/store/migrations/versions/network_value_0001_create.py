"""network_value: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "network_value_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "network_value",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.Column("set_by", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
