import asyncio
import json
from contextlib import closing

import pytest

from reachnet.errors import NodeError, UsageError
from reachnet_coordinator.registry.folder import read_folder
from tests.support.endpoint import Reply
from tests.support.registry import card, dead_address
from tests.support.serving import Scripted, served


@pytest.mark.parametrize("miss", [Reply({}, 404), Reply({}, 401), Reply(b"<html>")])
async def test_a_card_is_found_at_the_older_path(office, serve, miss):
    site = serve(miss, Reply(card(protocolVersion="0.2.5")))

    entry = await office.add(site.url)

    assert (entry.url, entry.skills, entry.healthy) == (site.url, ["poem"], True)
    assert site.received[1].target == "/.well-known/agent.json"


async def test_a_site_with_no_card_names_both_paths(office, serve):
    with pytest.raises(NodeError, match=r"agent-card.json gave HTTP 404, .*agent.json gave HTTP"):
        await office.add(serve(Reply({}, 404)).url)


async def test_a_card_whose_agent_is_down_is_unhealthy_and_persists(office, open_office):
    await office.add(card(url := dead_address()))

    entry = await (await open_office()).entry()

    assert (entry.url, entry.healthy) == (url, False)
    assert "not answering" in entry.problem


async def test_an_agent_that_serves_no_card_is_healthy_when_it_answers(office, serve):
    assert (await office.add(card(serve(Reply({}, 405)).url))).healthy


async def test_the_network_itself_cannot_be_registered(office):
    url = dead_address()
    claim = office.runtime.home.claim("coordinator", url)

    with closing(claim), pytest.raises(UsageError, match="is this network itself"):
        await office.add(url)


async def test_a_name_clash_never_replaces_an_agent(office):
    first, second = dead_address() + "/1", dead_address() + "/2"
    added = await asyncio.gather(office.add(card(first)), office.add(card(second, "POET")))
    others = [await office.add(card(first, name)) for name in ("writing", "../a/b\n", "poet")]

    assert [each.name for each in (*added, *others)] == [
        *("poet", "POET-2", "writing-2", "a-b", "poet")
    ]
    with pytest.raises(UsageError, match="already named 'poet'"):
        await office.add(card(second), name="poet")
    assert (await office.entry()).url == first


async def test_a_process_of_this_home_does_not_replace_a_registered_agent(office, make_runtime):
    await office.add(card(dead_address()))
    async with served(Scripted(make_runtime("poet"), None)):
        assert not (await office.entry()).local
        await office.registry.remove("poet")
        assert (await office.entry()).local


async def test_a_refresh_sends_the_etag_and_takes_a_harmless_change(office, serve):
    site = serve(Reply(card(), headers={"ETag": '"1"'}), Reply(b"", 304))
    await office.add(site.url)

    unchanged = await office.refresh()
    asked = site.received[2].headers["If-None-Match"]
    site.replies = [Reply(card(version="2"))]
    changed = await office.refresh()

    assert (asked, unchanged.healthy, unchanged.problem, changed.held) == ('"1"', True, "", None)
    assert office.registry.known["poet"].card.version == "2"


@pytest.mark.parametrize("change", ["address", "skill", "description"])
async def test_a_changed_card_is_held_until_that_change_is_accepted(open_office, serve, change):
    site, elsewhere, office = serve(Reply(card())), serve(), await open_office()
    await office.add(site.url)
    old = office.registry.known["poet"]
    new = {"address": {"url": elsewhere.url}, "skill": {"skill": "pay"}}
    site.replies = [Reply(card(**new.get(change, {"description": "Pays."})))]

    held = (await office.refresh()).held
    office = await open_office()

    assert (await office.add(site.url)).held == held
    assert held.changes[0].startswith(change)
    assert (office.registry.known["poet"], elsewhere.received) == (old, [])
    with pytest.raises(UsageError, match="No change with that id"):
        await office.registrar.accept("poet", "an-earlier-id")
    assert await office.registrar.accept("poet", held.id) != old
    assert (await office.refresh()).held is None


async def test_a_failed_refresh_keeps_the_card(office, serve):
    site = serve(Reply(card()))
    await office.add(site.url)
    site.replies = [Reply({"skills": []})]

    entry = await office.refresh()

    assert (entry.skills, entry.problem[-19:]) == (["poem"], 'card has no "name".')


async def test_cards_are_refreshed_without_being_asked(open_office, serve):
    office, site = await open_office(refresh_seconds=1), serve(Reply(card()))
    await office.add(site.url)
    site.replies = [Reply(card(skill="pay"))]

    watching = asyncio.create_task(office.registrar.keep_current())
    async with asyncio.timeout(30):
        while not (await office.entry()).held:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    watching.cancel()

    assert (await office.entry()).skills == ["poem"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
async def test_the_folder_registers_holds_and_forgets(office, tmp_path, encoding):
    async def scan():
        return await read_folder(tmp_path, office.registry, office.registrar)

    file, url = tmp_path / "poet.JSON", dead_address()
    file.write_text(json.dumps(card(url, "诗人"), ensure_ascii=False), encoding)
    (tmp_path / "ours.json").write_text('{"name": "qa"}')
    assert (await scan(), list(office.registry.known)) == ([], ["诗人"])
    with pytest.raises(UsageError, match="would be found again"):
        await office.registry.remove("诗人")

    file.write_text("{")
    [skipped] = await scan()
    assert (skipped.source, list(office.registry.known)) == (str(file), ["诗人"])

    file.write_text(json.dumps(card(url, "诗人", "pay")))
    await scan()
    assert (await office.entry("诗人")).held

    file.unlink()
    assert (await scan(), office.registry.known) == ([], {})
