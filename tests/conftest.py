import os
import signal
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path

import pytest

from reachnet.home import Home
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from tests.support.command import TOKEN, Reach

pytest_plugins = ["tests.support.postgres"]

_FOREIGN_PREFIXES = ("REACH_", "OPENAI_", "ANTHROPIC_")


@pytest.fixture(autouse=True, scope="session")
def _no_real_provider() -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_FOREIGN_PREFIXES)]:
            patch.delenv(name)
        yield


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # The slow files go first, so that no worker is left alone with one at the end.
    items.sort(key=lambda item: item.path.parent.name != "end_to_end")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def home(tmp_path_factory: pytest.TempPathFactory, monkeypatch, new_home) -> Home:
    made: Home = new_home(tmp_path_factory.mktemp("home"))
    monkeypatch.setenv("REACH_HOME", str(made.root))
    monkeypatch.setenv("REACH_DATABASE_URL", made.database_url or "")
    return made


@pytest.fixture
async def make_runtime(home: Home) -> AsyncIterator[Callable[..., Runtime]]:
    """Makes runtimes on one home: `make_runtime("research", docs=[folder])`."""
    made: list[Runtime] = []

    def make(name: str = "tester", **settings: object) -> Runtime:
        made.append(Runtime(name, home, Settings.model_validate(settings)))
        return made[-1]

    yield make
    for runtime in made:
        runtime.close()


@pytest.fixture
def runtime(make_runtime: Callable[..., Runtime]) -> Runtime:
    return make_runtime()


@pytest.fixture
def quick_retries(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("reachnet.nodes.runner.RETRY_DELAYS", (0.01, 0.02, 0.04))


@pytest.fixture
def reach(home: Home, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Reach]:
    """The command, on a fresh home and in an empty folder. No process may outlive the test."""
    monkeypatch.setenv("REACH_TOKEN", TOKEN)
    command = Reach(home, tmp_path)
    yield command
    left = command.processes()
    for process in left:
        process.kill()
    assert not left


def pytest_configure() -> None:
    # A shell starts background jobs with Ctrl-C ignored, which commands under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
