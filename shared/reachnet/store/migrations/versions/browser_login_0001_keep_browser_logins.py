"""browser_login: Keep browser logins."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import TEXT

revision = "browser_login_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "browser_login",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("sealed", TEXT, nullable=False),
        sa.Column("used", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
