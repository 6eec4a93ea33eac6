"""The programs and libraries that a command is shown, read-only."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from reachnet.sandbox.mounts import Mount

# This Python comes first, so `python3` is the agent's own, with its packages.
SEARCH_PATH = os.pathsep.join(
    [str(Path(sys.executable).parent), "/usr/local/bin", "/usr/bin", "/bin"]
)

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
)
_TRUST_STORES = (
    *("/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf"),
    *("/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/ca-trust", "/etc/ca-certificates"),
)
_INSTALLATION_PARTS = ("bin", "lib", "lib64", "ssl", "pyvenv.cfg")
_MAX_LINKS = 16


def locate(program: str, folder: Path) -> Path | None:
    if os.sep in program:
        return folder / program if (folder / program).is_file() else None
    found = shutil.which(program, path=SEARCH_PATH) or shutil.which(program)
    return Path(found).absolute() if found else None


@lru_cache(maxsize=1024)
def system_mounts(program: Path, folder: Path, networked: bool) -> Mapping[Path, Mount]:
    """The system, and the installations that this Python and the program belong to."""
    paths = [Path(path) for path in (*_SYSTEM, *(_TRUST_STORES if networked else ()))]
    links = [*_links_from(Path(sys.executable)), *_links_from(program)]
    prefixes = [
        Path(sys.base_prefix),
        *(at.parent.parent for at in links if at.parent.name == "bin"),
    ]
    for prefix in dict.fromkeys(prefixes):
        if not any(prefix.is_relative_to(shown) for shown in (folder, *paths)):
            paths += [prefix / part for part in _INSTALLATION_PARTS]
    return {path: _mount_of(path) for path in paths if path.exists()}


def _mount_of(path: Path) -> Mount:
    """On most systems /bin and /lib are links into /usr, and a link costs less than a mount."""
    is_merged = path.parent == path.parent.parent and path.resolve().parent == Path("/usr")
    return Mount("link", path.resolve()) if is_merged else Mount("read")


def _links_from(path: Path) -> Iterator[Path]:
    for _ in range(_MAX_LINKS):
        yield path
        if not path.is_symlink():
            return
        path = Path(os.path.normpath(path.parent / path.readlink()))
