"""A real disk that is full, and a real lock."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from reachnet.errors import StoreUnavailable
from tests.store.ledger import LEDGER, append, numbers
from tests.support.skill_folders import needs_sandbox

pytestmark = pytest.mark.sqlite


@needs_sandbox
def test_on_a_full_disk_writes_fail_clearly_and_succeed_once_there_is_room(tmp_path):
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(2**20), "--tmpfs", tmp_path]
    command = [*small_disk, sys.executable, "-m", "tests.store.filling", tmp_path]

    report = subprocess.check_output(command, cwd=Path(__file__).parents[2])

    kept, errors, read_meanwhile, stored, check = json.loads(report)
    assert set(errors) == {"The store small.db is on a full disk. Free some space, then try again."}
    assert len(kept) > 2
    assert (read_meanwhile, stored, check) == (kept[:-1], kept, "ok")


async def test_a_locked_file_can_be_read_and_is_written_once_it_is_free(home, opener):
    database = opener(home, LEDGER, busy_seconds=0.05)
    await database.run(append)
    with closing(sqlite3.connect(home.database("shared"))) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreUnavailable, match=r"shared\.db is locked by another program"):
            await database.run(append)
        assert await opener(home, busy_seconds=0.05).run(numbers) == [1]

    assert await database.run(append) == 2
