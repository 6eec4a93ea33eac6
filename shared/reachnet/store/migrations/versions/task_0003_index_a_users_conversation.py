"""task: index a user's conversation."""

from alembic import op

revision = "task_0003"
down_revision = "task_0002"


def upgrade() -> None:
    op.drop_index("ix_task_context", "task")
    op.create_index("task_by_context", "task", ["context", "user", "updated"])
