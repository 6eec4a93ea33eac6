"""Alembic's entry point. It migrates in the caller's transaction, which holds the store's lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
