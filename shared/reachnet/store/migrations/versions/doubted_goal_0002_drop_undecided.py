"""doubted_goal: drop undecided."""

from alembic import op

revision = "doubted_goal_0002"
down_revision = "doubted_goal_0001"


def upgrade() -> None:
    with op.batch_alter_table("doubted_goal", schema=None) as batch_op:
        batch_op.drop_column("undecided")
