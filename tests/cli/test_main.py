import subprocess
import sys

from tests.support.command import REACH


def test_a_command_s_help_names_it_in_full_and_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", REACH, "goals", "list", "--help"]

    finished = subprocess.run(command, capture_output=True, text=True, check=True)

    assert finished.stdout.startswith("Usage: reach goals list [OPTIONS]")
    imported = {line.split("|")[-1].strip() for line in finished.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"pydantic", "asyncio", "httpx", "rich"}
