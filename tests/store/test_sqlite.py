import sqlite3
from contextlib import closing

import pytest

from reachnet.errors import StoreUnavailable
from tests.store.ledger import LEDGER, append, numbers

pytestmark = pytest.mark.sqlite


async def test_a_locked_file_can_be_read_and_is_written_once_it_is_free(home, opener):
    database = opener(home, LEDGER, busy_seconds=0.05)
    await database.run(append)
    with closing(sqlite3.connect(home.database("shared"))) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreUnavailable, match=r"shared\.db is locked by another program"):
            await database.run(append)
        assert await opener(home, busy_seconds=0.05).run(numbers) == [1]

    assert await database.run(append) == 2
