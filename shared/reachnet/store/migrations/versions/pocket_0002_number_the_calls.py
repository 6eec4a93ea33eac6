"""pocket: number the calls."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER

revision = "pocket_0002"
down_revision = "pocket_0001"


def upgrade() -> None:
    with op.batch_alter_table("pocket", schema=None) as batch_op:
        batch_op.add_column(sa.Column("position", INTEGER, server_default="0", nullable=False))
    if op.get_bind().dialect.name == "sqlite":
        op.execute("UPDATE pocket SET position = rowid")
