"""conversation_scene: create."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "conversation_scene_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "conversation_scene",
        sa.Column("task", TEXT, nullable=False),
        sa.Column("user", TEXT, nullable=False),
        sa.Column("conversation", TEXT, nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("scene", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("task"),
    )
    op.create_index(
        "conversation_scene_by_user", "conversation_scene", ["user", "at"], unique=False
    )
    op.create_index(op.f("ix_conversation_scene_at"), "conversation_scene", ["at"], unique=False)
