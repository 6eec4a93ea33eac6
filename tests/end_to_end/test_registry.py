import asyncio
import json

import httpx
from a2a.types import Part

from reachnet.home import Home
from tests.support.command import TOKEN, Reach, eventually
from tests.support.registry import card, dead_address
from tests.support.skill_folders import write_skill
from tests.support.stock_agent import stock_agent
from tests.support.workers import write_agent

SECRET = "s3cret-of-the-poet"


async def poem(_, task):
    await task.add_artifact([Part(text="Roses.")])
    await task.complete()


async def test_agents_come_by_url_file_folder_and_by_themselves(reach, tmp_path):
    (tmp_path / "cards").mkdir()
    (tmp_path / "cards/a.json").write_text(json.dumps(card(dead_address(), "in folder")))
    (tmp_path / "cards/broken.json").write_text("{")
    (file := tmp_path / "b.json").write_text(json.dumps(card(url := dead_address(), "in file")))
    (tmp_path / "reach.toml").write_text('[[routing.rules]]\ntrigger = "poem"\ntarget = "poet"')
    reach.environment["POET_TOKEN"] = SECRET
    write_skill(tmp_path)
    abroad = Reach(Home(tmp_path / "abroad"), tmp_path)
    abroad.environment |= {"REACH_TOKEN": "another-token"}

    with reach.up():
        agents = f"{reach.home.address('coordinator')}/agents"
        made = reach("token", "create", "desk", "--scope", "register")
        abroad.environment["COORDINATOR_TOKEN"] = made.stdout.strip()
        table = f'discovery_endpoint = "{agents}"\ntoken_variable = "COORDINATOR_TOKEN"'
        with abroad.running("serve", write_agent(tmp_path, f"[coordination]\n{table}")):
            operator = {"Authorization": f"Bearer {TOKEN}"}
            eventually(lambda: httpx.get(f"{agents}/desk", headers=operator).is_success)
        async with httpx.AsyncClient() as http:
            posted = card(dead_address(), "posted")
            assert (await http.post(agents, json=posted)).status_code == 401
            assert (await http.post(agents, json=posted, headers=operator)).is_success

        def admits(request):
            return request.headers.get("Authorization") == f"Bearer {SECRET}"

        async with stock_agent(poem, admits=admits) as poet:
            await asyncio.gather(*(reach.aside("agents", "add", each) for each in (poet, "b.json")))
            await reach.aside("agents", "auth", "poet", "--bearer", "POET_TOKEN")
            file.write_text(json.dumps(card(url, "in file", "pay")))
            called, ran, refreshed = await asyncio.gather(
                reach.aside("call", "poet", "A poem"),
                reach.aside("run", "A poem", "--json"),
                reach.aside("agents", "refresh", "--json"),
            )
        outside = {agent["name"]: agent for agent in refreshed.json if not agent["local"]}
        accepted = reach("agents", "accept", "in file", outside["in file"]["held"]["id"], "--json")

    assert {name: (agent["way"], agent["healthy"]) for name, agent in outside.items()} == {
        "desk": ("url", False),
        "in file": ("file", False),
        "in folder": ("folder", False),
        "poet": ("url", True),
        "posted": ("posted", False),
    }
    assert "broken.json: The card is not valid JSON" in refreshed.stderr
    assert (called.stdout, ran.json["report"]["markdown"].strip()) == ("Roses.\n", "Roses.")
    assert (outside["in file"]["skills"], accepted.json["skills"]) == (["poem"], ["pay"])
