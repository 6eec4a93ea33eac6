"""Commands that come upon goals which a network with other settings left unfinished."""

import asyncio

import pytest

from tests.end_to_end.test_processes import writer  # noqa: F401
from tests.support.command import HANDBOOK, eventually
from tests.support.receivers import SECRET, robots

GOAL = "How many days of annual leave do employees get?"
HOOK = '[channels.hook]\nkind = "webhook"\nurl_variable = "HOOK"\nsecret_variable = "HOOK_KEY"'


@pytest.mark.long
async def test_a_goal_is_resumed_with_its_own_settings_or_not_at_all(reach, writer, tmp_path):  # noqa: F811
    (reach.folder / "reach.toml").write_text(HOOK)
    secrets = {"HOOK": "http://127.0.0.1:9/never-approved", "HOOK_KEY": "a-key-for-tests"}
    reach.environment |= secrets
    with reach.up("--docs", HANDBOOK) as network:
        running = reach.start("run", GOAL, "--to", "hook")
        await writer.reached.wait()
        for process in (running, network, *reach.processes()):
            process.kill()
        goal = reach.finish(running).stderr.split()[1]
        await asyncio.to_thread(eventually, lambda: not reach.processes())
    writer.released.set()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    reach.folder = elsewhere

    (elsewhere / "reach.toml").write_text("")
    with_another_file = await reach.aside("goals", "list")
    (elsewhere / "reach.toml").unlink()
    del reach.environment["HOOK"]
    without_a_variable = await reach.aside("goals", "list")
    reach.environment |= secrets
    shown = await reach.aside("goals", "show", goal, "--wait", "--json")

    assert (with_another_file.code, without_a_variable.code) == (2, 2)
    assert "unfinished goals" in with_another_file.stderr
    assert "HOOK" in without_a_variable.stderr
    assert shown.json["state"] == "input_required"
    assert "25 days" in shown.json["report"]["markdown"]


def test_an_approval_from_another_folder_sends_through_the_goals_own_channel(reach, tmp_path):
    (reach.folder / "reach.toml").write_text(HOOK)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "reach.toml").write_text("")
    with robots() as hooks:
        reach.environment |= {"HOOK": hooks.url("webhook"), "HOOK_KEY": SECRET}
        reach("run", GOAL, "--docs", HANDBOOK, "--to", "hook")
        reach.folder = elsewhere
        [approval] = reach("approvals", "list", "--json").json

        approved = reach("approvals", "approve", approval["id"], "--json")

    assert (approved.json["state"], len(hooks.taken)) == ("completed", 1)
