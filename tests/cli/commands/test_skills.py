import json
import shlex

import pytest
from typer.testing import CliRunner

from reachnet.errors import NodeError, UsageError
from reachnet_cli.commands.skills import app
from tests.support.skill_folders import needs_sandbox, write_skill

AGENT = '[agent]\nname = "a"\ndescription = "A."\n[scopes.outbox]\npaths = ["outbox.txt"]\n'


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)


def skills(*words):
    return CliRunner().invoke(app, words)


def test_the_built_in_skills_are_listed_until_there_are_local_ones():
    assert "calculate" in skills("list").stdout
    skills("new", "count")
    assert [skill["name"] for skill in json.loads(skills("list", "--json").stdout)] == ["count"]
    assert json.loads(skills("show", "count").stdout)["timeout_seconds"] == 10


@needs_sandbox
def test_a_new_skill_runs_with_the_suggested_command():
    suggested = shlex.split(skills("new", "count").stdout.splitlines()[-1])
    assert json.loads(skills(*suggested[2:]).stdout) == {"words": 3}


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["new", "count"], "already has a skill"),
        (["new", "../outside"], "letters, digits"),
        (["show", "cuont"], "Did you mean 'count'"),
        (["test", "count"], "text: is required"),
        (["test", "count", "--args", "{text}"], "not JSON"),
        (["test", "count", "--args", "[]"], "not a JSON object"),
        (["list", "--skills", "missing"], "missing is not a folder"),
    ],
)
def test_wrong_usage_names_the_cause(words, problem):
    skills("new", "count")
    error = skills(*words).exception
    assert isinstance(error, UsageError)
    assert problem in str(error)


@needs_sandbox
def test_a_dangerous_skill_runs_with_its_workers_scopes_only_after_a_yes(tmp_path):
    (tmp_path / "agent.toml").write_text(AGENT)
    code = "give(Path(os.environ['REACH_SCOPE_OUTBOX']).write_text('sent'))"
    write_skill(tmp_path, code, security={"write_scope": ["outbox"]})
    assert skills("test", "probe").exit_code == 3
    assert not (tmp_path / "outbox.txt").exists()
    assert skills("test", "probe", "--yes").exit_code == 0
    assert (tmp_path / "outbox.txt").read_text() == "sent"


@needs_sandbox
def test_the_author_sees_stderr(tmp_path):
    write_skill(tmp_path, "sys.exit('\\x1b[2Jinner detail')")
    result = skills("test", "probe")
    assert isinstance(result.exception, NodeError)
    assert "\\u001b[2Jinner detail" in result.stderr


@needs_sandbox
def test_a_missing_secret_is_wrong_configuration(tmp_path):
    (tmp_path / "agent.toml").write_text(f'{AGENT}secrets = ["UNSET_PIN"]')
    write_skill(tmp_path, security={"read_scope": ["outbox"]})
    error = skills("test", "probe").exception
    assert (error.exit_code, "UNSET_PIN is not set" in str(error)) == (2, True)


@needs_sandbox
def test_a_typo_in_one_skill_stops_only_that_skill(tmp_path):
    for folder in ("another", "broken"):
        write_skill(tmp_path, folder=folder, descripton="A typo.")
    write_skill(tmp_path)
    for words in (["test", "probe"], ["show", "probe"], ["new", "count"]):
        assert skills(*words).exit_code == 0
    assert "broken/schema.json: unknown key" in str(skills("test", "broken").exception)


@needs_sandbox
def test_a_trial_is_audited_without_its_scopes_secret(tmp_path, home, monkeypatch):
    monkeypatch.setenv("DOOR", "open sesame")
    (tmp_path / "agent.toml").write_text(f'{AGENT}secrets = ["DOOR"]\n')
    write_skill(tmp_path, security={"write_scope": ["outbox"]})

    skills("test", "probe", "--yes", "--args", '{"say": "open sesame"}')

    [path] = home.root.glob("audit/local-nodes/*.jsonl")
    records = list(map(json.loads, path.read_text().splitlines()))
    assert [each["event"] for each in records] == ["approval", "effect", "call"]
    assert (records[-1]["arguments"], records[-1]["result"]) == ({"say": "[redacted]"}, 1)
    assert records[-1]["sandbox"]["variables"] == ["DOOR"]
