"""A goal in, a cited report out, through five real processes."""

import json

import pytest

from tests.support.command import HANDBOOK

LEAVE = "How many days of annual leave do employees get?"


@pytest.mark.parametrize(
    ("goal", "language", "answer", "references"),
    [(LEAVE, "en", "25 days", "References"), ("出差住宿的报销上限是多少？", "zh", "住宿", "参考")],
)
def test_a_goal_gives_a_report_whose_every_quote_is_in_its_source(
    standing, goal, language, answer, references
):
    finished = standing("run", goal, "--docs", HANDBOOK / language, "--json")

    result = finished.json
    assert (finished.code, result["state"], result["degraded"]) == (0, "completed", False)
    assert answer in result["report"]["sentences"][0]["text"]
    for sentence in result["report"]["sentences"]:
        assert sentence["grade"] == "quoted"
        [citation] = sentence["citations"]
        assert citation["quote"] in (HANDBOOK / language / citation["source"]).read_text()
    assert result["outputs"] == ["out/report.md"]
    assert (standing.folder / "out/report.md").read_text() == result["report"]["markdown"]
    assert references in result["report"]["markdown"]
    agents = [step["agent"] for step in result["steps"] if step["subtask"] != "compare"]
    assert agents == ["coordinator", "research", "writing", "qa", "publishing"]
    told = {"en": "research (research): completed", "zh": "research（research）：已完成"}
    assert told[language] in finished.stderr


def test_a_goal_that_the_documents_do_not_cover_exits_4_and_writes_nothing(standing):
    finished = standing("run", "What is the boiling point of tungsten?", "--json")

    assert (finished.code, finished.json["state"]) == (4, "no_evidence")
    assert finished.json["report"] is None
    assert not list(standing.folder.iterdir())


def test_a_batch_gives_one_result_a_line_in_order_and_loses_no_report(standing):
    goals = [LEAVE, "Who painted the Mona Lisa?", "x" * 9000, "出差住宿的报销上限是多少？"]
    (standing.folder / "goals.txt").write_text("\r\n".join(goals) + "\r\n\r\n", "utf-16")

    finished = standing("run", "--batch", "goals.txt", "--json")

    assert finished.code == 0
    states = [result["state"] for result in finished.lines]
    assert states == ["completed", "no_evidence", "failed", "completed"]
    assert "8,000 characters" in finished.lines[2]["reason"]
    for result in finished.lines[0], finished.lines[3]:
        assert (standing.folder / result["outputs"][0]).read_text() == result["report"]["markdown"]


def test_only_documents_are_read_from_a_folder(standing):
    docs, outside = standing.folder / "docs", standing.folder / "outside"
    for number, name in enumerate([".git/a.md", ".env", "node_modules/a.md", "out/a.md"]):
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text(f"The vault access code is 900{number}.")
    outside.mkdir()
    (outside / "a.md").write_text("The vault access code is 9005.")
    (docs / "link").symlink_to(outside)
    (docs / "link.md").symlink_to(outside / "a.md")
    (docs / "vault.md").write_text("The vault access code is 1234.")
    arguments = ("run", "What is the vault access code?", "--docs", docs, "--json")

    for _ in range(2):
        report = standing(*arguments, "--out", docs / "out").json["report"]
        assert {c["source"] for s in report["sentences"] for c in s["citations"]} == {"vault.md"}


def test_an_edited_document_changes_the_next_report(standing):
    policy = standing.folder / "policy.md"
    for days in (14, 28):
        policy.write_text(f"Refunds are paid within {days} days.")
        result = standing("run", "When are refunds paid?", "--docs", policy, "--json").json
        assert result["outputs"] == ["out/report.md"]
        assert f"{days} days" in (standing.folder / "out/report.md").read_text()


def test_goals_are_listed_and_shown_afterwards(standing):
    ran = standing("run", LEAVE, "--json").json

    newest = standing("goals", "list", "--json").json[0]
    shown = standing("goals", "show", ran["id"], "--json").json
    readable = standing("goals", "show", ran["id"], "--out", "copy")

    assert (newest["id"], newest["state"], newest["goal"]) == (ran["id"], "completed", LEAVE)
    assert shown == ran | {"outputs": [str(standing.folder / "out/report.md")]}
    assert "publishing" in readable.stdout
    assert (standing.folder / "copy/report.md").read_text() == ran["report"]["markdown"]


def test_agents_are_discovered_from_their_cards(standing):
    agents = standing("agents", "list", "--json").json

    skills = {agent["name"]: agent["skills"] for agent in agents if agent["healthy"]}
    assert skills == {
        "publishing": ["publish"],
        "qa": ["check", "verify_document", "verify_claims"],
        "research": ["research"],
        "writing": ["write"],
    }


def test_an_agent_shows_how_its_nodes_are_doing(standing):
    standing("run", LEAVE)

    nodes = standing("agents", "show", "research", "--json").json["nodes"]

    assert any(node["calls"] and node["success_rate"] == 1 for node in nodes)


def test_one_agent_is_called_by_name_or_by_address(standing):
    by_name = standing("call", "research", LEAVE, "--docs", HANDBOOK / "en", "--json")
    by_address = standing("call", standing.home.address("research"), LEAVE)

    assert "25 days" in json.dumps(by_name.json["data"]["evidence"][0])
    assert (by_address.code, "25 days" in by_address.stdout) == (0, True)
    assert standing("call", "research", "Who painted the Mona Lisa?").code == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "  "], "goal is empty"),
        (["run", "x" * 9000], "over the limit of 8,000"),
        (["run", "A goal", "--docs", "nowhere"], "nowhere does not exist"),
        (["run", "A goal", "--out", "/dev/null/out"], "not a folder"),
        (["run", "--batch", "missing.txt"], "Cannot read missing.txt"),
        (["call", "nobody", "Hello"], "No agent is named 'nobody'"),
        (["call", "ftp://127.0.0.1", "Hello"], "http://"),
        (["goals", "show", "nothing"], "No goal has that id"),
        (["approvals", "approve", "nothing"], "No approval has that id"),
        (["serve", "nobody"], "neither a file nor a built-in agent"),
        (["serve", "qa", "--port", "0"], "qa already runs on this home"),
        (["up", "--port", "0"], "A network already runs on this home"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(standing, arguments, cause):
    finished = standing(*arguments)

    assert finished.code == 2
    assert cause in finished.stderr


def test_a_wrong_token_is_refused_with_the_fix(standing):
    standing.environment["REACH_TOKEN"] = "another-token"

    finished = standing("agents", "list")

    assert finished.code == 2
    assert "REACH_TOKEN that this network was started with" in finished.stderr


def test_no_server_holds_the_operators_token(standing):
    servers = standing.processes()

    assert len(servers) == 6
    for server in servers:
        assert standing.environment["REACH_TOKEN"] not in server.environ().values()
