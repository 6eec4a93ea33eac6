from collections.abc import Callable, Iterator

import pytest

from reachnet.cluster.directory import directory_of
from reachnet.cluster.member import Member, this_machine
from reachnet.cluster.store import network_store, write_member
from reachnet.home import Home


@pytest.fixture
def here(postgres_home: Home, monkeypatch: pytest.MonkeyPatch) -> Iterator[Home]:
    monkeypatch.setenv("REACH_HOME", str(postgres_home.root))
    monkeypatch.setenv("REACH_DATABASE_URL", postgres_home.database_url)
    monkeypatch.setattr("reachnet.cluster.directory._FRESH_SECONDS", 0)
    monkeypatch.setattr("reachnet.cluster.failover._LOOK_SECONDS", 0.02)
    yield postgres_home
    directory_of(postgres_home).close()


@pytest.fixture
def there(here: Home, tmp_path_factory: pytest.TempPathFactory) -> Home:
    return Home(tmp_path_factory.mktemp("other"), here.database_url)


@pytest.fixture
def announce(here: Home) -> Callable[..., None]:
    """Lists a process of another home. `ago` is how long since it was last heard from."""

    def announce(name: str, url: str, ago: int = 0, **fields: object) -> None:
        def write(db) -> None:
            member = Member(name, url, **{"machine": this_machine(), "home": url} | fields)
            write_member(db, member)
            aged = "UPDATE network_member SET seen = seen - %s WHERE home = %s"
            db.exec_driver_sql(aged, (ago, member.home))

        network_store(here).run(write)

    return announce
