import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.skill_folders import needs_sandbox

pytestmark = [pytest.mark.sqlite, needs_sandbox]


def fill(database: str, megabytes: int) -> tuple[set[str], list[str]]:
    """The errors of the writes that failed, and what the doctor found broken meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        small_disk = ["--perms", "1777", "--size", str(megabytes * 2**20), "--tmpfs", folder]
        filling = [sys.executable, "-m", "tests.store.filling", folder, database]
        command = ["bwrap", "--dev-bind", "/", "/", *small_disk, *filling]
        report = subprocess.check_output(command, cwd=Path(__file__).parents[2])

    kept, errors, read_meanwhile, stored, findings = json.loads(report)
    assert len(kept) > 2
    assert (read_meanwhile, stored) == (kept[:-1], kept)
    return set(errors), findings


def test_under_sqlite_writes_fail_clearly_and_succeed_once_there_is_room():
    errors, findings = fill("sqlite", 1)

    assert errors == {"The store small.db is on a full disk. Free some space, then try again."}
    assert "0.0 GB is free." in findings


def test_under_postgresql_writes_fail_clearly_and_succeed_once_there_is_room(postgres):
    [error], findings = fill("postgresql", 64)

    assert error.endswith("is on a full disk. Free some space on the server, then try again.")
    assert any("PostgreSQL" in each and "full disk" in each for each in findings)
