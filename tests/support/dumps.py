"""A home's stores as readable text: `NAME.sql`, and its rows in `NAME.jsonl`."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

POSTGRES_DUMP = "postgresql.dump.sql"

# Only pg_dump's own, since a stored text may have lines that are empty or begin with dashes.
_REMARKS = re.compile(r"(?m)^\n*(--\n-- .*\n--|-- Dumped .*|\\(un)?restrict .*)\n+")


def dump_file(database: Path, folder: Path) -> None:
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        parts = connection.execute("SELECT * FROM sqlite_master WHERE sql NOT NULL").fetchall()
        [version] = connection.execute("PRAGMA user_version").fetchone()
        lines = [
            json.dumps({name: dict(row)}, ensure_ascii=False, default=_readable)
            for name in [part["name"] for part in parts if part["type"] == "table"]
            for row in connection.execute(f'SELECT * FROM "{name}"')
        ]
    schema = [part["sql"] for part in parts if not part["name"].startswith("sqlite_")]
    statements = [f"PRAGMA user_version={version}", *schema]
    text = re.sub(r"[ \t]+\n", "\n", "".join(f"{each};\n" for each in statements))
    (folder / f"{database.stem}.sql").write_text(text)
    # A byte that is not UTF-8 comes out as \udcXX, which is JSON too.
    rows = "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")
    (folder / f"{database.stem}.jsonl").write_bytes(rows)


def load_files(folder: Path, data: Path) -> None:
    for rows in folder.glob("*.jsonl"):
        with closing(sqlite3.connect(data / f"{rows.stem}.db")) as connection, connection:
            connection.execute("PRAGMA synchronous=OFF")
            connection.executescript(rows.with_suffix(".sql").read_text())
            for line in rows.read_bytes().splitlines():
                [(table, row)] = json.loads(line).items()
                marks = ", ".join("?" * len(row))
                values = [_bytes(v) if isinstance(v, dict) else v for v in row.values()]
                connection.execute(f'INSERT INTO "{table}" VALUES ({marks})', values)


def dump_postgres(url: str, folder: Path) -> None:
    """Without the network's directory, which has addresses and the signing key."""
    options = ["--inserts", "--no-owner", "--no-privileges", "--exclude-schema=reach_network"]
    readable = f"{url}?options=-cbytea_output%3Descape"
    text = subprocess.check_output(["pg_dump", *options, readable], text=True)
    (folder / POSTGRES_DUMP).write_text(_REMARKS.sub("", text))


def load_postgres(folder: Path, url: str) -> None:
    import psycopg

    with psycopg.connect(url) as connection:
        connection.execute((folder / POSTGRES_DUMP).read_bytes())


def _readable(content: bytes) -> dict[str, str]:
    return {"bytes": content.decode(errors="surrogateescape")}


def _bytes(value: dict[str, str]) -> bytes:
    return value["bytes"].encode(errors="surrogateescape")
