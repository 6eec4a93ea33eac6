import pytest

from reachnet.memory.store import MemoryStore


@pytest.fixture
def store(home):
    opened = MemoryStore(home)
    yield opened
    opened.close()
