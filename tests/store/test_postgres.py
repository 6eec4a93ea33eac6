"""A server that restarts, loses replies, or is wrongly named."""

import asyncio
import socket
import sys
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from reachnet.errors import ConfigurationError, StoreError, StoreUnavailable
from reachnet.home import Home
from reachnet.listening import listen
from reachnet.redaction import redact, secrets_in
from reachnet.skills.scopes import Scope
from reachnet.store.database import Database
from tests.store.ledger import LEDGER, append, numbers
from tests.support.postgres import PASSWORD

psycopg = pytest.importorskip("psycopg")


class Wire:
    """Stands between a store and the server, and breaks once at the next COMMIT."""

    def __init__(self, url: str) -> None:
        self._port = urlsplit(url).port
        self.listener = socket.create_server(("127.0.0.1", 0))
        own = self.listener.getsockname()[1]
        self.url = url.replace(f":{self._port}/", f":{own}/") + "?sslmode=disable"
        self.loses: str | None = None
        self.stays_down = self._is_down = False
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with suppress(OSError):
            while client := self.listener.accept()[0]:
                if self._is_down and self.stays_down:
                    client.close()
                    continue
                server = socket.create_connection(("127.0.0.1", self._port))
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source: socket.socket, sink: socket.socket) -> None:
        with source, suppress(OSError):
            while data := source.recv(2**16):
                is_reply = data.startswith(b"C")
                if b"COMMIT\0" in data and self.loses == ("reply" if is_reply else "request"):
                    self.loses, self._is_down = None, True
                    break
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def wire(database_url):
    made = Wire(database_url)
    with made.listener:
        yield made


@pytest.mark.parametrize("lost", ["request", "reply"])
async def test_a_commit_that_is_cut_off_happens_exactly_once(wire, tmp_path, opener, lost):
    database = opener(Home(tmp_path, wire.url), LEDGER)
    await database.run(append)
    wire.loses = lost

    assert await database.run(append) == 2
    assert (wire.loses, await database.run(numbers)) == (None, [1, 2])


async def test_a_commit_that_cannot_be_looked_up_is_said_to_be_in_doubt(
    wire, tmp_path, opener, monkeypatch
):
    monkeypatch.setattr("reachnet.store.writer.RECONNECT_SECONDS", 0.1)
    database = opener(Home(tmp_path, wire.url), LEDGER)
    wire.loses, wire.stays_down = "reply", True

    with pytest.raises(StoreUnavailable, match="may or may not be saved"):
        await database.run(append)
    with pytest.raises(StoreUnavailable, match="cannot be reached"):
        await database.run(append)
    wire.stays_down = False

    assert await database.run(append) == 2


async def test_a_restart_and_a_crash_of_the_server_lose_and_repeat_nothing(
    own_cluster, tmp_path, opener
):
    home = Home(tmp_path, own_cluster.url)
    replicas, given, done = [opener(home, LEDGER), opener(home)], [], asyncio.Event()

    async def work(replica):
        while not done.is_set():
            given.append(await replica.run(append))

    async def more_work():
        count = len(given) + 10
        while len(given) < count and not working.done():  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    working = asyncio.gather(*map(work, replicas * 2))
    for mode in ("fast", "immediate"):
        await more_work()
        await asyncio.to_thread(own_cluster.stop, mode)
        await asyncio.to_thread(own_cluster.start)
    await more_work()
    done.set()
    await working

    assert sorted(given) == await replicas[0].run(numbers) == [*range(1, len(given) + 1)]


async def test_a_replica_frozen_in_a_transaction_loses_the_lock_and_does_its_work_later(
    postgres_home, opener, monkeypatch
):
    monkeypatch.setattr("reachnet.store.server.IDLE_SECONDS", 1)
    frozen, other = opener(postgres_home, LEDGER), opener(postgres_home)
    has_locked, wake = threading.Event(), threading.Event()

    waking = frozen.run(lambda db: (append(db), has_locked.set(), wake.wait(60))[0])
    await asyncio.to_thread(has_locked.wait)
    assert await other.run(append) == 1
    wake.set()

    assert (await waking, await other.run(numbers)) == (2, [1, 2])


async def test_a_locked_table_is_named_and_work_goes_on_afterwards(
    postgres_home, opener, monkeypatch
):
    database = opener(postgres_home, LEDGER)
    monkeypatch.setattr("reachnet.store.postgres._LOCK_SECONDS", 1)
    impatient = opener(postgres_home)
    with psycopg.connect(postgres_home.database_url) as other:
        other.execute("LOCK reach_shared.ledger")
        with pytest.raises(StoreUnavailable, match=r"shared in PostgreSQL at .* is locked"):
            await impatient.run(append)

    assert (await impatient.run(append), await database.run(numbers)) == (1, [1])


async def test_a_store_holds_one_connection_however_much_work_waits(postgres_home, opener):
    database = opener(postgres_home, LEDGER)
    await asyncio.gather(*(database.run(append) for _ in range(100)))
    count = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND usename"

    assert await database.run(lambda db: db.exec_driver_sql(f"{count} = user").scalar()) == 1


def test_each_wrong_url_is_named_without_its_password(own_cluster, tmp_path, caplog):
    url = own_cluster.url
    own_cluster.execute(f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'")
    with listen(0, "gone") as unused:
        closed = url.replace(str(own_cluster.port), str(unused.getsockname()[1]))
    wrong = {
        url.replace(PASSWORD, f"{PASSWORD}2"): "refused the user or the password",
        f"{url}_2": "no such database",
        closed: "cannot be reached",
        url.replace("reach:", "guest:"): "grant it CREATE",
        own_cluster.new_database("TEMPLATE template0 ENCODING LATIN1"): "encoding LATIN1",
        f"{url}?sslmode=require": "does not offer TLS",
        f"{url}?ssl_mode=require": "not a PostgreSQL URL",
        url.replace("postgresql:", "mysql:"): "not a PostgreSQL URL",
        **{url.replace(PASSWORD, f"x{c}{PASSWORD}"): "percent-encoded" for c in "@/% "},
    }
    for each, cause in wrong.items():
        with pytest.raises((StoreError, ConfigurationError), match=cause) as raised:
            Database(Home(tmp_path, each), "a")

        assert PASSWORD not in f"{raised.value} {raised.value.__cause__} {Home(tmp_path, each)}"
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg"])
async def test_other_spellings_of_the_url_work(database_url, tmp_path, opener, scheme):
    home = Home(tmp_path, database_url.replace("postgresql", scheme, 1))

    assert await opener(home, LEDGER).run(append) == 1


@pytest.mark.parametrize("url", ["postgres://u:s3%40cret@h/d", "postgres:///d?password=s3%40cret"])
def test_the_password_is_a_secret_that_no_skill_may_ask_for(url):
    secrets = secrets_in({"REACH_DATABASE_URL": url})

    assert "cret" not in redact(f"{url} or s3@cret", secrets)
    with pytest.raises(ValueError, match="no skill may hold it"):
        Scope(secrets=["REACH_DATABASE_URL"])


def test_without_the_driver_the_error_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "reachnet.store.postgres", None)
    monkeypatch.delattr("reachnet.store.postgres", raising=False)

    with pytest.raises(ConfigurationError, match=r"pip install '\.\[postgres\]'"):
        Database(Home(tmp_path, "postgresql:///reach"), "a")
