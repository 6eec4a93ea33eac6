from collections.abc import Callable, Iterator

import pytest
from sqlalchemy import Table

from reachnet.home import Home
from reachnet.store.database import Database


@pytest.fixture
def opener() -> Iterator[Callable[..., Database]]:
    """Each database is one more replica's connection to the same store."""
    opened: list[Database] = []

    def open_on(home: Home, *tables: Table, **options: float) -> Database:
        opened.append(Database(home, "shared", tables, **({"busy_seconds": 30} | options)))
        return opened[-1]

    yield open_on
    for database in opened:
        database.close()
