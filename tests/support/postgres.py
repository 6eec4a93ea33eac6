"""PostgreSQL for tests. `pytest --database postgresql` puts every test's home on it."""

import os
import pwd
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from reachnet.home import Home
from tests.support.command import free_ports

SERVER_VARIABLE = "TEST_DATABASE_URL"
PASSWORD = "p4ss-for-tests"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sqlite: left out of a run on PostgreSQL")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """A test that names its database has run in the first pass, and need not run again.

    Nor need one that has no home.
    """
    if config.getoption("database") == "postgresql":
        named = {"postgres_home", "database_url", "own_cluster"}
        left_out = [
            item
            for item in items
            for used in [set(getattr(item, "fixturenames", ()))]
            if item.get_closest_marker("sqlite") or named & used or "new_home" not in used
        ]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


def _programs() -> Path:
    on_path = shutil.which("pg_ctl")
    installed = [Path(on_path)] if on_path else Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")
    for program in sorted(installed, reverse=True):
        return program.resolve().parent
    pytest.skip("PostgreSQL is not installed. On Debian: apt-get install postgresql")


class Server:
    def __init__(self, url: str) -> None:
        self.url = url

    def execute(self, statement: str) -> None:
        import psycopg

        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options: str = "") -> str:
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return f"{self.url.rpartition('/')[0]}/{name}"

    @contextmanager
    def database(self) -> Iterator[str]:
        url = self.new_database()
        yield url
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


class Cluster(Server):
    """A server of the tests' own, on a loopback port. It refuses to run as root."""

    def __init__(self) -> None:
        self._programs = _programs()
        self.folder = Path(tempfile.mkdtemp(prefix="reach-postgres-"))
        self.port = free_ports(1)
        super().__init__(f"postgresql://reach:{PASSWORD}@127.0.0.1:{self.port}/postgres")
        self._user = pwd.getpwnam("nobody") if os.getuid() == 0 else None
        if self._user:
            os.chown(self.folder, self._user.pw_uid, self._user.pw_gid)
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        options = "--auth=scram-sha-256 --pwfile=password --encoding=UTF8 --locale=C --no-sync"
        self._run("initdb", "--username=reach", *options.split())

    def __enter__(self) -> "Cluster":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if (self.folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self) -> None:
        # The machine does not crash in a test, so what is written need not be flushed.
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off -c max_connections=400"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self, mode: str = "fast") -> None:
        """`immediate` is a crash."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def _run(self, program: str, *arguments: str) -> None:
        who = {"user": self._user.pw_uid, "group": self._user.pw_gid} if self._user else {}
        command = [self._programs / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **who)


@pytest.fixture(scope="session")
def postgres() -> Iterator[Server]:
    pytest.importorskip("psycopg")
    if url := os.environ.get(SERVER_VARIABLE):
        yield Server(url)
    else:
        with Cluster() as cluster:
            yield cluster


@pytest.fixture
def own_cluster() -> Iterator[Cluster]:
    """A server that the test may stop."""
    pytest.importorskip("psycopg")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def database_url(postgres: Server) -> Iterator[str]:
    with postgres.database() as url:
        yield url


@pytest.fixture
def postgres_home(tmp_path_factory: pytest.TempPathFactory, database_url: str) -> Home:
    return Home(tmp_path_factory.mktemp("home"), database_url)


@pytest.fixture(scope="module")
def new_home(request: pytest.FixtureRequest) -> Iterator[Callable[[Path], Home]]:
    """Makes homes on the database that `--database` names."""
    if request.config.getoption("database") == "sqlite":
        yield Home
        return
    server: Server = request.getfixturevalue("postgres")
    with ExitStack() as made:
        yield lambda root: Home(root, made.enter_context(server.database()))


if __name__ == "__main__":
    # Runs a command with one server for all the tests that it starts.
    with Cluster() as shared:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {SERVER_VARIABLE: shared.url}))
