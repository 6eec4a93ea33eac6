"""Runs one query. SQLite itself refuses all but reading, so the SQL's text is never inspected."""

import json
import math
import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

MAX_RESULT_BYTES = 4_000_000
READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
REFUSALS = {
    "scope": (
        "The scope 'database' must name one SQLite file that exists.",
        "scope“database”必须指定一个已存在的 SQLite 文件。",
    ),
    "writes": ("Only a SELECT statement is allowed.", "只允许 SELECT 语句。"),
    "rows": (
        "The query has over {0:,} rows. Narrow it, or raise max_rows.",
        "查询结果超过 {0:,} 行。请缩小范围，或调高 max_rows。",
    ),
    "bytes": ("The result is over 4 MB. Narrow the query.", "查询结果超过 4 MB。请缩小范围。"),
    "time": (
        "The query took over {0:g} s. Narrow it, or add an index.",
        "查询超过 {0:g} 秒。请缩小范围，或添加索引。",
    ),
    "value": (
        "The column {0} holds bytes or an infinity. Convert it, as with hex().",
        "列 {0} 含有二进制数据或无穷大。请先转换，例如用 hex()。",
    ),
    "sql": ("The query failed: {0}", "查询失败：{0}"),
}


class Refusal(Exception):
    """Its arguments are a key of REFUSALS, and the values for that text."""


def authorize(action: int, subject: str | None, *_: object) -> int:
    # SQLite asks this when it first sets up a table-valued function, such as json_each.
    is_setting_up = action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master"
    return sqlite3.SQLITE_OK if action in READING or is_setting_up else sqlite3.SQLITE_DENY


def connect(path: Path, seconds: float) -> sqlite3.Connection:
    if not path.is_file():
        raise Refusal("scope")
    deadline = time.monotonic() + seconds
    database = sqlite3.connect(
        f"{path.as_uri()}?mode=ro", uri=True, timeout=seconds, isolation_level=None
    )
    database.execute("PRAGMA query_only = ON")
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RESULT_BYTES)
    database.set_authorizer(authorize)
    database.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    return database


def bound(value: object) -> object:
    return json.dumps(value) if isinstance(value, list | dict) else value


def fetch(cursor: sqlite3.Cursor, max_rows: int) -> dict:
    if not cursor.description:
        raise Refusal("writes")
    columns, rows, size = [column[0] for column in cursor.description], [], 0
    for row in cursor:
        if len(rows) == max_rows:
            raise Refusal("rows", max_rows)
        for column, value in zip(columns, row, strict=True):
            if isinstance(value, bytes) or value in (math.inf, -math.inf):
                raise Refusal("value", column)
        size += len(json.dumps(row, ensure_ascii=False).encode()) + 2
        if size > MAX_RESULT_BYTES:
            raise Refusal("bytes")
        rows.append(row)
    return {"columns": columns, "count": len(rows), "rows": rows}


def query(sql: str, parameters: dict, max_rows: int, max_seconds: float) -> dict:
    values = {name: bound(value) for name, value in parameters.items()}
    try:
        with closing(connect(Path(os.environ["REACH_SCOPE_DATABASE"]), max_seconds)) as database:
            return fetch(database.execute(sql, values), max_rows)
    except (sqlite3.Error, OverflowError, ValueError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise Refusal("time", max_seconds) from error
        if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY) or str(error) == "not authorized":
            raise Refusal("writes") from error
        raise Refusal("sql", error) from error


if __name__ == "__main__":
    try:
        json.dump(query(**json.load(sys.stdin)), sys.stdout, ensure_ascii=False)
    except Refusal as refusal:
        english, chinese = (text.format(*refusal.args[1:]) for text in REFUSALS[refusal.args[0]])
        json.dump({"error": {"en": english, "zh": chinese}}, sys.stdout)
        sys.exit(1)
