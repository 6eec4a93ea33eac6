"""source: note when it was stored."""

import time

import sqlalchemy as sa
from alembic import op

revision = "source_0002"
down_revision = "source_0001"


def upgrade() -> None:
    with op.batch_alter_table("source", schema=None) as batch_op:
        batch_op.add_column(sa.Column("stored", sa.Float(), server_default="0", nullable=False))
        batch_op.create_index(batch_op.f("ix_source_hash"), ["hash"], unique=False)
    # Their age is unknown, so it starts now.
    op.execute(sa.table("source", sa.column("stored")).update().values(stored=time.time()))
