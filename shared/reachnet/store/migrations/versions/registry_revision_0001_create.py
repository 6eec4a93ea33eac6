"""registry_revision: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "registry_revision_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "registry_revision",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("revision", INTEGER, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
