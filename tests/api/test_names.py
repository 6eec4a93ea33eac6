import re
import subprocess
import sys
from pathlib import Path

import pytest

import reachnet

PUBLIC = {
    *("Client", "GoalResult", "File", "Event", "AcceptedEvent", "StepEvent", "ResultEvent"),
    *("Agent", "Assignment", "Content", "card", "serve"),
    *("node", "browser_node", "LocalNodes", "ApprovalRequest"),
    *("ReachError", "UsageError", "NodeError"),
}


def test_the_public_names_are_these_and_each_exists():
    assert set(reachnet.__all__) == set(dir(reachnet)) == PUBLIC
    assert all(callable(getattr(reachnet, name)) for name in PUBLIC - {"Event"})
    assert reachnet.Event == reachnet.AcceptedEvent | reachnet.StepEvent | reachnet.ResultEvent
    with pytest.raises(AttributeError, match="Clint"):
        _ = reachnet.Clint


def test_the_manual_lists_exactly_the_public_names():
    page = (Path(__file__).parents[2] / "docs/reference/python.md").read_text("utf-8")
    assert set(re.findall(r"`(\w+)`", page[: page.index("## ")])) == PUBLIC


def test_importing_the_package_loads_nothing_else_of_it():
    roots = ("reachnet", "a2a", "pydantic", "httpx")
    script = f"import sys, reachnet; print([m for m in sys.modules if m.startswith({roots})])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['reachnet']\n"


def test_a_client_needs_a_network_and_keeps_the_homes_token_at_home(home):
    with pytest.raises(reachnet.ReachError, match="reach up"):
        reachnet.Client()
    with pytest.raises(reachnet.UsageError, match="Give the token"):
        reachnet.Client("http://127.0.0.1:1")


def test_an_agent_whose_name_is_a_path_is_not_served(home, capsys):
    class Stray(reachnet.Agent):
        card = reachnet.card("../stray", "Strays.")

    with pytest.raises(SystemExit, match="2"):
        reachnet.serve(Stray)
    assert "cannot name an agent" in capsys.readouterr().err
