"""known_agent: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "known_agent_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "known_agent",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("url", TEXT, nullable=False),
        sa.Column("card", sa.LargeBinary(), nullable=False),
        sa.Column("enrolment", TEXT, nullable=True),
        sa.PrimaryKeyConstraint("name"),
    )
