"""Has DBOS build each of its frequent statements once on SQLite, as it does on PostgreSQL.

Building them anew is a quarter of what a step costs. DBOS has no setting for it, so this reaches
into the library, and does nothing for a release that is arranged otherwise.
"""

from collections.abc import Callable, Mapping
from typing import Any

from dbos import DBOS
from sqlalchemy import Executable


def reuse_statements(dbos: DBOS) -> None:
    """Call it once DBOS is launched."""
    database = getattr(dbos, "_sys_db", None)
    if not (execute := getattr(database, "_execute_prepared", None)):
        return
    built: dict[tuple[str, ...], Executable] = {}

    def reusing(
        connection: Any,
        name: str,
        values: Mapping[str, Any],
        build: Callable[[], Executable],
        **options: Any,
    ) -> Any:
        if (key := (name, *values)) not in built:
            built[key] = build()
        return execute(connection, name, values, lambda: built[key], **options)

    vars(database)["_execute_prepared"] = reusing
