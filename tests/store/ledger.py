"""A table for which a repeated or a lost transaction shows."""

from sqlalchemy import Column, Connection, MetaData, Table, func, select

from reachnet.store.tables import INTEGER, TEXT

LEDGER = Table("ledger", MetaData(), Column("number", INTEGER), Column("text", TEXT))


def append(db: Connection, text: str = "") -> int:
    """It reads, and then writes what it read plus one."""
    number = db.scalar(select(func.count()).select_from(LEDGER)) + 1
    db.execute(LEDGER.insert(), {"number": number, "text": text})
    return number


def numbers(db: Connection) -> list[int]:
    return sorted(db.scalars(select(LEDGER.c.number)))
