import pytest

from reachnet.home import Home
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from tests.support.command import TOKEN


@pytest.fixture
async def make_replica(postgres_home, tmp_path_factory, monkeypatch):
    """Makes runtimes of one agent that share a database and no disk."""
    monkeypatch.setattr("reachnet.a2a.serving.server.DRAIN_SECONDS", 0.05)
    monkeypatch.setattr("reachnet.replicas.lease.BEATS_IN_A_LEASE", 200)
    monkeypatch.setenv("REACH_TOKEN", TOKEN)
    made = []

    def make(**settings):
        home = Home(tmp_path_factory.mktemp("replica"), postgres_home.database_url)
        stated = {"limits": {"lease_seconds": 30}} | settings
        made.append(Runtime("tester", home, Settings.model_validate(stated)))
        return made[-1]

    yield make
    for runtime in made:
        runtime.close()
