"""Starts the launcher as a fresh program, whose environment and memory hold no operator token."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from reachnet.files import Lock
from reachnet.home import COORDINATOR, Home
from reachnet.identity.tokens import server_environment, share_operator_hash

LAUNCHER = [sys.executable, "-P", "-m", "reachnet_cli.launcher"]


def become_launcher(home: Home, arguments: Sequence[str], docs: Sequence[Path | str]) -> NoReturn:
    command = [*LAUNCHER, *(f"--docs={path}" for path in docs), *arguments]
    served = [each.removeprefix("--serve=") for each in arguments if each.startswith("--serve=")]
    if served in ([], [COORDINATOR]):
        share_operator_hash(home, is_temporary=False)
    os.execve(sys.executable, command, server_environment(home))


def spawn_temporary(home: Home, network: Lock, program: Sequence[str]) -> subprocess.Popen[bytes]:
    """In a session of its own, since other commands may come to share it."""
    share_operator_hash(home, is_temporary=True)
    with startup_log(home).open("wb") as log:
        return subprocess.Popen(
            [*program, f"--temporary={network.descriptor}"],
            env=server_environment(home, is_temporary=True),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[network.descriptor],
            start_new_session=True,
        )


def startup_log(home: Home) -> Path:
    return home.folder("logs") / "network.log"
