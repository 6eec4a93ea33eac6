from unittest.mock import AsyncMock, Mock

import pytest

from reachnet.errors import NodeError
from reachnet.replicas.presence import serving
from tests.support.registry import Office


@pytest.fixture
async def registry(runtime, monkeypatch):
    """Its worker is found down twice, and then running."""
    monkeypatch.setattr("reachnet_coordinator.registry.roster._RESTART_SECONDS", 0)
    monkeypatch.setattr("reachnet_coordinator.registry.roster.await_return", AsyncMock())
    registry = Office(runtime).registry
    down, up = Mock(barred="", acts=False), Mock(barred="")
    registry._agents["clerk"] = down
    registry.require = AsyncMock(side_effect=[down, up])
    registry.is_running = lambda agent: agent is up
    return registry


async def test_an_agent_that_dies_again_as_it_returns_is_still_waited_for(registry, home):
    with serving(home, "clerk"):
        await registry.expect_running("clerk")

    assert registry.require.await_count == 2


async def test_one_that_was_stopped_on_purpose_is_not(registry):
    with pytest.raises(NodeError, match="is not running"):
        await registry.expect_running("clerk")
