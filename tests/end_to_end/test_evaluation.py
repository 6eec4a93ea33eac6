import json
import shutil
from xml.etree import ElementTree

import pytest

from tests.support.command import EXAMPLES, HANDBOOK, TOKEN
from tests.support.endpoint import serve_fixture  # noqa: F401
from tests.support.skill_folders import needs_sandbox

pytestmark = needs_sandbox

CASES = """
agent = "../worker"

[[cases]]
name = "right"
input = "Check order ORD-2024-8899 in east china and notify the customer"
steps = ["order_status", { skill = "notify_user", must_execute_after = "order_status" }]
results.notify_user = { delivered = true, via = "pigeon" }
expect = { contains = ["shipped", "pigeon"], approvals = "notify_user" }

[[cases]]
name = "right answer, wrong steps"
input = "Notify the customer of ORD-2024-8899, then check order ORD-2024-8899 in east china"
steps = ["order_status", { skill = "notify_user", must_execute_after = "order_status" }]
expect.contains = "shipped"

[[cases]]
name = "knows nothing of the cases before"
input = "Notify the customer"
steps = []
expect.state = "input_required"

[[cases]]
name = "one node"
level = "node"
node = "notify_user"
arguments = { order_id = "ORD-2024-8899" }
"""


@pytest.fixture
def worker(reach):
    (reach.folder / "evals").mkdir()
    leftovers = shutil.ignore_patterns("*.jsonl")
    return shutil.copytree(EXAMPLES / "order-assistant", reach.folder / "worker", ignore=leftovers)


def test_the_path_is_judged_and_nothing_real_is_touched(reach, worker, serve):
    outside = serve()
    with (worker / "agent.toml").open("a") as file:
        file.write(f'\n[coordination]\ndiscovery_endpoint = "{outside.url}/agents"\n')
    (reach.folder / "reach.toml").write_text('[[approvals.webhooks]]\nurl_variable = "HOOK"')
    (reach.folder / "evals/orders.toml").write_text(CASES)
    (scratch := reach.folder / "scratch").mkdir()
    reach.environment |= {"HOOK": outside.url, "TMPDIR": str(scratch)}

    ran = reach("eval", "--junit", "out/cases.xml", "--save", "out/cases.json")

    cases = json.loads((reach.folder / "out/cases.json").read_text())["cases"]
    reason = "notify_user must run after order_status, which had not run."
    assert [case["reasons"] for case in cases] == [[], [reason], [], []]
    assert (ran.code, reason in ran.stdout, "3 of 4 passed" in ran.stdout) == (1, True, True)
    junit = ElementTree.parse(reach.folder / "out/cases.xml")
    assert junit.find(".//failure").get("message") == reason
    assert not [*reach.home.root.iterdir(), *scratch.glob("reach-*"), *worker.glob("*.jsonl")]
    assert not outside.received


def test_compare_fails_on_a_configuration_that_breaks_a_case(reach, worker):
    case = 'level = "routing"\ninput = "Check order ORD-2024-8899"\nsteps = ["order_status"]'
    (reach.folder / "evals/orders.toml").write_text(f'agent = "../worker"\n[[cases]]\n{case}')
    rule = '[[routing.rules]]\ntrigger = "order"\ntarget = "notify_user"'
    (reach.folder / "rule.toml").write_text(rule)
    assert reach("eval", "--save", "before.json").code == 0

    worse = reach("eval", "compare", "before.json", "rule.toml", "--json")
    better = reach("eval", "compare", "rule.toml", "worker")

    assert (worse.code, worse.json["win_rate"]) == (1, 0)
    assert worse.json["losses"][0]["reasons"][0] == "order_status was not called."
    assert (better.code, "win rate is 100.0%" in better.stdout) == (0, True)


@pytest.mark.long
def test_goals_that_went_wrong_become_cases_that_fail_until_mended(reach):
    question = "How long is parental leave?"
    with reach.up():
        failed = reach("run", f"{question} Use {TOKEN}", "--json").json["id"]
        disliked = reach("run", question, "--docs", HANDBOOK / "en/leave.md", "--json").json["id"]
        reach("goals", "feedback", disliked, "That is wrong")
        drafts = reach("eval", "drafts", "--json").json
        assert [draft["id"] for draft in drafts] == [disliked, failed]
        for goal in (failed, disliked):
            assert reach("eval", "add", goal).code == 0
        assert reach("eval", "drafts", "--json").json == []
    assert not [file for file in reach.folder.glob("evals/*") if TOKEN in file.read_text()]

    reasons = {case["name"]: case["reasons"] for case in reach("eval", "--json").json["cases"]}

    assert reasons[f"goal {failed[:8]}"][0].startswith("The state is failed; expected completed.")
    assert reasons[f"goal {disliked[:8]}"] == [
        "The answer is the same as the one that was found wanting."
    ]
