"""Run on a small disk: fills it, writes until that fails, frees it, and reports what happened."""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path

from reachnet.errors import StoreUnavailable
from reachnet.home import Home
from reachnet.store.database import Database
from tests.store.ledger import LEDGER, append, numbers


async def main(home: Home) -> None:
    database, ballast = Database(home, "small", [LEDGER]), home.root / "ballast"
    kept, errors = [await database.run(append)], []
    with suppress(OSError):
        ballast.write_bytes(bytes(2**24))
    with ballast.open("r+b") as file:
        file.truncate(ballast.stat().st_size - 2**17)
    for _ in range(20):
        try:
            kept.append(await database.run(lambda db: append(db, "x" * 20_000)))
        except StoreUnavailable as error:
            errors.append(str(error))
    read_meanwhile = await database.run(numbers)
    ballast.unlink()
    kept.append(await database.run(append))
    database.close()
    database = Database(home, "small")
    stored = await database.run(numbers)
    check = await database.run(lambda db: db.exec_driver_sql("PRAGMA integrity_check").scalar())
    print(json.dumps([kept, errors, read_meanwhile, stored, check]))


if __name__ == "__main__":
    asyncio.run(main(Home(Path(sys.argv[1]))))
