"""Column types and statements that mean the same on SQLite and on PostgreSQL."""

import re
from typing import Any

from sqlalchemy import BigInteger, Dialect, Integer, String, Table, TypeDecorator, UniqueConstraint
from sqlalchemy.dialects.sqlite import Insert, insert
from sqlmodel import AutoString, SQLModel

from reachnet.contracts.base import sha256

# An entry of a PostgreSQL index holds 2,704 bytes, which leaves room for three such columns.
_KEY_BYTES = 800
_ESCAPES = {"\x00": "\x01\x01", "\x01": "\x01\x02"}
_ESCAPED = re.compile("\x01([\x01\x02])")


class _Text(TypeDecorator[str]):
    """PostgreSQL's text cannot hold NUL, so that is escaped, in a way that keeps the order."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return value.replace("\x01", _ESCAPES["\x01"]).replace("\x00", _ESCAPES["\x00"])

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _ESCAPED.sub(lambda found: chr(ord(found[1]) - 1), value)


class _Key(_Text):
    """Text too long for an index is stored as its start and its hash, and found all the same."""

    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value and len(value.encode()) + value.count("\x00") + value.count("\x01") > _KEY_BYTES:
            value = f"{value[: _KEY_BYTES // 5]}#{sha256(value)}"
        return super().process_bind_param(value, dialect)


# "C" compares by code point, as SQLite and Python do, whatever the database's locale is.
TEXT = String().with_variant(_Text(collation="C"), "postgresql")
INTEGER = Integer().with_variant(BigInteger(), "postgresql")
_KEY = String().with_variant(_Key(collation="C"), "postgresql")


def table_of(model: type[SQLModel]) -> Table:
    """The table under a model. Statements on it skip the ORM, which is slow on hot paths."""
    table = SQLModel.metadata.tables[str(model.__tablename__)]
    unique = (each for each in table.constraints if isinstance(each, UniqueConstraint))
    indexes: list[Any] = [table.primary_key, *table.indexes, *unique]
    keys = {column.name for index in indexes for column in index.columns}
    for column in table.columns:
        if isinstance(column.type, AutoString):
            column.type = _KEY if column.name in keys else TEXT
        elif type(column.type) is Integer:
            column.type = INTEGER
    return table


def insert_new(table: Table) -> Insert:
    """Leaves a row that exists as it is, and does not count it in `rowcount`."""
    return insert(table).on_conflict_do_nothing().execution_options(preserve_rowcount=True)


def upsert(table: Table, *changing: str) -> Insert:
    """A row that has the same primary key takes these columns, or all if none is named."""
    statement = insert(table)
    names = changing or [column.name for column in table.columns if not column.primary_key]
    return statement.execution_options(preserve_rowcount=True).on_conflict_do_update(
        index_elements=table.primary_key.columns.keys(),
        set_={name: statement.excluded[name] for name in names},
    )
