"""saved_procedure: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "saved_procedure_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "saved_procedure",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("procedure", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
