import asyncio

import pytest

from reachnet.contracts.operating import GrantChange
from reachnet.errors import UsageError
from tests.support.registry import card, dead_address


@pytest.fixture
def home(postgres_home):
    return postgres_home


async def test_what_one_coordinator_registers_or_removes_the_other_sees(open_office):
    one, other = await open_office(), await open_office()

    await one.add(card(dead_address()))
    assert (await other.registry.require("poet")).skills == ["poem"]

    await other.registry.remove("poet")
    assert await one.registry.agents() == {}
    with pytest.raises(UsageError, match="No registered agent"):
        await one.registrar.set_credential("poet", None)


async def test_two_agents_of_one_name_registered_at_once_are_both_kept(open_office):
    offices = [await open_office(), await open_office()]
    urls = [dead_address(), dead_address()]

    await asyncio.gather(*(o.add(card(url)) for o, url in zip(offices, urls, strict=True)))

    for office in offices:
        agents = (await office.registry.agents()).values()
        assert sorted(agent.url.rstrip("/") for agent in agents) == sorted(urls)


async def test_changes_made_at_once_at_two_coordinators_are_both_kept(open_office):
    one, other = await open_office(), await open_office()
    await one.add(card(dead_address()))

    await asyncio.gather(
        one.registrar.grant("poet", GrantChange(roles=["writing"])),
        other.registrar.grant("poet", GrantChange(roles=["qa"])),
    )

    for office in (one, other):
        assert set((await office.registry.require("poet")).grants) == {"writing", "qa"}
