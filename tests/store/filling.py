"""Run on a small disk: fills it, writes until that fails, frees it, and reports what happened.

python -m tests.store.filling FOLDER sqlite|postgresql
"""

import asyncio
import json
import secrets
import sys
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path

from reachnet.errors import StoreUnavailable
from reachnet.home import Home
from reachnet.store.database import Database
from reachnet_cli.doctor.machine import disk
from reachnet_cli.doctor.stores import stores
from tests.store.ledger import LEDGER, append, numbers
from tests.support.postgres import Cluster


async def main(home: Home) -> None:
    database, ballast = Database(home, "small", [LEDGER]), home.root / "ballast"
    kept, errors = [await database.run(append)], []
    with suppress(OSError):
        ballast.write_bytes(bytes(2**27))
    with ballast.open("r+b") as file:
        file.truncate(ballast.stat().st_size - 2**17)
    for _ in range(20):
        try:
            kept.append(await database.run(lambda db: append(db, secrets.token_hex(10_000))))
        except StoreUnavailable as error:
            errors.append(str(error))
    read_meanwhile = await database.run(numbers)
    findings = [each.detail for each in (*disk(home), *stores(home)) if each.status == "broken"]
    ballast.unlink()
    kept.append(await database.run(append))
    database.close()
    database = Database(home, "small")
    stored = await database.run(numbers)
    if not home.database_url:
        check = await database.run(lambda db: db.exec_driver_sql("PRAGMA integrity_check").scalar())
        assert check == "ok"
    print(json.dumps([kept, errors, read_meanwhile, stored, findings]))


if __name__ == "__main__":
    tempfile.tempdir = sys.argv[1]
    with Cluster() if sys.argv[2] == "postgresql" else nullcontext() as cluster:
        asyncio.run(main(Home(Path(sys.argv[1]), cluster and cluster.url)))
