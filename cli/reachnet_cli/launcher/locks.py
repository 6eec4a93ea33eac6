"""The locks by which one network runs on a home.

The supervisor owns the `network` lock, and writes its process id there once it is ready. Each
command shares the `leases` lock. A temporary network stops when that lock can be owned outright.
"""

import os
from pathlib import Path
from typing import NamedTuple

from reachnet.files import Lock, is_owned
from reachnet.home import Home


class RunningNetwork(NamedTuple):
    pid: int
    temporary: bool


def leases_path(home: Home) -> Path:
    return home.folder("locks") / "leases"


def network_path(home: Home) -> Path:
    return home.folder("locks") / "network"


def own_network(home: Home) -> Lock | None:
    network = Lock(network_path(home))
    if network.share():
        # Emptied before it is owned, so that nobody takes a dead supervisor's id for a live one's.
        os.ftruncate(network.descriptor, 0)
        if network.own():
            return network
    network.close()
    return None


def announce(network: Lock, temporary: bool) -> None:
    record = f"{os.getpid()} {'temporary' if temporary else 'standing'}"
    os.pwrite(network.descriptor, record.encode(), 0)


def running_network(home: Home) -> RunningNetwork | None:
    path = network_path(home)
    match path.read_text().split() if is_owned(path) else []:
        case [pid, kind]:
            return RunningNetwork(int(pid), kind == "temporary")
    return None
