"""Writes the migration that takes a table from its last revision to what its model says now.

python scripts/new_migration.py pocket "number the calls"

Read what it wrote. It cannot see a renamed column, and rows that exist may need values.
"""

import argparse
import importlib
import re
import subprocess
import sys
from pathlib import Path

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy import Integer, MetaData, String, Table, create_engine
from sqlmodel import SQLModel

from reachnet.store.schema import MIGRATIONS, histories, upgrade

ROOT = Path(__file__).parents[1]
TEMPLATE = '''"""{summary}."""

import sqlalchemy as sa
from alembic import op

from reachnet.store.tables import INTEGER, TEXT

revision = "{revision}"
down_revision = {previous!r}


def upgrade() -> None:
    {steps}
'''


def declared_tables() -> dict[str, Table]:
    """Those of every package, by name."""
    names: list[str] = []
    for path in sorted(ROOT.glob("*/reachnet*/**/*.py")):
        if found := re.findall(r'__tablename__ = "(\w+)"', path.read_text()):
            importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts[1:]))
            names += found
    return {name: SQLModel.metadata.tables[name] for name in names}


def steps_to(table: Table, previous: str | None) -> str:
    wanted = MetaData()
    table.to_metadata(wanted)
    with create_engine("sqlite://").begin() as connection:
        if previous:
            upgrade(connection, previous)
        changes = produce_migrations(MigrationContext.configure(connection), wanted).upgrade_ops
    if changes.is_empty():
        return ""
    code = render_python_code(changes, render_as_batch=bool(previous), render_item=_portable)
    return re.sub(r" *# ###.*\n?", "", code).strip()


def _portable(kind: str, item: object, _: object) -> str | bool:
    return kind == "type" and {String: "TEXT", Integer: "INTEGER"}.get(type(item), False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("summary", nargs="?", default="create")
    arguments = parser.parse_args()
    name, tables = arguments.table, declared_tables()
    if name not in tables:
        sys.exit(f"No model has the table {name}. There are: {', '.join(sorted(tables))}.")
    history = histories().get(name, [])
    previous, revision = history[-1] if history else None, f"{name}_{len(history) + 1:04}"
    if not (steps := steps_to(tables[name], previous)):
        sys.exit(f"The migrations of {name} already match its model.")
    slug = re.sub(r"\W+", "_", arguments.summary.lower(), flags=re.ASCII).strip("_") or "change"
    path = MIGRATIONS / "versions" / f"{revision}_{slug}.py"
    summary = f"{name}: {arguments.summary}"
    path.write_text(
        TEMPLATE.format(summary=summary, revision=revision, previous=previous, steps=steps)
    )
    for command in (["format"], ["check", "--fix"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, "--quiet", path], check=False)
    print(path.relative_to(ROOT))


if __name__ == "__main__":
    main()
