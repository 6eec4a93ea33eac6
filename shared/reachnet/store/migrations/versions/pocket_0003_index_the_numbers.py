"""pocket: index the numbers."""

from alembic import op

revision = "pocket_0003"
down_revision = "pocket_0002"


def upgrade() -> None:
    op.create_index("pocket_by_position", "pocket", ["task", "position"])
