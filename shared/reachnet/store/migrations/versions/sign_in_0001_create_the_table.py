"""sign_in: Create the table."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "sign_in_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sign_in",
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("token_hash", TEXT, nullable=False),
        sa.Column("expires", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
    op.create_index(op.f("ix_sign_in_expires"), "sign_in", ["expires"], unique=False)
