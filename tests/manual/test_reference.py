"""The reference has every command, flag, variable and setting, and the manual invents none."""

import re
import tomllib
from collections.abc import Iterator
from importlib.metadata import metadata

import pytest
from typer.main import get_command

from reachnet.contracts.goal import GoalRequest, GoalResult
from reachnet.settings import Settings
from reachnet.skills.agentfile import AgentFile
from reachnet.skills.manifest import SkillManifest
from reachnet_cli.evaluation.cases import CaseFile
from reachnet_cli.main import build_app
from tests.support.manual import PAGES, REFERENCE, ROOT, blocks, inline_tokens, name_of

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def flags_by_command(command, name: str) -> Iterator[tuple[str, set[str]]]:
    yield name, {flag for each in command.params for flag in each.opts if flag.startswith("--")}
    if hasattr(command, "list_commands"):
        context = command.context_class(command)
        for word in command.list_commands(context):
            yield from flags_by_command(command.get_command(context, word), f"{name} {word}")


@pytest.fixture(scope="module")
def commands() -> dict[str, set[str]]:
    found = dict(flags_by_command(get_command(build_app()), "reach"))
    return found | {"reach eval": found["reach eval run"]}


def test_every_command_is_listed_with_all_its_flags(commands):
    lines = (REFERENCE / "commands.md").read_text("utf-8").splitlines()
    missing = {}
    for name, flags in commands.items():
        rows = [line for line in lines if re.search(rf"`{name}[ `]", line)]
        wanted = {name, *flags} - {"--json"}
        if left := wanted - {*FLAG.findall(" ".join(rows)), *([name] if rows else [])}:
            missing[name] = left
    assert not missing


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_command_in_the_text_exists_and_has_those_flags(page, commands):
    spans = [token.content for token in inline_tokens(page, "code_inline")]
    for span in (each for each in spans if each.startswith("reach ")):
        name = max((each for each in commands if f"{span} ".startswith(f"{each} ")), key=len)
        is_group = any(each.startswith(f"{name} ") for each in commands)
        assert not (is_group and re.match(r" [a-z]+( |$)", span.removeprefix(name))), span
        assert set(FLAG.findall(span)) <= commands[name] | {"--help"}, span


@pytest.mark.parametrize("model", [Settings, AgentFile, SkillManifest, CaseFile])
def test_every_key_of_a_file_is_in_the_reference(model):
    pages = sorted(REFERENCE.glob("*.md"))
    code = [token.content for page in pages for token in inline_tokens(page, "code_inline")]
    code += [block.text for block in blocks("toml", "json", pages=pages)]
    schema = model.model_json_schema()
    tables = [schema, *schema["$defs"].values()]
    keys = {key for table in tables for key in table.get("properties", ())}
    assert not keys - set(re.findall(r"\w+", " ".join(code)))


@pytest.mark.parametrize(("model", "page"), [(GoalRequest, "a2a.md"), (GoalResult, "commands.md")])
def test_every_field_of_a_goal_and_its_result_is_described(model, page):
    spans = inline_tokens(REFERENCE / page, "code_inline")
    assert not set(model.model_fields) - {span.content.partition(".")[0] for span in spans}


def test_every_table_and_limit_of_the_settings_is_on_their_page():
    schema = Settings.model_json_schema()
    keys = {*schema["properties"], *schema["$defs"]["Limits"]["properties"]}
    assert not keys - set(re.findall(r"\w+", (REFERENCE / "settings.md").read_text("utf-8")))


def test_the_stated_defaults_are_the_defaults():
    [stated] = blocks("toml", pages=[REFERENCE / "settings.md"])
    assert (
        Settings.model_validate(tomllib.loads(stated.text)).model_dump() == Settings().model_dump()
    )


def test_every_variable_is_on_the_settings_page():
    folders = ("shared", "agents", "coordinator", "cli")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    read = {name for file in files for name in re.findall(r'"(REACH_\w+)', file.read_text("utf-8"))}
    assert read == set(re.findall(r"REACH_\w+", (REFERENCE / "settings.md").read_text("utf-8")))


def test_the_quick_start_lists_every_extra():
    page = (ROOT / "docs/quick-start.md").read_text("utf-8")
    extras = set(metadata("reachnet").get_all("Provides-Extra")) - {"dev"}
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", page)) == extras
