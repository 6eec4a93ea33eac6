import json

import pytest

from reachnet.home import Home
from tests.support.command import Reach
from tests.support.receivers import SECRET, robots

SETTINGS = """
[channels.hook]
kind = "webhook"
url_variable = "HOOK_URL"
secret_variable = "HOOK_SIGNING"
"""


@pytest.mark.timeout(400)
def test_a_running_network_is_backed_up_restored_and_pruned(new_home, tmp_path):
    reach = Reach(new_home(tmp_path / "home"), tmp_path)
    (tmp_path / "reach.toml").write_text(SETTINGS)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/leave.md").write_text("# Leave\n\nStaff get 25 days of annual leave.\n")
    with robots() as hooks:
        reach.environment |= {"HOOK_URL": hooks.url("webhook"), "HOOK_SIGNING": SECRET}
        with reach.up() as network:
            asked = ("run", "How many days of annual leave?", "--docs", "docs", "--to", "hook")
            goal = reach(*asked, "--json").json["id"]
            (tmp_path / "docs/leave.md").unlink()
            [approval] = reach("approvals", "list", "--json").json
            archive = reach("backup", "--json").json["path"]
            assert reach("approvals", "approve", approval["id"]).code == 0
            before = reach.process_of("coordinator")

            restored = reach("restore", archive, "--json").json

            told = [network.stderr.readline().split(".")[0] for _ in range(2)]
            assert told == ["Paused for a restore", "Ready again"]
            assert (restored["unfinished"], before.is_running()) == ([goal], False)
            [again] = reach("approvals", "list", "--json").json
            shown = reach("goals", "show", goal, "--json").json
            [asked] = shown["waiting"]["approvals"]
            assert (asked["id"], asked["in_doubt"], again["in_doubt"]) == (again["id"], True, True)
            assert "restored from a backup, and this may have been sent" in shown["reason"]
            stale = reach("approvals", "approve", approval["id"])
            assert (stale.code, len(hooks.taken)) == (1, 1)

            everything = [f"--{kind}-days=0" for kind in ("goal", "working", "source", "cache")]
            removed = reach("prune", *everything, "--json").json["removed"]
            assert (removed["goals"], removed["sources"], removed["indexes"]) == (0, 0, 1)
            result = reach("approvals", "approve", again["id"], "--json").json
            assert (result["state"], len(hooks.taken)) == ("completed", 2)

            reach("restore", archive)
            [third] = reach("approvals", "list", "--json").json
            assert third["id"] not in (approval["id"], again["id"])
            [receipt] = reach("approvals", "reject", third["id"], "--json").json["deliveries"]
            assert (receipt["state"], len(hooks.taken)) == ("in_doubt", 2)
            timeline = reach("audit", "--goal", goal).stdout
            assert "Any effect since then is in doubt." in timeline
            assert "Not sent" not in timeline

            examined = reach("doctor", "--json")
            agents = [each for each in examined.json["checks"] if each["area"] == "agents"]
            assert [each["status"] for each in agents] == ["ok"] * 6, json.dumps(agents)

            afar = Reach(Home(tmp_path / "afar"), tmp_path)
            afar.environment = reach.environment | {
                "REACH_HOME": str(afar.home.root),
                "REACH_URL": reach.home.address("coordinator"),
            }
            assert "accepts the token of operator" in afar("doctor", "--offline").stdout
            afar.environment["REACH_TOKEN"] = "wrong" * 5
            assert "broken  REACH_URL" in afar("doctor", "--offline").stdout

            pruned = reach("prune", *everything, "--json").json
            removed = pruned["removed"]
            assert (removed["goals"], removed["workflows"], removed["approvals"]) == (1, 2, 2)
            assert removed["sources"] >= 3
            assert reach("audit", "verify").code == 0
