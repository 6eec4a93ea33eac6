"""Default documents and workers side by side, with each goal in a conversation of its own."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from reachnet import Client
from tests.support.command import Reach
from tests.support.skill_folders import needs_sandbox

pytestmark = needs_sandbox

FRONT_DESK = Path(__file__).parents[2] / "evals" / "front-desk"
RULES = """# Rules
Gym membership costs 45 euros a month. Members may cancel gym membership with 14 days of notice.

游泳馆工作日早上7点开放。游泳馆晚上9点关闭。
"""


@pytest.fixture(scope="module")
def hotel(tmp_path_factory, new_home) -> Iterator[Reach]:
    folder = tmp_path_factory.mktemp("intents")
    (folder / "docs").mkdir()
    (folder / "docs" / "rules.md").write_text(RULES, "utf-8")
    worker = shutil.copytree(FRONT_DESK, folder / "front-desk") / "agent.toml"
    reach = Reach(new_home(folder / "home"), folder)
    with reach.up("--docs", folder / "docs"), reach.running("serve", worker):
        yield reach


@pytest.fixture
async def client(hotel, request):
    token = hotel("token", "create", request.node.name[-30:].replace("_", "-"), "--json").json
    async with Client(hotel.home.address("coordinator"), token["token"]) as connected:
        yield connected


def proposed(goal) -> list[str]:
    return [f"{each.node} {each.arguments}" for each in goal.waiting.approvals]


@pytest.mark.long
async def test_the_documents_keep_the_questions_that_they_answer(client):
    assert "14 days" in (await client.run("Can members cancel gym membership?")).report.markdown
    assert "7点" in (await client.run("游泳馆几点开放？")).report.markdown
    await client.run("look up BK-1000")
    assert "14 days" in (await client.run("Can I cancel gym membership?")).report.markdown
    report = await client.run("How much is gym membership?")
    assert "14 days" in (await client.run("Can I cancel it?", follow=report.id)).report.markdown
    wanted = ['cancel_booking {"booking_id":"BK-1000"}']
    assert proposed(await client.run("Could you cancel the booking?")) == wanted


async def test_it_is_the_last_named_though_its_goal_waits_or_was_cancelled(client):
    await client.run("look up BK-1000")
    waiting = await client.run("change the date of BK-2000")
    assert waiting.state == "input_required"
    wanted = ['cancel_booking {"booking_id":"BK-2000"}']
    assert proposed(await client.run("cancel it")) == wanted
    await client.cancel((await client.run("change the date of BK-3000")).id)
    assert proposed(await client.run("把它取消")) == ['cancel_booking {"booking_id":"BK-3000"}']

    await client.run("what about BK-4000?")
    await client.cancel(waiting.id)
    assert proposed(await client.run("cancel it")) == ['cancel_booking {"booking_id":"BK-4000"}']
