from collections.abc import Iterator

import pytest

from reachnet.home import Home
from tests.support.command import HANDBOOK, Reach


@pytest.fixture(scope="module")
def _standing(tmp_path_factory: pytest.TempPathFactory, new_home) -> Iterator[Home]:
    folder = tmp_path_factory.mktemp("standing")
    command = Reach(new_home(folder / "home"), folder)
    with command.up("--docs", HANDBOOK):
        yield command.home


@pytest.fixture
def standing(_standing: Home, tmp_path) -> Reach:
    """The command, on a network that the module shares, with the handbook as its default."""
    return Reach(_standing, tmp_path)
