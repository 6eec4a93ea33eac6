"""Each fenced block is read by what would read it in use. Some also run, in end_to_end."""

import ast
import re
import shlex
import subprocess
import tomllib
from importlib import import_module
from importlib.metadata import metadata
from itertools import dropwhile, groupby

import pytest
from pydantic import TypeAdapter, ValidationError
from typer.main import get_command

import reachnet
from reachnet.browser.steps import Step
from reachnet.contracts.action import ActionRequest
from reachnet.contracts.delivery import DeliveryReceipt
from reachnet.contracts.goal import GoalRequest
from reachnet.contracts.standards import Amendments
from reachnet.contracts.verdict import Verdict
from reachnet.contracts.verification import Verification
from reachnet.settings import Settings
from reachnet.skills.agentfile import AgentFile
from reachnet.skills.manifest import SkillManifest
from reachnet_cli.evaluation.cases import CaseFile
from reachnet_cli.main import build_app
from tests.support.manual import ROOT, blocks

SHAPES = {
    "action": ActionRequest,
    "goal": GoalRequest,
    "receipt": DeliveryReceipt,
    "skill": SkillManifest,
    "step": Step,
    "verdict": Verdict,
    "verification": Verification,
}
CHECKED = {"sh", "console", "toml", "json", "python"}
# The templates are rendered by the tests of reports.
SHOWN = {"text", "markdown", "ini", "jinja"}


def test_every_block_has_a_known_language_and_known_marks():
    known = {"run", "as"}
    odd = [
        each for each in blocks() if each.language not in CHECKED | SHOWN or {*each.marks} - known
    ]
    odd += [
        each for each in blocks() if "run" in each.marks and each.language not in ("sh", "console")
    ]
    assert not list(map(str, odd))


@pytest.fixture(scope="module")
def parse():
    """The command's own parser, which calls nothing."""
    command = get_command(build_app())
    context = next(each for each in command.context_class.__mro__ if "invoke" in vars(each))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(context, "invoke", lambda *_, **__: None)
        yield lambda words: command.main(words, "reach", standalone_mode=False)


def simple_commands(line: str) -> list[list[str]]:
    """The words of each, without the variables that are set for it."""
    lexer = shlex.shlex(re.sub(r"\s+# .*", "", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    groups = groupby(lexer, lambda word: bool(word) and not word.strip("();<>|&"))
    runs = [list(words) for is_sign, words in groups if not is_sign]
    return [list(dropwhile(lambda word: "=" in word, words)) for words in runs]


def test_the_parser_is_given_each_command_and_refuses_a_wrong_one(parse):
    first, second = simple_commands("A=1 reach goals list && reach run 'a; b' --formt md  # c")
    assert (first[:2], second[2]) == (["reach", "goals"], "a; b")
    with pytest.raises(Exception, match="No such option"):
        parse(second[1:])


@pytest.mark.parametrize("block", blocks("sh", "console"), ids=str)
def test_a_shell_block_names_only_what_exists(block, parse):
    script = block.text if block.language == "sh" else "\n".join(c for c, _ in block.commands)
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
    for words in (each for line, _ in block.commands for each in simple_commands(line)):
        match words:
            case ["reach", *rest] | ["docker", "compose", "exec", _, "reach", *rest]:
                parse(rest)
            case ["make", target]:
                assert f"\n{target}:" in (ROOT / "Makefile").read_text()
            case ["python", "-m", module, *_] if module.startswith(("benchmarks.", "scripts.")):
                path = ROOT / module.replace(".", "/")
                assert path.is_dir() or path.with_suffix(".py").is_file()
        for word in words:
            if word.startswith(("examples/", "tests/", "scripts/")) and ".jsonl" not in word:
                assert (ROOT / word).exists()
            if extras := re.fullmatch(r"\.\[(.+)\]", word):
                assert {*extras[1].split(",")} <= {*metadata("reachnet").get_all("Provides-Extra")}


@pytest.mark.parametrize("block", blocks("toml"), ids=str)
def test_a_toml_block_is_one_of_the_products_files(block):
    table, faults = tomllib.loads(block.text), []
    worker = {"agent": {"name": "desk", "description": "Helps."}} | table
    for model, stated in {
        Settings: table,
        AgentFile: worker,
        Amendments: table,
        CaseFile: table,
    }.items():
        try:
            model.model_validate(stated)
            return
        except ValidationError as error:
            faults.append(error)
    raise min(faults, key=ValidationError.error_count)


@pytest.mark.parametrize("block", blocks("json"), ids=str)
def test_a_json_block_has_the_shape_that_it_names(block):
    shape = SHAPES[block.marks["as"]] if "as" in block.marks else dict
    TypeAdapter(shape).validate_json(block.text, extra="forbid")


@pytest.mark.parametrize("block", blocks("python"), ids=str)
def test_a_python_block_imports_only_what_exists(block):
    flags = ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for node in ast.walk(compile(block.text, str(block), "exec", flags)):
        match node:
            case ast.ImportFrom(module=module, names=names):
                assert all(hasattr(import_module(module), each.name) for each in names)
            case ast.Attribute(value=ast.Name(id="reachnet"), attr=name):
                assert name in reachnet.__all__
