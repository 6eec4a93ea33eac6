"""Connections to the PostgreSQL server, and what its errors mean. No message holds the password."""

import os
from functools import cache
from typing import Any

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from reachnet.errors import ConfigurationError, StoreError, StoreUnavailable
from reachnet.home import DATABASE_VARIABLE

IDLE_SECONDS = 5

_SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")
# Without these, a server whose machine has vanished is waited for as long as TCP likes.
_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
_SESSION = sql.SQL("""
    SET search_path = {schema};
    SET default_transaction_isolation = 'read committed';
    SET lock_timeout = {lock};
    -- A replica that freezes or vanishes in a transaction must not keep its locks.
    SET idle_in_transaction_session_timeout = {idle};
    SET tcp_user_timeout = '10s';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
""")

_UNREACHABLE = "cannot be reached. Start PostgreSQL, or correct " + DATABASE_VARIABLE
_CROWDED = "has no connection left. Raise max_connections, or run fewer replicas"
_PASSING_CAUSES = {
    "53100": "is on a full disk. Free some space on the server",
    "53200": "is out of memory. Free some on the server",
    "55P03": "is locked by another program. End that program's transaction",
    "57014": "cancelled a statement. Check its statement_timeout",
    "25006": "is read-only. Name the primary server in " + DATABASE_VARIABLE,
}
_LASTING_CAUSES = {
    "42501": "denies this role. Make it the database's owner, or grant it CREATE on the database",
    "XX001": "is damaged. Restore it",
    "XX002": "has a damaged index. Run REINDEX",
}
# The driver gives no code for a refused connection, only the server's words.
_REFUSALS = {
    "password": "refused the user or the password",
    "pg_hba.conf": "does not admit this user from this address (see pg_hba.conf)",
    'role "': "does not have that user, or does not let it log in",
    "does not exist": "has no such database (create it with createdb)",
    "permission denied for database": "does not let that user connect to the database",
    "certificate": "could not be verified by its certificate",
    "does not support SSL": "does not offer TLS",
    "invalid ": "was given an option with an invalid value",
}
_ENDED_SESSION = ("08", "57P", "25P03")
_LOST_RACE = ("40001", "40P01")


class Server:
    def __init__(self, url: str) -> None:
        self._options: dict[str, Any] = _DEFAULTS | _options_in(url)
        host = self._options.get("host") or os.environ.get("PGHOST", "localhost")
        port = self._options.get("port") or os.environ.get("PGPORT", "5432")
        self.label = f"PostgreSQL at {host}:{port}/{self._options.get('dbname', '')}"
        self._was_reached = False

    def connect(self, schema: str, lock_seconds: int = 0) -> psycopg.Connection[Any]:
        """In autocommit mode. A `lock_seconds` of 0 is no limit."""
        named: dict[str, Any] = {"fallback_application_name": schema, "client_encoding": "UTF8"}
        connection = psycopg.connect(autocommit=True, **(self._options | named))
        try:
            encoding = connection.info.parameter_status("server_encoding")
            if encoding not in ("UTF8", "SQL_ASCII"):
                raise ConfigurationError(
                    f"{self.label} has the encoding {encoding}, which cannot hold all text. "
                    "Use a database made with `createdb --encoding UTF8 --template template0`."
                )
            limits = {"lock": f"{lock_seconds}s", "idle": f"{IDLE_SECONDS}s"}
            connection.execute(_SESSION.format(schema=sql.Identifier(schema), **limits))
        except BaseException:
            connection.close()
            raise
        self._was_reached = True
        return connection

    def is_worth_retrying(self, error: Exception) -> bool:
        """A server that was never reached is more likely misnamed than restarting."""
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlstate", None) in _LOST_RACE:
            return True
        is_expected_back = self._was_reached or "the database system is" in str(cause)
        return _is_disconnection(cause) and is_expected_back and not _refusal(cause)

    def explain(self, error: Exception, subject: str) -> StoreError | None:
        cause = getattr(error, "orig", error)
        if refusal := _refusal(cause):
            return StoreError(f"{self.label} {refusal}. Check {DATABASE_VARIABLE}.")
        if _is_disconnection(cause):
            is_crowded = "too many" in str(cause) or "connection slots" in str(cause)
            return StoreUnavailable(f"{self.label} {_CROWDED if is_crowded else _UNREACHABLE}.")
        code = getattr(cause, "sqlstate", None) or ""
        kind = StoreUnavailable if code in _PASSING_CAUSES else StoreError
        told = (_PASSING_CAUSES | _LASTING_CAUSES).get(code)
        return kind(f"{subject} {told}, then try again.") if told else None


server_at = cache(Server)


def _options_in(url: str) -> dict[str, Any]:
    scheme, _, rest = url.partition("://")
    wrong = ConfigurationError(
        f"{DATABASE_VARIABLE} is not a PostgreSQL URL. Write it as "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? # % or space in the "
        "password percent-encoded, or unset it to use SQLite."
    )
    if scheme not in _SCHEMES:
        raise wrong
    try:
        options: dict[str, Any] = conninfo_to_dict(f"postgresql://{rest}")
    except (psycopg.Error, UnicodeError):
        raise wrong from None  # The driver's message quotes the URL.
    # A password that is not encoded spills into these, and messages show them.
    port = options.get("port", "").replace(",", "")
    if "@" in options.get("host", "") + options.get("dbname", "") or port.strip("0123456789"):
        raise wrong
    return options


def _is_disconnection(cause: BaseException) -> bool:
    if code := getattr(cause, "sqlstate", None):
        return bool(code.startswith(_ENDED_SESSION))
    return isinstance(cause, psycopg.OperationalError)


def _refusal(cause: BaseException) -> str | None:
    text = str(cause)
    if not _is_disconnection(cause) or getattr(cause, "sqlstate", None) or "too many" in text:
        return None
    return next((told for words, told in _REFUSALS.items() if words in text), None)
