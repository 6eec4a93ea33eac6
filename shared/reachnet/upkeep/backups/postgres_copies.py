"""Copies PostgreSQL stores out and back with the server's own programs."""

import os
import shutil
import subprocess
from collections.abc import Sequence, Set
from itertools import islice
from pathlib import Path

from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from reachnet.errors import ConfigurationError, StoreError
from reachnet.home import Home
from reachnet.store.place import stores_on
from reachnet.store.postgres import schema_name
from reachnet.upkeep.stores import STANDING

_TOGETHER = "all"
# pg_dump 17 writes this for any server, and earlier ones refuse it.
_TOO_NEW = b"SET transaction_timeout = 0;\n"


def copy_out(home: Home, folder: Path) -> None:
    """One snapshot holds all that goals touch. Stores that a restore may pass over are apart."""
    names = stores_on(home)
    groups = {name: [name] for name in names if name in STANDING}
    if others := [name for name in names if name not in STANDING]:
        groups[_TOGETHER] = others
    for group, stores in groups.items():
        path = folder / f"{group}.sql"
        options = ["--no-owner", "--no-privileges", "--encoding=UTF8", "--lock-wait-timeout=60s"]
        schemas = [f"--schema={_quoted(store)}" for store in stores]
        _run(home, "pg_dump", [*options, *schemas, f"--file={path}"])
        with path.open("r+b") as dump:
            head = b"".join(islice(dump, 30))
            dump.seek(0)
            dump.write(head.replace(_TOO_NEW, b"--" + _TOO_NEW[2:]))


def copy_in(home: Home, folder: Path, kept: Set[str]) -> None:
    """In one transaction."""
    dropped = [name for name in stores_on(home) if name not in kept]
    steps = [f"--command=DROP SCHEMA {_quoted(name)} CASCADE" for name in dropped]
    steps += [f"--file={path}" for path in sorted(folder.glob("*.sql")) if path.stem not in kept]
    options = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    quiet = "--command=SET client_min_messages = error; SET lock_timeout = '60s'"
    _run(home, "psql", [*options, "--set=VERBOSITY=terse", quiet, *steps])


def find_program(name: str) -> str:
    debian = sorted(Path("/usr/lib/postgresql").glob(f"[1-9][0-9]/bin/{name}"))
    if found := shutil.which(name) or (debian and str(debian[-1])):
        return found
    raise ConfigurationError(
        f"Backups of PostgreSQL need {name}, in a version no older than the server's. "
        "On Debian or Ubuntu: apt-get install postgresql-client."
    )


def _quoted(store: str) -> str:
    return sql.Identifier(schema_name(store)).as_string()


def _run(home: Home, program: str, arguments: Sequence[str]) -> None:
    options = conninfo_to_dict("postgresql://" + (home.database_url or "").partition("://")[2])
    # Not on the command line, which every user of the machine can read.
    secret = {"PGPASSWORD": str(options.pop("password"))} if "password" in options else {}
    command = [find_program(program), "--no-password", f"--dbname={make_conninfo('', **options)}"]
    done = subprocess.run(
        [*command, *arguments],
        env=os.environ | secret,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        told = " ".join(done.stderr.decode(errors="replace").splitlines()[:2])[:400]
        raise StoreError(f"{program} failed. Correct what it names, then try again. {told}")
