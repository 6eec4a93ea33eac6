"""Makes a stored home for tests/end_to_end/test_stored_homes.py, with the installed `reach`.

python -m scripts.store_home tests/stored_homes/NAME [--database-url URL_OF_AN_EMPTY_DATABASE]

It finishes one goal, takes one as far as an approval and one as far as its writer, and then kills
every process. Add a home for each release that changes what is stored, and never change an old one.
"""

import argparse
import asyncio
import base64
import json
import socket
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

import httpx
from sqlalchemy import Connection

from tests.support.command import TOKEN, Reach, eventually
from tests.support.dumps import dump_file, dump_postgres
from tests.support.workers import copy_example

POLICY = (
    "# 员工手册\n\nEmployees get 25 days of annual leave.\n\n出差住宿的报销上限为每晚 800 元。\n"
)
WORKER = "order-assistant"
ACTION = "Check order ORD-2024-8899 in east china and notify the customer"
# So that the approval is still open whenever the home is opened.
SETTINGS = "[approvals]\nexpire_seconds = 3e9\n"
# The audit files only repeat the tables. Whoever opens the home waits out its replicas' leases.
LATER_SETTINGS = "[audit]\nfiles = false\n[limits]\nlease_seconds = 2\n"


def submit(url: str, goal: str, wait: bool) -> str:
    """The document is attached, since a folder's path would be stored."""
    document = {"filename": "policy.md", "raw": base64.b64encode(POLICY.encode()).decode()}
    message = {"messageId": uuid4().hex, "role": "ROLE_USER", "parts": [{"text": goal}, document]}
    params = {"message": message, "configuration": {"returnImmediately": not wait}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": params}
    headers = {"Authorization": f"Bearer {TOKEN}", "A2A-Version": "1.0"}
    return httpx.post(url, json=body, headers=headers, timeout=120).json()["result"]["task"]["id"]


def live(reach: Reach, format_1: bool) -> dict[str, str]:
    (reach.folder / "reach.toml").write_text(SETTINGS + ("" if format_1 else LATER_SETTINGS))
    with reach.up(), reach.running("serve", copy_example(reach.folder)):
        url = (reach.home.root / "addresses/coordinator").read_text()
        finished = submit(url, "How many days of annual leave do employees get?", wait=True)
        waiting = reach("run", ACTION, "--json").json["id"]
        [approval] = eventually(lambda: reach("approvals", "list", "--json").json)
        reach.process_of("writing").suspend()
        in_flight = submit(url, "出差住宿的报销上限是多少？", wait=False)
        eventually(lambda: "research" in _done(reach("goals", "show", in_flight, "--json").json))
        if not format_1:
            assert reach("goals", "feedback", finished, "Always keep reports short").code == 0
        processes = reach.processes()
        for stop in ("suspend", "kill"):  # So that none sees another die.
            for process in processes:
                getattr(process, stop)()
    goals = {"finished": finished, "waiting": waiting, "in_flight": in_flight}
    return goals | {"approval": approval["id"]}


def _done(result: dict) -> list[str]:
    return [step["agent"] for step in result["steps"] if step["state"] == "completed"]


async def rename_in_audit(home: Any, folder: str) -> None:
    """The worker's records name its skills' paths. Those are changed, and hashed anew."""
    # Imported here, since the code of format 1 has neither these nor such records.
    from reachnet.home import Home
    from reachnet.store import audit
    from reachnet.store.database import Database

    def rewrite(db: Connection) -> None:
        links = list(audit.links_after(db, WORKER, 0))
        db.execute(audit.AUDIT.delete())
        db.execute(audit.HEADS.delete())
        records = [(link.goal, link.record.replace(folder, "/stored")) for link in links]
        audit.append(db, WORKER, records, None)

    with closing(Database(Home(home.root, home.database_url), f"agent-{WORKER}")) as database:
        await database.run(rewrite)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--database-url")
    parser.add_argument("--format-1", action="store_true", help="for code that had no memory")
    arguments = parser.parse_args()
    folder, url = arguments.folder, arguments.database_url
    with tempfile.TemporaryDirectory() as scratch:
        home = SimpleNamespace(root=Path(scratch, "home"), database_url=url)
        ids = live(Reach(home, Path(scratch)), arguments.format_1)
        if not arguments.format_1:
            asyncio.run(rename_in_audit(home, scratch))
        folder.mkdir(parents=True)
        for database in sorted(home.root.glob("data/*.db")):
            dump_file(database, folder)
    if url:
        dump_postgres(url, folder)
    (folder / "ids.json").write_text(json.dumps(ids, indent=2) + "\n")
    private = (scratch, sys.prefix, str(Path.cwd()), socket.gethostname(), "PRIVATE KEY")
    for file in folder.iterdir():
        if found := [each for each in private if each in file.read_text()]:
            sys.exit(f"{file} holds {found[0]}, and must not be committed.")


if __name__ == "__main__":
    main()
