"""network_member: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "network_member_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "network_member",
        sa.Column("machine", TEXT, nullable=False),
        sa.Column("home", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("url", TEXT, nullable=False),
        sa.Column("certificate", sa.LargeBinary(), nullable=False),
        sa.Column("host", TEXT, nullable=False),
        sa.Column("release", TEXT, nullable=False),
        sa.Column("edition", INTEGER, nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("seen", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("machine", "home", "name"),
    )
