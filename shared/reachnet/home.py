"""The folder that holds one network's state, and the addresses of its running processes."""

import os
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from reachnet.errors import ConfigurationError
from reachnet.files import Lock, read_if_owned, write_atomically

if TYPE_CHECKING:
    from reachnet.cluster.directory import Directory
    from reachnet.cluster.member import Member

CHECKS = "checks"
COORDINATOR = "coordinator"
BUILT_IN_NAMES = (COORDINATOR, "research", "writing", "qa", "publishing")
"""In the order of their ports."""
DATABASE_VARIABLE = "REACH_DATABASE_URL"


@dataclass(frozen=True)
class Home:
    root: Path
    database_url: str | None = field(default=None, repr=False)
    """Of the PostgreSQL database that holds the stores. Without one, they are files in `data`."""

    @classmethod
    def locate(cls) -> "Home":
        stated = os.environ.get("REACH_HOME")
        root = Path(stated).expanduser().resolve() if stated else user_data_path("reachnet")
        return cls(root, os.environ.get(DATABASE_VARIABLE, "").strip() or None)

    def folder(self, name: str) -> Path:
        folder = self.root / name
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise ConfigurationError(
                f"Cannot use {self.root} for state: {error.strerror}. "
                "Set REACH_HOME to a folder that you can write to."
            ) from error
        return folder

    def database(self, name: str) -> Path:
        return self.folder("data") / f"{name}.db"

    def claim(self, name: str, url: str, certificate: bytes = b"") -> Lock:
        """Record where `name` listens. The record counts only while the lock is held."""
        lock = Lock(self.folder("addresses") / name)
        # A reader holds the lock for an instant, so one refusal proves nothing.
        for _ in range(20):
            if lock.own():
                os.ftruncate(lock.descriptor, 0)
                if certificate:
                    write_atomically(self.folder("certificates") / name, certificate)
                os.write(lock.descriptor, url.encode())
                return lock
            time.sleep(0.005)
        lock.close()
        raise ConfigurationError(
            f"{name} already runs on this home, at {self.own_address(name)}. "
            "Stop it, or set REACH_HOME to another folder."
        )

    def own_address(self, name: str) -> str | None:
        return read_if_owned(self._record(name)) or None

    def _record(self, name: str) -> str:
        # Each dispatch reads several, and building a `Path` costs more than the reading.
        return f"{self.root}/addresses/{name}"

    def renew_claim(self, name: str) -> None:
        """Has the coordinator read the card of `name` again."""
        if (record := self.folder("addresses") / name).exists():
            os.utime(record, ns=(time.time_ns(),) * 2)
            if directory := self.directory:
                directory.announce()

    @property
    def has_served(self) -> bool:
        return (self.root / "addresses").is_dir()

    def certificate(self, name: str) -> bytes:
        """What `name` showed when it last started with TLS."""
        record = self.root / "certificates" / name
        return record.read_bytes() if record.is_file() else b""

    def own_edition(self, name: str) -> int:
        try:
            return os.stat(self._record(name)).st_mtime_ns  # noqa: PTH116
        except FileNotFoundError:
            return 0

    def own_addresses(self) -> dict[str, str]:
        names = sorted(record.name for record in self.folder("addresses").iterdir())
        return {name: url for name in names if (url := self.own_address(name))}

    @property
    def directory(self) -> "Directory | None":
        """Of the homes that share its database."""
        if not self.database_url:
            return None
        from reachnet.cluster.directory import directory_of  # Slow to import.

        return directory_of(self)

    def others(self, name: str = "") -> list["Member"]:
        """The live processes of other homes, oldest first: all, or those of one name."""
        members = directory.members if (directory := self.directory) else []
        return [each for each in members if each.state == "live" and name in ("", each.name)]

    def address(self, name: str) -> str | None:
        """This home's own process, or else a replica on another."""
        return self.own_address(name) or next((each.url for each in self.others(name)), None)

    def addresses(self) -> dict[str, str]:
        """One for each name."""
        others = {each.name: each.url for each in reversed(self.others())}
        return dict(sorted((others | self.own_addresses()).items()))

    def replicas(self, name: str) -> list[str]:
        """Every address of one name. Replicas behind a balancer share theirs."""
        urls = [self.own_address(name), *(each.url for each in self.others(name))]
        return list(dict.fromkeys(filter(None, urls)))

    def claimed_at(self, name: str) -> int:
        """Changes whenever `name` starts, even at the same address."""
        return max([self.own_edition(name), *(each.edition for each in self.others(name))])
