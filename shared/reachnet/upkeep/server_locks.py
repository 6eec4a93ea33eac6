"""The gate's locks on PostgreSQL, where they reach the processes of every machine."""

import selectors
from typing import Any

import psycopg

from reachnet.contracts.base import sha256
from reachnet.errors import StoreError
from reachnet.store.server import server_at
from reachnet.upkeep.gate import Name

_MARK = "reach-restore-unfinished"
_CHANNEL = "reach_gate"
_QUIET_SECONDS = 30


class ServerLocks:
    def __init__(self, url: str) -> None:
        self._server = server_at(url)
        self._connection: psycopg.Connection[Any] | None = None
        self._shared: set[Name] = set()

    def share(self, name: Name) -> bool:
        if is_shared := self._ask(f"SELECT pg_try_advisory_lock_shared({_key(name)})"):
            self._shared.add(name)
        return is_shared

    def own(self, name: Name) -> bool:
        """Whether or not it succeeds, those that await news hear of it."""
        return self._ask(f"SELECT pg_try_advisory_lock({_key(name)}), pg_notify('{_CHANNEL}', '')")

    def is_owned(self, name: Name) -> bool:
        return not self._ask(f"SELECT pg_try_advisory_xact_lock_shared({_key(name)})")

    def await_news(self) -> None:
        """The end of the connection is news too, since the locks ended with it."""
        if self._connection:
            with selectors.DefaultSelector() as selector:
                selector.register(self._connection, selectors.EVENT_READ)
                selector.select(_QUIET_SECONDS)

    def is_cut_short(self) -> bool:
        return self._ask(f"SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = '{_MARK}')")

    def mark(self, cut_short: bool) -> None:
        self._ask(f'{"CREATE SCHEMA IF NOT" if cut_short else "DROP SCHEMA IF"} EXISTS "{_MARK}"')

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _ask(self, statement: str) -> bool:
        try:
            if self._connection is None:
                self._connection = self._server.connect("pg_catalog")
                # With no handler, the driver would keep every notice.
                self._connection.add_notify_handler(lambda _: None)
                self._connection.execute(f"LISTEN {_CHANNEL}")
                for name in self._shared:  # They ended with the last connection.
                    self._connection.execute(f"SELECT pg_try_advisory_lock_shared({_key(name)})")
            cursor = self._connection.execute(statement)
            return bool(cursor.description and cursor.fetchall()[0][0])
        except psycopg.Error as error:
            self.close()
            label = self._server.label
            unexplained = StoreError(f"{label} could not be used. See its log, then try again.")
            raise self._server.explain(error, label) or unexplained from error


def _key(name: Name) -> int:
    return int(sha256(f"reach gate {name}")[:15], 16)
