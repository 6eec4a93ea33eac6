import sqlite3
from contextlib import closing

import pytest

from tests.support.command import Reach
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.reports import save
from tests.support.skill_folders import write_skill
from tests.support.web import ANSWER, QUESTION, page, results

REFUNDS = "When are refunds paid?"


def sources_of(result: dict) -> set[str]:
    return {each["source"] for s in result["report"]["sentences"] for each in s["citations"]}


def audited(reach: Reach, agent: str) -> str:
    with closing(sqlite3.connect(reach.home.database(f"agent-{agent}"))) as database:
        return str(database.execute("SELECT record FROM audit").fetchall())


def configure(reach: Reach, engine, site, more: str = "") -> None:
    web = f'[web]\nallowed_hosts = ["{site.host}"]\n'
    engines = f'[[web.engines]]\nkind = "searxng"\nurl = "{engine.url}"\n'
    save(reach.folder, {"reach.toml": web + engines + more})


def test_the_web_alone_makes_a_report_and_a_failing_search_ends_the_goal(reach, serve):
    site = serve(page())
    configure(reach, serve(results(site.url), Reply(status=403)), site)

    with reach.up():
        found, failed = (reach("run", QUESTION, "--web", "--json") for _ in range(2))

    assert sources_of(found.json) == {site.url}
    assert (failed.code, failed.json["state"]) == (1, "failed")
    assert "HTTP 403" in failed.json["reason"]


@pytest.mark.long
def test_collections_and_urls_serve_commands_in_any_folder(reach, serve, tmp_path_factory):
    site, engine = serve(page()), serve(results())
    secret_url = f"http://li:hunter2@{site.host}/terms"
    save(reach.folder, {"files/refunds.md": "Refunds are paid within five working days."})
    configure(
        reach, engine, site, f'[collections.shop]\npaths = ["files"]\nurls = ["{secret_url}"]'
    )
    elsewhere = Reach(reach.home, tmp_path_factory.mktemp("elsewhere"))

    with reach.up():
        by_default = reach("run", QUESTION, "--json").json
        by_url = elsewhere("run", QUESTION, "--docs", f"{secret_url}/2", "--json").json
        by_name = elsewhere("run", REFUNDS, "--docs", "shop", "--json").json
        own_file = '[collections.shop]\npaths = ["mine.md"]'
        save(elsewhere.folder, {"reach.toml": own_file, "mine.md": ANSWER})
        redefined = elsewhere("run", QUESTION, "--docs", "shop", "--json")

    assert sources_of(by_default) == {f"{site.url}/terms"}
    assert sources_of(by_url) == {f"{site.url}/terms/2"}
    assert sources_of(by_name) == {"refunds.md"}
    assert sources_of(redefined.json) == {"mine.md"}
    assert "other collections" in redefined.stderr
    assert not engine.received
    assert site.host in audited(reach, "research")
    assert "hunter2" not in audited(reach, "research") + audited(reach, "coordinator")


def test_a_dangerous_skill_as_a_source_stops_the_network_from_starting(reach):
    write_skill(reach.folder, security={"network": True})
    save(reach.folder, {"reach.toml": '[collections.wiki]\nskills = ["skills/probe"]'})

    refused = reach("up", "--port", 0)

    assert refused.code == 2
    assert "probe is dangerous" in refused.stderr
