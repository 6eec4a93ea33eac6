"""One process as the others know it, and where it runs."""

import hashlib
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

State = Literal["live", "left", "silent"]
"""`left` said that it was stopping. `silent` crashed, froze or was cut off."""


@dataclass(frozen=True)
class Member:
    name: str
    url: str
    certificate: bytes = b""
    machine: str = ""
    host: str = ""
    home: str = ""
    release: str = ""
    edition: int = 0
    """Changes whenever it starts, and whenever its card does."""
    state: State = "live"


@cache
def this_machine() -> str:
    """The same for processes that share a loopback address, which two containers do not."""
    marks = [socket.gethostname()]
    with suppress(OSError):
        marks.append(Path("/proc/sys/kernel/random/boot_id").read_text())
        marks.append(str(Path("/proc/self/ns/net").readlink()))
    return hashlib.sha256("\n".join(marks).encode()).hexdigest()[:16]


def home_label(root: Path) -> str:
    """Tells a home from those of other processes, and outlasts a reboot."""
    return f"{socket.gethostname()}:{root}"
